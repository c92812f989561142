"""Parses and lowers a jq filter. Its input is the name `.`, and of several results it keeps one made of them all."""

import json
import re
from collections.abc import Callable
from functools import reduce

from .. import ir

_TOKEN = re.compile(r"(?:\s|#[^\n]*)*(\.?[A-Za-z_]\w*|[$@]\w+|\d+(?:\.\d+)?|//=?|[=!<>|+*/-]=|\.\.|\S|$)")
_STRING_PIECE = re.compile(r'(?:[^"\\]|\\[^(])*')
_LEVELS = (("//",), ("=", "|=", "+=", "-=", "*=", "/=", "//="), ("or",), ("and",), ("==", "!=", "<", "<=", ">", ">="))
_LEVELS_BELOW = (("+", "-"), ("*", "/", "%"))
_INPUT = ir.Name(".")
_WORDS: dict[str, ir.Node] = {
    "true": ir.Const(True),
    "false": ir.Const(False),
    "null": ir.Const(None),
    "empty": ir.Const(""),
    "not": ir.Operation("not", [_INPUT]),
    "type": ir.Operation("typeof", [_INPUT]),
    "env": ir.Name("os.environ"),
    "$ENV": ir.Name("os.environ"),
    "tojson": ir.Call(ir.Name("json.dumps"), [_INPUT]),
    "fromjson": ir.Call(ir.Name("json.loads"), [_INPUT]),
    **dict.fromkeys(("tostring", "strings", "objects", "values", "@text", "@sh"), _INPUT),
    "@tsv": ir.Operation("keep row", [_INPUT]),
    **dict.fromkeys(("input", "inputs"), ir.Call(ir.Name("input"))),
}
_TESTS = {"test": "test", "startswith": "startswith", "endswith": "endswith", "contains": "contains", "has": "has"}


def lower(text: str) -> ir.Node:
    parser = _Parser(text)
    program = parser.pipe() if parser.peek() else _INPUT
    parser.expect("")
    return program


