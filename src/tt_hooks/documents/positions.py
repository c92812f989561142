"""Finds where each value stands in text that is already known to parse."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

KeyPath = tuple[str | int, ...]

_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s\[\]{},:"]+')
_TOML_TOKEN = re.compile(
    r'"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\]|\\.)*"|\'[^\']*\'|#[^\n]*|[\[\]{},=.\n]|[^\s\[\]{},=.#"\']+',
    re.DOTALL,
)


@dataclass
class Span:
    """A JSON value. `start` is where its key begins, or the value itself in an array."""

    key: str | int
    start: int
    value_start: int
    end: int
    children: list["Span"] = field(default_factory=list)

    def find(self, keys: KeyPath) -> "Span":
        span = self
        for key in keys:
            # Of two equal keys, the last is the one that counts.
            span = [child for child in span.children if child.key == key][-1]
        return span


def json_spans(text: str) -> Span:
    tokens = _JSON_TOKEN.finditer(text)

    def value(key: str | int, start: int, token: re.Match[str]) -> Span:
        span = Span(key, start, token.start(), token.end())
        if token[0] in "[{":
            while (inner := next(tokens))[0] not in "]}":
                if token[0] == "[":
                    span.children.append(value(len(span.children), inner.start(), inner))
                else:
                    name = json.loads(inner[0]) if "\\" in inner[0] else inner[0][1:-1]
                    span.children.append(value(name, inner.start(), next(tokens)))
            span.end = inner.end()
        return span

    first = next(tokens)
    return value("", first.start(), first)


def json_lines(text: str) -> dict[KeyPath, int]:
    line_at = _line_finder(text)

    def walk(span: Span, keys: KeyPath) -> Iterator[tuple[KeyPath, int]]:
        yield keys, line_at(span.start)
        for child in span.children:
            yield from walk(child, (*keys, child.key))

    return dict(walk(json_spans(text), ())) if text.strip() else {}


def toml_lines(text: str) -> dict[KeyPath, int]:
    return _TomlWalk(text).lines


def _line_finder(text: str) -> Callable[[int], int]:
    ends = [match.start() for match in re.finditer("\n", text)]
    return lambda offset: bisect_left(ends, offset) + 1


class _TomlWalk:
    """tomllib keeps no positions and tomlkit keeps none that it shares, so the tokens are walked once more."""

    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._line_at = _line_finder(text)
        self._tokens = [token for token in _TOML_TOKEN.finditer(text + "\n") if token[0][0] != "#"][::-1]
        self._lengths: dict[KeyPath, int] = {}
        table: KeyPath = ()
        while self._tokens:
            if self._take("["):
                table = self._header()
            elif not self._take("\n"):
                self._assignment(table)

    def _take(self, *symbols: str) -> bool:
        found = self._tokens[-1][0] in symbols
        if found:
            self._tokens.pop()
        return found

    def _note(self, keys: KeyPath) -> KeyPath:
        self.lines.setdefault(keys, self._line_at(self._tokens[-1].start()))
        return keys

    def _key(self, keys: KeyPath) -> KeyPath:
        while True:
            keys = self._note((*keys, _toml_key(self._tokens.pop()[0])))
            if not self._take("."):
                return keys
            if keys in self._lengths:
                keys = (*keys, self._lengths[keys] - 1)

    def _header(self) -> KeyPath:
        is_array = self._take("[")
        keys = self._key(())
        if is_array:
            self._lengths[keys] = self._lengths.get(keys, 0) + 1
            keys = self._note((*keys, self._lengths[keys] - 1))
        while self._take("]"):
            pass
        return keys

    def _assignment(self, table: KeyPath) -> None:
        keys = self._key(table)
        self._take("=")
        self._value(keys)

    def _value(self, keys: KeyPath) -> None:
        if self._take("["):
            index = 0
            while not self._take("]"):
                if not self._take(",", "\n"):
                    self._value(self._note((*keys, index)))
                    index += 1
        elif self._take("{"):
            while not self._take("}"):
                if not self._take(",", "\n"):
                    self._assignment(keys)
        else:
            while self._tokens[-1][0] not in (",", "]", "}", "\n"):
                self._tokens.pop()


def _toml_key(token: str) -> str:
    if token[0] == '"':
        return token[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
    return token[1:-1] if token[0] == "'" else token
