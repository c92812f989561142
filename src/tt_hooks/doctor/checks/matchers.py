"""Matchers that the host cannot compile, and matchers or conditions that nothing can satisfy."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.limits import SIMPLIFY, Deadline
from tt_hooks.hosts.matching import CostlyMatcherError, MatcherError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.regex_cost import TOKEN
from tt_hooks.spelling import intended_name

_WRAPPED = re.compile(r"(\^?)\((?:\?:)?([^()?]*)\)(\$?)")
_LITERAL = re.compile(r"(\^?)([\w-]+)(\$|\.\*\$?)?")
_SECOND_RULE = re.compile(r"\)\s*(?:\|\|?|,|&&|or)\s*[A-Z]\w*\(")
_IN_NO_NAME = {*" \t\n,;:=/\"'", r"\.", r"\s", r"\(", r"\/", r"\|", r"\*"}


@dataclass(frozen=True)
class _Miss:
    """Why a matcher, or one of its alternatives, can never match."""

    reason: str
    advice: str
    meant: str | None = None
    is_mistake: bool = True
    """False for a name that is right on another host or version, which a shared file lists on purpose."""


def check(context: HostContext) -> Iterator[Finding]:
    host = context.host
    matcher_check = _MatcherCheck(
        host, {name for known in context.known_hosts for name in known.matchers.tools}, context.analyser.deadline
    )
    verdict = cache(matcher_check.verdict)
    reported = set()
    for hook in context.foreign_hooks:
        if hook.dropped_by not in (None, Id.MATCHER_INVALID):
            continue
        keys = host.hook_format.matcher_keys(hook)
        if hook.matcher and (found := verdict(hook.event, hook.matcher)):
            if (hook.source.path, keys) not in reported:
                reported.add((hook.source.path, keys))
                yield replace(hook.finding(*found), line=hook.source.document.line(*keys))
        elif miss := matcher_check.condition_miss(hook):
            message = f"{host.title} silently never runs this {hook.event} hook: {miss.reason}."
            yield hook.finding(Id.MATCHER_NEVER_MATCHES, Status.FAIL, message, Fix(miss.advice))


class _MatcherCheck:
    def __init__(self, host: Host, tools_of_any_host: Collection[str], deadline: Deadline) -> None:
        self._host, self._deadline = host, deadline
        self._format = host.hook_format
        self._rules = rules = host.matchers
        prefix, separator = re.escape(self._format.mcp_prefix), re.escape(self._format.mcp_separator)
        self._rule = re.compile(rf"([\w-]+|{prefix}[\w*-]+)(?:\((.*)\))?", re.DOTALL)
        self._bare_server = re.compile(rf"{prefix}(?:(?!{separator})[\w-])*(?:{separator})?")
        aliases = {alias: tool for tool, names in rules.aliases.items() for alias in names}
        self._tools = {tool: tool for tool in rules.tools} | aliases
        self._absent = {*tools_of_any_host, *rules.replaced} - self._tools.keys()

    def verdict(self, event: str, matcher: str) -> tuple[Id, Status, str, Fix] | None:
        if self._host.events[event].subjects is None or matcher == "*":
            return None
        try:
            return self._verdict(event, matcher)
        except CostlyMatcherError as error:
            return Id.NOT_ANALYSED, Status.WARN, f"This {event} hook's matcher was not analysed: {error}.", SIMPLIFY

    def _verdict(self, event: str, matcher: str) -> tuple[Id, Status, str, Fix] | None:
        rules = self._host.events[event]
        self._keep_time()
        never = f"{self._host.title} silently never runs this {event} hook"
        if refusal := self._rules.refusal(matcher):
            advice = (
                self._rule_advice if self._is_rule(matcher) else "Correct it; any text is `.*`, and a list is `A|B`."
            )
            return (
                Id.MATCHER_INVALID,
                Status.FAIL,
                f"{never}: `{matcher}` is not a regex to it ({refusal}).",
                Fix(advice),
            )
        self._rules.matches(matcher, max(rules.subjects or self._tools, key=len))
        if not (rules.on_tools or rules.subjects):
            return None
        names = self._rules.names(matcher)
        parts = _alternatives(matcher) if names is None else [f"^{name}$" for name in names if name] or ["^$"]
        misses = [self._miss(part, event) for part in parts]
        if misses[0] and all(misses):
            return Id.MATCHER_NEVER_MATCHES, Status.FAIL, f"{never}: {misses[0].reason}.", Fix(misses[0].advice)
        for miss in filter(None, misses):
            if miss.is_mistake and not (miss.meant and self._rules.matches(matcher, miss.meant)):
                message = f"Part of this {event} hook's matcher never matches: {miss.reason}."
                return Id.MATCHER_NEVER_MATCHES, Status.WARN, message, Fix(miss.advice)
        return None

    def condition_miss(self, hook: RegisteredHook) -> _Miss | None:
        field = self._rules.condition_field
        condition = hook.condition
        if not (field and condition):
            return None
        if not self._host.events[hook.event].on_tools:
            return _Miss(f"`{field}` only holds on tool events", f"Remove `{field}`, and test in the script.")
        rule = self._rule.fullmatch(condition)
        if not rule or _SECOND_RULE.search(condition):
            advice = f"Give each handler one rule, such as `{self._format.condition_example}`."
            return _Miss(f"`{field}` takes one permission rule, and `{condition}` is not one", advice)
        tool = self._tools.get(rule[1])
        if tool is None:
            return self._name_miss(rule[1])
        with suppress(MatcherError):
            if not self._rules.matches(hook.matcher, tool):
                return _Miss(f"`{field}` holds only for {tool}, which its matcher leaves out", "Make the two agree.")
        return None

    def _keep_time(self) -> None:
        if self._deadline.has_passed:
            raise CostlyMatcherError(self._deadline.reason)

    def _miss(self, pattern: str, event: str) -> _Miss | None:
        self._keep_time()
        values = self._host.events[event].subjects
        if self._rules.refusal(pattern) or any(map(self._rules.compile(pattern), values or self._tools)):
            return None
        literal = _LITERAL.fullmatch(pattern)
        hyphen = self._format.mcp_hyphen
        if (
            not values
            and literal
            and literal[2].startswith(self._format.mcp_prefix)
            and "-" in literal[2]
            and hyphen != "-"
        ):
            reason = f"it spells `{literal[2]}` with `{hyphen}` for each hyphen"
            return _Miss(reason, f"Match `{pattern.replace('-', hyphen)}` on this host.", is_mistake=False)
        if values:
            meant = intended_name(literal[2] if literal else pattern, values)
            reason = f"`{literal[2] if literal else pattern}` is none of the values that {event} has"
            return _Miss(reason, f"Use {' or '.join(values)}, joined with a bare |.", meant, bool(meant))
        if not literal:
            return self._syntax_miss(pattern)
        if literal[1] and literal[3] == "$" and self._bare_server.fullmatch(name := literal[2]):
            separator = self._format.mcp_separator
            advice = f"Write `{name.rstrip(separator)}{separator}.*`."
            return _Miss(f"`{name}` is compared with a tool's whole name", advice)
        return self._name_miss(literal[2])

    def _name_miss(self, name: str) -> _Miss | None:
        """A name that no host is known to have may still be a new tool."""
        if name in self._absent:
            meant = self._rules.replaced.get(name)
            advice = f"Match `{meant}` on this host." if meant else "Match one of this host's tools."
            return _Miss(f"its hooks never see a tool called `{name}`", advice, meant, is_mistake=False)
        if meant := next((tool for tool in self._tools if tool.lower() == name.lower()), None):
            return _Miss(
                f"names are case-sensitive, so `{name}` is not `{meant}`", f"Write `{meant}`.", self._tools[meant]
            )
        return None

    def _syntax_miss(self, pattern: str) -> _Miss | None:
        if self._is_rule(pattern):
            reason = f"`{pattern}` is a permission rule, but a matcher sees only the tool's name"
            return _Miss(reason, self._rule_advice, self._tools.get(pattern.strip().partition("(")[0]))
        if _IN_NO_NAME.isdisjoint(_required_tokens(pattern)):
            return None
        is_list = re.fullmatch(r"[\w\s,;^$]*", pattern)
        advice = "Join names with a bare |, without commas or spaces." if is_list else self._rule_advice
        return _Miss(f"no tool's name can match `{pattern}`", advice, self._tools.get(pattern.strip()))

    def _is_rule(self, pattern: str) -> bool:
        name, bracket, _ = pattern.lstrip("^ ").partition("(")
        return bool(bracket) and (name in self._tools or name in self._absent)

    @property
    def _rule_advice(self) -> str:
        field = self._rules.condition_field
        narrow = f"put the rule in the handler's `{field}`" if field else "test its input in the script"
        return f"Match the tool's name alone, and {narrow}."


def _alternatives(pattern: str) -> list[str]:
    if wrapped := _WRAPPED.fullmatch(pattern):
        return [wrapped[1] + part + wrapped[3] for part in _alternatives(wrapped[2])]
    if re.search(r"\(\?[a-zA-Z-]+\)", pattern):
        return [pattern]  # A flag reaches across the alternatives.
    parts = [""]
    for token, depth in _tokens(pattern):
        if token == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _required_tokens(pattern: str) -> Iterator[str]:
    """The characters that every match holds; those in groups are left out."""
    tokens = [] if "(?" in pattern else list(_tokens(pattern))
    for (token, depth), (following, _) in zip(tokens, [*tokens[1:], ("", 0)], strict=False):
        if not depth and following[:1] not in ("*", "?", "{"):
            yield token


def _tokens(pattern: str) -> Iterator[tuple[str, int]]:
    depth = 0
    for token in TOKEN.findall(pattern):
        depth += (token == "(") - (token == ")")
        yield token, depth
