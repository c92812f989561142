"""Matchers that the host cannot compile, and matchers or conditions that nothing can satisfy."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.limits import SIMPLIFY
from tt_hooks.hosts.matching import CostlyMatcherError, MatcherError, Search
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
    is_certain: bool = True
    """False where the host's command line can change it."""


def check(context: HostContext) -> Iterator[Finding]:
    host = context.host
    check_on = cache(lambda event: _MatcherCheck(context, event))
    verdict = cache(lambda event, matcher: check_on(event).verdict(event, matcher))
    reported = set()
    for hook in context.foreign_hooks:
        if hook.dropped_by not in (None, Id.MATCHER_INVALID):
            continue
        keys = host.hook_format.matcher_keys(hook)
        if hook.matcher and (found := verdict(hook.event, hook.matcher)):
            if (hook.source.path, keys) not in reported and not check_on(hook.event).is_spare(hook):
                reported.add((hook.source.path, keys))
                yield replace(hook.finding(*found), line=hook.source.document.line(*keys))
        elif miss := check_on(hook.event).condition_miss(hook):
            message = f"{host.title} silently never runs this {hook.event} hook: {miss.reason}."
            yield hook.finding(Id.MATCHER_NEVER_MATCHES, Status.FAIL, message, Fix(miss.advice))


class _MatcherCheck:
    def __init__(self, context: HostContext, event: str) -> None:
        host, self._context = context.host, context
        self._host, self._deadline = host, context.analyser.deadline
        self._renamed = cache(lambda event: host.renamed_subjects(event, context.loaded))
        tools_of_any_host = {name for known in context.known_hosts for name in known.matchers.tools}
        self._format = host.hook_format
        self._rules = rules = host.matchers_on(event)
        prefix, separator = re.escape(self._format.mcp_prefix), re.escape(self._format.mcp_separator)
        self._rule = re.compile(rf"([\w-]+|{prefix}[\w*-]+)(?:\((.*)\))?", re.DOTALL)
        self._bare_server = re.compile(rf"{prefix}(?:(?!{separator})[\w-])*(?:{separator})?")
        aliases = {alias: tool for tool, names in rules.aliases.items() for alias in names}
        self._tools = {tool: tool for tool in rules.tools} | aliases
        self._absent = {*tools_of_any_host, *rules.replaced} - self._tools.keys()

    def verdict(self, event: str, matcher: str) -> tuple[Id, Status, str, Fix] | None:
        if self._host.events[event].subjects is None or (matcher == "*" and self._rules.takes_star):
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
        parts = self._parts(matcher)
        if self._has_stray_bar(matcher, parts):
            message = f"This {event} hook runs for everything: `{matcher}` has an empty alternative."
            return Id.MATCHER_MATCHES_EVERYTHING, Status.WARN, message, Fix("Remove the stray `|`.")
        misses = [self._alias_miss(matcher, part, event) or self._miss(part, event) for part in parts]
        if misses[0] and all(misses):
            status = Status.FAIL if all(miss and miss.is_certain for miss in misses) else Status.WARN
            return Id.MATCHER_NEVER_MATCHES, status, f"{never}: {misses[0].reason}.", Fix(misses[0].advice)
        for miss in filter(None, misses):
            if miss.is_mistake and not (miss.meant and self._rules.matches(matcher, miss.meant)):
                message = f"Part of this {event} hook's matcher never matches: {miss.reason}."
                return Id.MATCHER_NEVER_MATCHES, Status.WARN, message, Fix(miss.advice)
        return None

    def is_spare(self, hook: RegisteredHook) -> bool:
        """Whether it names only other hosts' or versions' tools, beside a twin that has the right ones."""
        with suppress(MatcherError):
            misses = [self._miss(part, hook.event) for part in self._parts(hook.matcher or "")]
            meant = [miss.meant for miss in misses if miss and miss.meant and not miss.is_mistake]
            if len(meant) == len(misses):
                twins = self._matchers_by_work[hook.event, hook.text]
                return all(any(self._rules.matches(matcher, name) for matcher in twins) for name in meant)
        return False

    @cached_property
    def _matchers_by_work(self) -> dict[tuple[str, str], set[str | None]]:
        matchers = defaultdict(set)
        for hook in self._context.foreign_hooks:
            if not hook.dropped_by:
                matchers[hook.event, hook.text].add(hook.matcher)
        return matchers

    def _parts(self, matcher: str) -> list[str]:
        names = self._rules.names(matcher)
        return _alternatives(matcher) if names is None else [f"^{name}$" for name in names if name] or ["^$"]

    def _has_stray_bar(self, matcher: str, parts: list[str]) -> bool:
        narrow = [part for part in parts if part not in ("", "^", "$")]
        if not narrow or len(narrow) == len(parts):
            return False
        return self._rules.matches(matcher, "\0") and not self._rules.matches("|".join(narrow), "\0")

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
        rules = self._host.events[event]
        values = rules.subjects
        if values is None or self._rules.refusal(pattern):
            return None
        search = self._rules.compile(pattern)
        found = {
            self._tools.get(name, name) for name in values or (self._tools if rules.on_tools else ()) if search(name)
        }
        if miss := self._renamed_miss(search, found, event):
            return miss
        if found or not (rules.on_tools or values):
            return None
        literal = _LITERAL.fullmatch(pattern)
        hyphen = self._format.mcp_hyphen
        start = _LITERAL.match(pattern)
        if not values and start and start[2].startswith(self._format.mcp_prefix) and "-" in start[2] and hyphen != "-":
            reason = f"it spells `{start[2]}` with `{hyphen}` for each hyphen"
            respelt = pattern.replace(start[2], start[2].replace("-", hyphen))
            return _Miss(reason, f"Match `{respelt}` on this host.", is_mistake=False)
        if values:
            meant = intended_name(literal[2] if literal else pattern, values)
            reason = f"`{literal[2] if literal else pattern}` is none of the values that {event} has"
            return _Miss(reason, f"Use {' or '.join(values)}, joined with a bare |.", meant, bool(meant))
        if not literal:
            return self._syntax_miss(pattern)
        name = literal[2]
        if self._format.mcp_prefix and literal[1] and literal[3] == "$" and self._bare_server.fullmatch(name):
            separator = self._format.mcp_separator
            advice = f"Write `{name.rstrip(separator)}{separator}.*`."
            return _Miss(f"`{name}` is compared with a tool's whole name", advice)
        return self._name_miss(literal[2])

    def _alias_miss(self, matcher: str, pattern: str, event: str) -> _Miss | None:
        rules = self._rules
        if rules.aliases_in_regex or not self._host.events[event].on_tools or rules.names(matcher) is not None:
            return None
        found = [] if rules.refusal(pattern) else list(filter(rules.compile(pattern), self._tools))
        if not found or any(name in rules.tools for name in found):
            return None
        meant = self._tools[found[0]]
        return _Miss(f"a regex sees `{found[0]}` only as `{meant}`", f"Match `{meant}`.", meant)

    def _renamed_miss(self, search: Search, found: set[str], event: str) -> _Miss | None:
        renamed = self._renamed(event)
        expected = [renamed[name] for name in renamed if name in found or search(name)]
        if not expected or found - renamed.keys() or any(each.actual and search(each.actual) for each in expected):
            return None
        actual, reason, advice = expected[0]
        return _Miss(reason, advice, actual, is_mistake=actual is not None, is_certain=False)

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