def _given(name: str, value: ir.Node, body: ir.Node) -> ir.Node:
    return ir.Call(ir.Function([(name, None)], body.itself), [value])


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.position, self.line = text, 0, 1

    def _match(self) -> re.Match[str]:
        match = _TOKEN.match(self.text, self.position)
        assert match, "the pattern takes any character, and the end"
        return match

    def peek(self) -> str:
        return self._match()[1]

    def take(self) -> str:
        match = self._match()
        self.position, self.line = match.end(), self.line + match[0].count("\n")
        return match[1]

    def accept(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self.take()
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ir.UnreadableError(f"unexpected {self.peek() or 'end'}")

    def until(self, closer: str) -> ir.Node:
        inside = self.pipe()
        self.expect(closer)
        return inside

    def pipe(self, takes_commas: bool = True) -> ir.Node:
        results = [self.binary()]
        while takes_commas and self.accept(","):
            results.append(self.binary())
        left = results[0] if len(results) == 1 else ir.Operation("row", results)
        if self.accept("as"):
            name = self.take()
            self.expect("|")
            return _given(name, left, self.pipe(takes_commas))
        return _given(".", left, self.pipe(takes_commas)) if self.accept("|") else left

    def binary(self, level: int = 0) -> ir.Node:
        levels = _LEVELS + _LEVELS_BELOW
        if level == len(levels):
            return self.postfix()
        left = self.binary(level + 1)
        while self.peek() in levels[level]:
            left = _combined(self.take(), left, self.binary(level + 1))
        return left

    def postfix(self) -> ir.Node:
        node = _INPUT if self.peek().startswith(".") else self.term()
        while (token := self.peek()).startswith(".") or token in ("[", "?"):
            self.take()
            if token == "[":
                node = self.index(node)
            elif token == "..":
                node = ir.Operation("other", [node])
            elif token == "." and self.accept('"'):
                node = ir.Member(node, self.string())
            elif token not in (".", "?"):
                node = ir.Member(node, ir.Const(token[1:])).on(self.line)
        return node

    def index(self, owner: ir.Node) -> ir.Node:
        key = None if self.peek() in ("]", ":") else self.pipe()
        if self.accept(":"):
            key = None
            if self.peek() != "]":
                self.pipe()
        self.expect("]")
        return ir.Member(owner, key) if key else ir.Operation("other", [owner])

    def term(self) -> ir.Node:
        token = self.take()
        openers: dict[str, Callable[[], ir.Node]] = {
            '"': self.string,
            "{": self.table,
            "if": self.conditional,
            "try": self.attempt,
            "(": lambda: self.until(")"),
            "[": lambda: ir.Operation("other") if self.accept("]") else ir.Operation("keep row", [self.until("]")]),
            "-": lambda: ir.Operation("other", [self.postfix()]),
        }
        if token in openers:
            return openers[token]()
        if token[:1].isdecimal():
            return ir.Const(int(token)) if token.isdecimal() and len(token) < 19 else ir.Operation("other")
        if not re.match(r"[$@]?\w", token) or token in ("def", "reduce", "foreach", "label"):
            raise ir.UnreadableError(f"unexpected {token or 'end'}")
        if token.startswith("@") and self.accept('"'):
            return self.string() if token == "@sh" else ir.Operation("other", [self.string()])
        if self.accept("("):
            return self.call(token)
        return _WORDS.get(token) or (ir.Name(token) if token[0] == "$" else ir.Operation("other", [_INPUT]))

    def call(self, name: str) -> ir.Node:
        arguments = [self.pipe()]
        while self.accept(";"):
            arguments.append(self.pipe())
        self.expect(")")
        if name == "select":
            return ir.If(arguments[0], _INPUT, ir.Const(""))
        if name == "join":
            return ir.Operation("keep row", [_INPUT])
        if name in _TESTS and len(arguments) == 1:
            pattern = ir.Operation("regex", arguments) if name == "test" else arguments[0]
            return ir.method(_INPUT, _TESTS[name], pattern)
        # Its arguments may be applied to anything, so their keys are not the input's.
        return _given(".", ir.Operation("other", [_INPUT]), ir.Operation("other", [_INPUT, *arguments]))

    def string(self) -> ir.Node:
        parts: list[ir.Node] = []
        while match := _STRING_PIECE.match(self.text, self.position):
            try:
                parts.append(ir.Const(json.loads(f'"{match[0]}"', strict=False)))
            except ValueError:
                break
            if self.text.startswith('"', match.end()):
                self.position = match.end() + 1
                return ir.Operation("text", parts)
            if not self.text.startswith("\\(", match.end()):
                break
            self.position = match.end() + 2
            parts.append(self.until(")"))
        raise ir.UnreadableError("a string is not well formed")

    def table(self) -> ir.Node:
        entries: list[tuple[ir.Node | None, ir.Node]] = []
        while not self.accept("}"):
            token = self.peek()
            key = self.term() if token in ('"', "(", "") else ir.Const(self.take().lstrip("$"))
            short = ir.Name(token) if token[0] == "$" else ir.Member(_INPUT, key)
            entries.append((key, self.pipe(takes_commas=False) if self.accept(":") else short))
            self.accept(",")
        return ir.Table(entries)

    def conditional(self) -> ir.Node:
        test, then = self.until("then"), self.pipe()
        if self.accept("elif"):
            return ir.If(test, then, self.conditional())
        otherwise = self.pipe() if self.accept("else") else _INPUT
        self.expect("end")
        return ir.If(test, then, otherwise)

    def attempt(self) -> ir.Node:
        body = self.postfix()
        return ir.Try(body, [ir.Handler((), "", self.postfix())]) if self.accept("catch") else body


def _combined(operator: str, left: ir.Node, right: ir.Node) -> ir.Node:
    if operator in ("//", "or"):
        return reduce(ir.Fallback, (left, right))
    if operator == "and":
        return ir.both(left, right)
    if operator in ("==", "!="):
        test = ir.Operation("equals", [left, right])
        return ir.Operation("not", [test]) if operator == "!=" else test
    if operator in _LEVELS[1]:
        return ir.Operation("other", [_INPUT, ir.Operation("program")])
    return ir.Operation("other" if operator == "/" else operator, [left, right])
