"""Edits TOML by splicing its text.

tomlkit spells the keys and values. It does not place them: when it deletes a table, the comments above the next
table go too.
"""

import re
from typing import Any

import tomlkit

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, parse_toml
from tt_hooks.documents.positions import Statement, toml_statements


class TomlEditor:
    """Removing a key or table exactly undoes adding it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._text = document.text
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        self.data: Any = document.data

    def to_bytes(self) -> bytes:
        return self._document.encode(self._text)

    def set(self, keys: KeyPath, value: str | float | bool) -> None:
        """Replace a value or add it, in the style of the table around it."""
        if dig(self.data, *keys) == value:
            return
        statements, spelled = toml_statements(self._text), tomlkit.item(value).as_string()
        around = [found for found in statements if found.kind != "header" and _is_under(keys, found.keys)]
        if around and around[-1].keys == keys:
            self._splice(around[-1].value_start, around[-1].end, spelled)
        elif around:
            self._add_member(statements, around[-1], f"{_dotted(keys[len(around[-1].keys) :])} = {spelled}")
        else:
            self._add_line(statements, keys, spelled)
        self._reparse()

    def rename(self, keys: KeyPath, name: str) -> None:
        for statement in reversed(toml_statements(self._text)):
            if keys in statement.key_spans:
                self._splice(*statement.key_spans[keys], _dotted((name,)))
        self._reparse()

    def remove(self, keys: KeyPath) -> None:
        statements = toml_statements(self._text)
        for statement in reversed(statements):
            is_nested_member = statement.kind == "member" and _is_under(statement.within, keys)
            if is_nested_member or not _is_under(statement.keys, keys):
                continue
            if statement.kind == "member":
                self._remove_member(statement)
            else:
                self._remove_line(statement)
        self._reparse()

    def _add_member(self, statements: list[Statement], table: Statement, member: str) -> None:
        siblings = [found for found in statements if found.kind == "member" and found.within == table.keys]
        offset = siblings[-1].end if siblings else table.value_start + 1
        self._splice(offset, offset, f", {member}" if siblings else member)

    def _add_line(self, statements: list[Statement], keys: KeyPath, value: str) -> None:
        table = keys[:-1]
        defining = [
            found
            for found in statements
            if (found.kind == "header" and found.keys == table)
            or (found.kind == "assignment" and _is_under(found.keys, table) and _is_under(table, found.within))
        ]
        if defining:
            last = defining[-1]
            base = table if last.kind == "header" else last.within
            offset = self._line_end(last.end)
            self._splice(offset, offset, f"{self._newline}{_dotted(keys[len(base) :])} = {value}")
            return
        lines = f"[{_dotted(table)}]{self._newline}{_dotted(keys[-1:])} = {value}"
        end = len(re.sub(r"\r?\n\Z", "", self._text))
        self._splice(end, end, self._newline * 2 + lines if self._text else lines + self._newline)

    def _remove_line(self, statement: Statement) -> None:
        before = self._text[: statement.start].rstrip(" \t")
        gap = re.search(r"(\r?\n){1,2}\Z" if statement.kind == "header" else r"\r?\n\Z", before)
        end = self._line_end(statement.end)
        if gap:
            self._splice(gap.start(), end, "")
        else:
            self._splice(0, end + len(self._newline), "")

    def _remove_member(self, member: Statement) -> None:
        comma_before = re.search(r",\s*\Z", self._text[: member.start])
        comma_after = re.compile(r"\s*,[ \t]*|").match(self._text, member.end)
        assert comma_after
        if comma_before:
            self._splice(comma_before.start(), member.end, "")
        else:
            self._splice(member.start, comma_after.end(), "")

    def _line_end(self, offset: int) -> int:
        end = re.compile(r"\r?\n|\Z").search(self._text, offset)
        assert end
        return end.start()

    def _splice(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]

    def _reparse(self) -> None:
        try:
            self.data = parse_toml(self._document.path, self._text.encode()).data
        except DocumentError as error:
            raise DocumentError("tt cannot edit it without breaking it", file=error.file, line=error.line) from None


def _is_under(keys: KeyPath, above: KeyPath) -> bool:
    return keys[: len(above)] == above


def _dotted(keys: KeyPath) -> str:
    return tomlkit.key([str(key) for key in keys]).as_string()
