"""How a host decides whether a matcher applies."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Search = Callable[[str], bool]


class InvalidMatcherError(ValueError):
    """The host's regex engine refuses the pattern."""


@dataclass(frozen=True)
class MatcherRules:
    compile: Callable[[str], Search]
    """The host's own kind of regex engine; raises InvalidMatcherError."""
    name_list: re.Pattern[str]
    """A matcher of this shape is a list of exact names rather than a regex."""
    separator: re.Pattern[str]
    tools: tuple[str, ...]
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def names(self, matcher: str) -> list[str] | None:
        """The exact names that this matcher lists, or None for a regex."""
        return self.separator.split(matcher.strip()) if self.name_list.fullmatch(matcher) else None

    def matches(self, matcher: str | None, subject: str) -> bool:
        if not matcher or matcher == "*":
            return True
        names = self.names(matcher)
        test = self.compile(matcher) if names is None else names.__contains__
        return any(test(name) for name in (subject, *self.aliases.get(subject, ())))
