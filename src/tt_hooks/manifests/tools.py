"""From the `tools` of a declaration to each host's matcher."""

import re
from collections.abc import Iterable

from tt_hooks.hosts import HOST_TYPES
from tt_hooks.hosts.formats import Guest, HookFormat
from tt_hooks.spelling import nearest

_KINDS = ("shell", "edit", "read", "agent", "mcp")
# This spelling belongs to tt.toml, whatever a host calls the tools of a server.
_MCP = re.compile(r"mcp__((?:(?!__)[\w-])+)(?:__(?:([\w-]+)|\.?\*)?)?", re.ASCII)
# Hosts add tools, so a name in the style of theirs is taken on trust.
_LIKE_A_TOOL = re.compile(r"[A-Z][A-Za-z\d]+|[a-z\d]+(_[a-z\d]+)+")


def _names(hook_format: HookFormat) -> list[str]:
    groups = (hook_format.matchers.tools, *hook_format.matchers.aliases.values(), *hook_format.tool_kinds.values())
    return [name for group in groups for name in group]


_KNOWN = (*_KINDS, *(name for kind in HOST_TYPES for name in _names(kind.hook_format)))


def is_known(tool: str) -> bool:
    return tool in _KNOWN or bool(_MCP.fullmatch(tool))


def objection(tool: str) -> str | None:
    """What to tell someone who wrote this, unless it may well be a tool."""
    if is_known(tool):
        return None
    is_plausible = _LIKE_A_TOOL.fullmatch(tool)
    if meant := nearest(tool, _KNOWN, 0.8 if is_plausible else 0.7):
        return f"Did you mean `{meant}`?"
    return None if is_plausible else f"List each alone: {', '.join(_KINDS)}, or a host's own name for a tool."


def patterns_for(hook_format: HookFormat, tool: str) -> tuple[str, ...]:
    """Empty where this host has no such tool."""
    patterns = first_patterns_for(hook_format, tool)
    if _MCP.fullmatch(tool):
        return tuple(pattern.replace("-", hook_format.mcp_hyphen) for pattern in patterns)
    # Which name a subagent's tool has depends on the model, so one of them stands for all.
    agents = hook_format.tool_kinds.get("agent", ())
    if any(tool in (name, *hook_format.matchers.aliases.get(name, ())) for name in agents):
        return (*patterns, *agents)
    return patterns


def guest_patterns_for(guest: Guest, tool: str) -> tuple[str, ...]:
    """It takes the host's names for all tools but those of MCP servers."""
    if tool == "mcp":
        return (guest.mcp_tool.format(server=".*", tool=".*"),)
    if server := _MCP.fullmatch(tool):
        return (guest.mcp_tool.format(server=server[1], tool=server[2] or ".*"),)
    return ()


def first_patterns_for(hook_format: HookFormat, tool: str) -> tuple[str, ...]:
    """As tt's first release spelled them."""
    if tool == "mcp":
        return (f"{hook_format.mcp_prefix or f'.*{hook_format.mcp_separator}'}.*",)
    if server := _MCP.fullmatch(tool):
        return (f"{hook_format.mcp_prefix}{server[1]}{hook_format.mcp_separator}{server[2] or '.*'}",)
    return hook_format.tool_kinds.get(tool, (tool,) if tool in _names(hook_format) or not is_known(tool) else ())


def matcher_of(patterns: Iterable[str], hook_format: HookFormat) -> str | None:
    """Most hosts compare a list of plain names exactly, but search with anything else as a regex."""
    listed = "|".join(dict.fromkeys(patterns))
    if not listed:
        return None
    return listed if hook_format.has_name_lists and re.fullmatch(r"[\w|]*", listed) else f"^({listed})$"


def patterns_in(matcher: str | None) -> set[str]:
    """The reverse of `matcher_of`."""
    return set((matcher or "").removeprefix("^(").removesuffix(")$").split("|"))
