"""Finds where each value stands in text that is already known to parse."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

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
    line_at = _line_finder(text)
    lines: dict[KeyPath, int] = {}
    for statement in toml_statements(text):
        for length in range(1, len(statement.keys) + 1):
            lines.setdefault(statement.keys[:length], line_at(statement.start))
    return lines


def _line_finder(text: str) -> Callable[[int], int]:
    ends = [match.start() for match in re.finditer("\n", text)]
    return lambda offset: bisect_left(ends, offset) + 1


@dataclass
class Statement:
    """A TOML header, an assignment, or a member of an inline table or array."""

    kind: Literal["header", "assignment", "member"]
    keys: KeyPath
    within: KeyPath
    """The table or array from which its key is spelled out."""
    start: int
    value_start: int = 0
    end: int = 0
    key_spans: dict[KeyPath, tuple[int, int]] = field(default_factory=dict)


def toml_statements(text: str) -> list[Statement]:
    return _TomlWalk(text).statements


class _TomlWalk:
    """Neither tomli nor tomlkit tells positions, so the tokens are walked once more."""

    def __init__(self, text: str) -> None:
        self.statements: list[Statement] = []
        self._tokens = [token for token in _TOML_TOKEN.finditer(text + "\n") if token[0][0] != "#"][::-1]
        self._offset = 0
        self._lengths: dict[KeyPath, int] = {}
        table: KeyPath = ()
        while self._tokens:
            if self._tokens[-1][0] == "[":
                table = self._header()
            elif not self._take("\n"):
                self._value(self._key(self._begin("assignment", table)))

    def _pop(self) -> re.Match[str]:
        token = self._tokens.pop()
        self._offset = token.end()
        return token

    def _take(self, *symbols: str) -> bool:
        return self._tokens[-1][0] in symbols and bool(self._pop())

    def _begin(self, kind: Literal["header", "assignment", "member"], within: KeyPath) -> Statement:
        self.statements.append(Statement(kind, within, within, self._tokens[-1].start()))
        return self.statements[-1]

    def _key(self, statement: Statement) -> Statement:
        while True:
            token = self._pop()
            statement.keys += (_toml_key(token[0]),)
            statement.key_spans[statement.keys] = token.span()
            if not self._take("."):
                self._take("=")
                return statement
            if statement.keys in self._lengths:
                statement.keys += (self._lengths[statement.keys] - 1,)

    def _header(self) -> KeyPath:
        header = self._begin("header", ())
        is_array = self._take("[") and self._take("[")
        self._key(header)
        if is_array:
            index = self._lengths.get(header.keys, 0)
            self._lengths[header.keys] = index + 1
            header.keys += (index,)
            self._take("]")
        header.end = self._pop().end()
        return header.keys

    def _value(self, statement: Statement) -> None:
        statement.value_start = self._tokens[-1].start()
        if self._take("["):
            indexes = count()
            while not self._take("]"):
                if not self._take(",", "\n"):
                    element = self._begin("member", statement.keys)
                    element.keys += (next(indexes),)
                    self._value(element)
        elif self._take("{"):
            while not self._take("}"):
                if not self._take(",", "\n"):
                    self._value(self._key(self._begin("member", statement.keys)))
        else:
            while self._tokens[-1][0] not in (",", "]", "}", "\n"):
                self._pop()
        statement.end = self._offset


def _toml_key(token: str) -> str:
    if token[0] == '"':
        return token[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
    return token[1:-1] if token[0] == "'" else token
