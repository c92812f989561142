"""How a host decides whether a matcher applies."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

Search = Callable[[str], bool]

# Syntax that means the same to Python, Rust and JavaScript, without a repeated group that could backtrack for long.
_PORTABLE = re.compile(r"(?:(?:[\w ,:./-]|\\[.w]|\[\^?\w+\])[*+?]?|\((?:\?:)?|\)\??|[|^$])*", re.ASCII)


class InvalidMatcherError(ValueError):
    """The host's regex engine refuses the pattern."""


@dataclass(frozen=True)
class MatcherRules:
    engine: Callable[[str], Search]
    """The host's own kind of regex engine; raises InvalidMatcherError."""
    name_list: re.Pattern[str]
    """A matcher of this shape is a list of exact names rather than a regex."""
    separator: re.Pattern[str]
    tools: tuple[str, ...]
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    replaced: Mapping[str, str] = field(default_factory=dict)
    """Names that people expect and hooks never see, each with the tool that does the work."""
    condition_field: str | None = None
    """The handler's field that narrows it to one permission rule."""

    def names(self, matcher: str) -> list[str] | None:
        """The exact names that this matcher lists, or None for a regex."""
        return self.separator.split(matcher.strip()) if self.name_list.fullmatch(matcher) else None

    def matches(self, matcher: str | None, subject: str) -> bool:
        """Raises InvalidMatcherError."""
        if not matcher or matcher == "*":
            return True
        names = self.names(matcher)
        test = self.compile(matcher) if names is None else names.__contains__
        return any(test(name) for name in (subject, *self.aliases.get(subject, ())))

    def compile(self, pattern: str) -> Search:
        """The hosts' engines are slow to import, so everyday patterns do without them."""
        return _compile_portable(pattern) or self.engine(pattern)

    def refusal(self, matcher: str | None) -> str | None:
        """Why the host cannot compile this matcher, if it cannot."""
        try:
            self.matches(matcher, "")
        except InvalidMatcherError as error:
            return str(error)
        return None


@cache
def _compile_portable(pattern: str) -> Search | None:
    if _PORTABLE.fullmatch(pattern):
        with suppress(re.error, RecursionError):
            regex = re.compile(pattern)
            return lambda subject: regex.search(subject) is not None
    return None
