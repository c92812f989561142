"""How a host decides whether a matcher applies."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from tt_hooks.hosts.regex_cost import most_attempts

Search = Callable[[str], bool]
LENGTH_LIMIT = 10_000
_MOST_ATTEMPTS = 1_000_000

# Syntax that means the same to Python, Rust and JavaScript, without a repeated group.
_PORTABLE = re.compile(r"(?:(?:[\w ,:./-]|\\[.w]|\[\^?\w+\])[*+?]?|\((?:\?:)?|\)\??|[|^$])*", re.ASCII)


class MatcherError(ValueError):
    """It cannot be said that the matcher applies."""


class CostlyMatcherError(MatcherError):
    """Trying the pattern could take too long."""


class InvalidMatcherError(MatcherError):
    """The host's regex engine refuses the pattern."""


@dataclass(frozen=True)
class MatcherRules:
    engine: Callable[[str], Search]
    """The host's own kind of regex engine; raises InvalidMatcherError."""
    name_list: re.Pattern[str]
    """A matcher of this shape is a list of exact names rather than a regex."""
    separator: re.Pattern[str]
    tools: tuple[str, ...]
    backtracks: bool = True
    """False for an engine that searches in linear time."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    replaced: Mapping[str, str] = field(default_factory=dict)
    """Names that people expect and hooks never see, each with the tool that does the work."""
    condition_field: str | None = None
    """The handler's field that narrows it to one permission rule."""
    is_anchored: bool = False
    """Whether a regex must match the whole name."""
    aliases_in_regex: bool = True
    """False where only a list of names takes a tool's other names."""
    takes_star: bool = True
    """Whether `*` matches everything, although it is no regex."""

    def names(self, matcher: str) -> list[str] | None:
        """The exact names that this matcher lists, or None for a regex or a list past the limit."""
        if len(matcher) > LENGTH_LIMIT or not self.name_list.fullmatch(matcher):
            return None
        return [name.strip() for name in self.separator.split(matcher)]

    def matches(self, matcher: str | None, subject: str) -> bool:
        """Raises MatcherError."""
        if not matcher or (matcher == "*" and self.takes_star):
            return True
        names = self.names(matcher)
        test = self.compile(matcher) if names is None else names.__contains__
        aliases = self.aliases.get(subject, ()) if names is not None or self.aliases_in_regex else ()
        return any(test(name) for name in (subject, *aliases))

    def compile(self, pattern: str) -> Search:
        """The hosts' engines are slow to import, so everyday patterns do without them."""
        if len(pattern) > LENGTH_LIMIT:
            raise CostlyMatcherError(f"it is longer than {LENGTH_LIMIT:,} characters")
        if _compile_portable(pattern) is None:
            self.engine(pattern)
        if self.is_anchored:
            pattern = f"^(?:{pattern})$"
        portable = _compile_portable(pattern)

        def search(subject: str) -> bool:
            if most_attempts(pattern, len(subject)) <= _MOST_ATTEMPTS:
                return (portable or self.engine(pattern))(subject)
            if self.backtracks:
                raise CostlyMatcherError("it can backtrack for very long, which would stall the host as well")
            return self.engine(pattern)(subject)

        return search

    def refusal(self, matcher: str | None) -> str | None:
        """Why the host cannot compile this matcher, if it cannot."""
        try:
            self.matches(matcher, "")
        except InvalidMatcherError as error:
            return str(error)
        except CostlyMatcherError:
            return None
        return None


@lru_cache(1024)
def javascript_regex(pattern: str) -> Search:
    import regress

    try:
        regex = regress.Regex(pattern)
    except (regress.RegressError, UnicodeError) as error:
        raise InvalidMatcherError(str(error).lower()) from None
    return lambda subject: regex.find(subject) is not None


@lru_cache(1024)
def _compile_portable(pattern: str) -> Search | None:
    if _PORTABLE.fullmatch(pattern):
        with suppress(re.error, RecursionError):
            regex = re.compile(pattern)
            return lambda subject: regex.search(subject) is not None
    return None
