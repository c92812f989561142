"""Edits JSON by splicing its text, so that every byte outside the edit stays as it was."""

import json
import re
from typing import Any

from tt_hooks.documents import Document, KeyPath, dig
from tt_hooks.documents.positions import Span, json_spans
from tt_hooks.runtime.comments import blanked


class JsonEditor:
    """Removing the last member of a container exactly undoes adding it. Comments between members stay."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._text = document.text if document.text.strip() else "{}\n"
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        indented = re.search(r"\n([ \t]+)[^\s*]", self._text)
        self._step = indented[1] if indented else "  "

    @property
    def data(self) -> Any:
        return json.loads(blanked(self._text))

    def to_bytes(self) -> bytes:
        return self._document.encode(self._text)

    def set(self, keys: KeyPath, value: Any) -> None:
        """Replace a value or add it, with any objects that are missing above it. An index may be one past the end."""
        parent, key = dig(self.data, *keys[:-1]), keys[-1]
        if parent is None:
            self.set(keys[:-1], [value] if isinstance(key, int) else {key: value})
        elif key in (range(len(parent)) if isinstance(parent, list) else parent):
            if parent[key] != value:
                span = self._find(keys)
                self._splice(span.value_start, span.end, self._render(value, self._indent_before(span.start)))
        else:
            self._add(self._find(keys[:-1]), key, value)

    def insert(self, keys: KeyPath, value: Any) -> None:
        """Put an item into a list before the one at this index, or at the end where there is none."""
        items, index = dig(self.data, *keys[:-1]) or [], int(keys[-1])
        if index >= len(items):
            self.set((*keys[:-1], len(items)), value)
            return
        start = self._find(keys).start
        indent = self._indent_before(start)
        gap = " " if indent is None else self._newline + indent
        self._splice(start, start, f"{self._render(value, indent)},{gap}")

    def rename(self, keys: KeyPath, name: str) -> None:
        span = self._find(keys)
        self._splice(span.start, blanked(self._text).rindex('"', span.start, span.value_start) + 1, json.dumps(name))

    def remove(self, keys: KeyPath) -> None:
        container = self._find(keys[:-1])
        siblings, span = container.children, container.find(keys[-1:])
        position = siblings.index(span)
        before = siblings[position - 1].end if position else container.value_start + 1
        after = siblings[position + 1].start if span is not siblings[-1] else container.end - 1
        if self._comments_end(before, span.start) or self._comments_end(span.end, after):
            self._remove_among_comments(span, before, after)
        elif position:
            self._splice(before, span.end, "")
        elif len(siblings) > 1:
            self._splice(span.start, after, "")
        else:
            self._splice(before, after, "")

    def _remove_among_comments(self, span: Span, before: int, after: int) -> None:
        code = blanked(self._text)
        comma = code.find(",", span.end, after)
        if comma >= 0:
            self._splice(comma, comma + 1, "")
        head = self._text[: span.start].rstrip()
        rest_of_line = self._text[span.end :].partition("\n")[0].strip()
        would_join_a_comment = rest_of_line and not blanked(f"{head} x").endswith("x")
        self._splice(span.start if would_join_a_comment else len(head), span.end, "")
        if comma < 0 and (comma := code.find(",", before, span.start)) >= 0:
            self._splice(comma, comma + 1, "")

    def _add(self, container: Span, key: str | int, value: Any) -> None:
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        line = self._text[self._text.rfind("\n", 0, container.start) + 1 :]
        outer = line[: len(line) - len(line.lstrip(" \t"))]
        inner = outer + self._step
        last = container.children[-1] if container.children else None
        indent = self._indent_before(last.start) if last else inner
        start, end = last.end if last else container.value_start + 1, container.end - 1
        if comments_end := self._comments_end(start, end):
            indent = inner if indent is None else indent
            self._splice(comments_end, comments_end, f"{self._newline}{indent}{label}{self._render(value, indent)}")
            self._splice(start, start, "," if last else "")
        elif last:
            gap = " " if indent is None else self._newline + indent
            self._splice(start, start, f",{gap}{label}{self._render(value, indent)}")
        else:
            self._splice(start, end, f"{self._newline}{inner}{label}{self._render(value, inner)}{self._newline}{outer}")

    def _comments_end(self, start: int, end: int) -> int | None:
        """Where the last comment ends in this gap between values."""
        gap = self._text[start:end]
        return start + len(gap.rstrip()) if "/" in gap else None

    def _indent_before(self, offset: int) -> str | None:
        """None where other text shares the line."""
        before = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return None if before.strip() else before

    def _render(self, value: Any, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._step).replace("\n", self._newline + indent)

    def _find(self, keys: KeyPath) -> Span:
        return json_spans(blanked(self._text)).find(keys)

    def _splice(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]
