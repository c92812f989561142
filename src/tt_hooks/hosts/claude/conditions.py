"""Whether a tool call meets a handler's `if`, which holds one permission rule."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

_RULE = re.compile(r"([^()]+)(?:\((.*)\))?", re.DOTALL)
_SIMPLE_COMMAND = re.compile(r"""(?:[^;&|\n()`'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+""", re.DOTALL)
_PREFIXES = re.compile(r"""^((\w+=("[^"]*"|'[^']*'|\S*)|if|then|else|while|do|!|nohup|time|nice|timeout \S+)\s+)+""")
# What it cannot take apart, it gives to the hook.
_TOO_COMPLEX = re.compile(r"\$\(|`")


def holds(rule: str, tool: str, given: Mapping[str, Any], project: Path) -> bool:
    parts = _RULE.fullmatch(rule)
    if parts is None or parts[1] != tool:
        return False
    pattern = parts[2]
    if pattern in (None, "", "*"):
        return True
    if "command" in given:
        return _command_matches(pattern, str(given["command"]))
    if "file_path" in given:
        return _path_matches(pattern, Path(str(given["file_path"])), project)
    return True


def _command_matches(pattern: str, command: str) -> bool:
    if pattern.endswith(":*"):
        pattern = f"{pattern[:-2]} *"
    glob = re.sub(r"[?[]", r"[\g<0>]", pattern)
    simple = (_PREFIXES.sub("", part.strip()) for part in _SIMPLE_COMMAND.findall(command))
    if any(fnmatchcase(part, glob) or part == pattern.removesuffix(" *") for part in simple):
        return True
    return bool(_TOO_COMPLEX.search(command))


def _path_matches(pattern: str, path: Path, project: Path) -> bool:
    """The pattern is a line of .gitignore, after a prefix that says where it starts."""
    roots = {"//": Path(path.anchor), "~/": Path.home(), "./": project, "/": project, "": project}
    prefix = next(prefix for prefix in roots if pattern.startswith(prefix))
    if not path.is_relative_to(roots[prefix]):
        return False
    wanted = pattern.removeprefix(prefix).rstrip("/").split("/")
    if len(wanted) == 1 and prefix in ("", "./"):
        wanted.insert(0, "**")
    names = path.relative_to(roots[prefix]).parts
    reached = {0}
    for part in wanted:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {depth + 1 for depth in reached if depth < len(names) and fnmatchcase(names[depth], part)}
    return bool(reached)
