"""Expands words as a POSIX shell does, as far as that can be done without running anything."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tt_hooks.doctor.analysis.commands import bash3, dash
from tt_hooks.doctor.analysis.commands.budget import Budget
from tt_hooks.doctor.analysis.commands.grammar import group_words, pieces_of, text_of
from tt_hooks.doctor.analysis.commands.model import State, Trace, Word, joined, record
from tt_hooks.doctor.analysis.commands.variables import HOST_PREFIXES
from tt_hooks.platform.shells import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node

NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_SET_BY_SHELL_OR_LOGIN = re.compile(
    r"_|BASH\w*|ZSH\w*|E?UID|PPID|RANDOM|SECONDS|LINENO|IFS|OLDPWD|REPLY|SHLVL|HOSTNAME|(OS|HOST|MACH)TYPE"
    r"|SHELL|USER|LOGNAME"
)
_BLANKS = re.compile(r"[ \t\n]+")
_PATTERN = re.compile(r"(?<!\\)[*?\[{]")
_PLAIN = ("word", "number", "regex", "extglob_pattern", "variable_name", "test_operator")


class _Piece(NamedTuple):
    value: Word
    splits: bool = False


@dataclass
class Expander:
    state: State
    trace: Trace
    budget: Budget
    substitute: Callable[[Node], Word]

    def fields(self, nodes: Iterable[Node]) -> list[Word]:
        """The arguments that these nodes become. One that vanishes hands its unset variables to the next."""
        fields: list[Word] = []
        vanished: tuple[str, ...] = ()
        for group in group_words(nodes):
            pieces = list(self._pieces(group))
            whole = joined(piece.value for piece in pieces)
            if whole.known and not whole.text and all(piece.splits for piece in pieces):
                vanished += whole.unset
                continue
            whole = whole._replace(unset=vanished + whole.unset, span=(group[0].start_byte, group[-1].end_byte))
            if self.state.dialect is Dialect.ZSH:
                fields.append(whole)
            else:
                fields += _split(whole, pieces)
                bare = (piece.value.text for piece in pieces if piece.splits)
                self.trace.unquoted += ((text, whole.text) for text in bare if "/" in text)
            vanished = ()
        return [*fields, Word("", unset=vanished, vanished=True)] if vanished else fields

    def value(self, nodes: Iterable[Node]) -> Word:
        """One value, as in an assignment, where nothing is split."""
        return joined(piece.value for piece in self._pieces([part for node in nodes for part in pieces_of(node)]))

    def _pieces(self, nodes: list[Node], quoted: bool = False) -> Iterator[_Piece]:
        after_dollar = False
        for index, node in enumerate(nodes):
            text = text_of(node)
            if after_dollar and (name := NAME.match(text)):
                yield _Piece(self._variable(name[0]), splits=True)
                yield _Piece(_literal(text[name.end() :]))
            elif node.type == "$" and index + 1 < len(nodes):
                if not NAME.match(text_of(nodes[index + 1])):
                    yield _Piece(Word(text, known=False))
            elif node.type in _PLAIN or not node.is_named:
                yield _Piece(self._unquoted(text) if index == 0 and not quoted else _literal(text))
            else:
                yield from self._construct(node, quoted)
            after_dollar = node.type == "$"

    def _unquoted(self, text: str) -> Word:
        if not text.startswith("~"):
            return _literal(text)
        if text == "~" or text.startswith("~/"):
            home = self.state.lookup("HOME") or Word("~", known=False)
            self.budget.spend(len(home.text))
            return joined([home, _literal(text[1:])])
        return Word(text, known=False)

    def _construct(self, node: Node, quoted: bool) -> Iterator[_Piece]:
        text = text_of(node)
        if node.type == "string":
            yield _Piece(self._string(node))
        elif node.type == "raw_string":
            yield _Piece(Word(text if quoted else text[1:-1]))
        elif node.type == "simple_expansion":
            yield _Piece(self._variable(text.strip()[1:]), splits=True)
        elif node.type == "expansion":
            yield from self._parameter(node, quoted)
        elif node.type == "command_substitution":
            output = self.substitute(node)
            self.budget.spend(len(output.text))
            yield _Piece(output if output.known else Word(text, known=False), splits=True)
        else:
            yield _Piece(Word(text, known=False))

    def _string(self, node: Node) -> Word:
        """Reads the text between the expansions from the source, since the grammar drops some of its white space."""
        source, parts, position = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                own = child.text or b""
                start = child.end_byte - node.start_byte - len(own.lstrip())
                parts.append(_in_quotes(source[position:start]))
                parts += (piece.value for piece in self._construct(child, quoted=True))
                position = child.end_byte - node.start_byte
        return joined([*parts, _in_quotes(source[position:-1])])

    def _parameter(self, node: Node, quoted: bool) -> Iterator[_Piece]:
        text = text_of(node).strip()
        if self.state.dialect is Dialect.DASH and (problem := dash.bad_substitution(text)):
            record(self.trace, self.state, problem)
            self.state.exited = True
        if self.state.bash3 and (problem := bash3.bad_substitution(text, self.state.bash3)):
            record(self.trace, self.state, problem)
            self.state.exited = True
        form = re.match(r"\$\{(\w+)(?:\}$|(:?)([-=+?]))", text)
        if not form:
            yield _Piece(Word(text, known=False))
            return
        name, colon, operator = form.groups()
        value = self._lookup(name)
        is_set = value is not None and bool(value.text or not colon)
        if not operator or (operator == "?" and not is_set):
            yield _Piece(self._variable(name), splits=True)
        elif value and not value.known:
            yield _Piece(Word(text, known=False))
        elif is_set != (operator == "+"):
            yield _Piece(value or Word(""), splits=True)
        else:
            other = list(self._pieces([part for child in node.children[3:-1] for part in pieces_of(child)], quoted))
            if operator == "=":
                self.state.assigned[name] = joined(piece.value for piece in other)
            if not other:
                self.trace.expected_unset.add(name)
            yield from other or [_Piece(Word("", unset=(name,)), splits=True)]

    def _lookup(self, name: str) -> Word | None:
        value = self.state.lookup(name)
        self.budget.spend(len(value.text) + len(value.unset) if value else 0)
        if value is not None or name in self.state.assigned:
            return value
        could_be_set = self.state.opaque and not name.startswith(HOST_PREFIXES)
        if could_be_set or not NAME.fullmatch(name) or _SET_BY_SHELL_OR_LOGIN.fullmatch(name):
            return Word(f"${name}", known=False)
        return None

    def _variable(self, name: str) -> Word:
        value = self._lookup(name)
        if value is None:
            self.trace.unset.append(name)
            return Word("", unset=(name,))
        return value if value.known or value.text else Word(f"${name}", known=False)


def _literal(text: str) -> Word:
    plain = re.sub(r"\\(?:(.)|\n)", r"\1", text) if "\\" in text else text
    return Word(plain, known=text == "[" or not _PATTERN.search(text))


def _in_quotes(source: bytes) -> Word:
    text = source.decode(errors="replace")
    return Word(re.sub(r'\\(?:([$`"\\])|\n)', r"\1", text) if "\\" in text else text)


def _split(whole: Word, pieces: list[_Piece]) -> list[Word]:
    if not whole.known or not _BLANKS.search(whole.text):
        return [whole]
    texts = [""]
    for piece in pieces:
        first, *rest = _BLANKS.split(piece.value.text) if piece.splits else [piece.value.text]
        texts[-1] += first
        texts += rest
    if len(texts) == 1:
        return [whole]
    fields = [whole._replace(text=text) for text in texts if text]
    return [fields[0]._replace(cut_from=whole.text), *fields[1:]] if fields else []
