"""Python's argparse, since a hook's flags often choose what it does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import values as v
from .values import Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_SWITCHES = {"store_true": v.TRUE, "store_false": v.FALSE}


class Parser(Value):
    def __init__(self) -> None:
        self.options: list[tuple[list[str], Mapping[str, Value]]] = []
        self.is_understood = True

    def call(self, ex: Interpreter, name: str, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        if name == "add_argument" and arguments:
            self.options.append(([v.text_of(argument) or "" for argument in arguments], keywords))
        elif name in ("parse_args", "parse_known_args"):
            given = ex.content(arguments[0]) if arguments else v.NULL
            parsed = self._parse(ex, given.items if isinstance(given, v.Items) else ex.process.arguments[1:])
            return parsed if name == "parse_args" else v.Items((parsed, Value()))
        elif not name.endswith("_group"):
            self.is_understood = False
        return self

    def _parse(self, ex: Interpreter, given: Sequence[Value]) -> Value:
        words = [v.text_of(word) for word in given]
        if not self.is_understood or any(word is None or "=" in word for word in words):
            return ex.gap("its arguments could not be followed", hides_code=True)
        ex.count_steps(len(self.options))
        fields = {}
        for names, keywords in sorted(self.options, key=lambda option: not option[0][0].startswith("-")):
            name = v.text_of(keywords.get("dest", v.NULL)) or max(names, key=len).lstrip("-").replace("-", "_")
            fields[name] = _take(words, names, keywords)
        return ex.allocate(v.Record(fields))


def _take(words: list[str | None], names: list[str], keywords: Mapping[str, Value]) -> Value:
    switch = _SWITCHES.get(v.text_of(keywords.get("action", v.NULL)) or "")
    default = keywords.get("default") or (v.negate(switch) if switch else v.NULL)
    if v.text_of(keywords.get("nargs", v.NULL)) not in ("", "?") or ("action" in keywords and not switch):
        return v.unknown(source=Source.UNREAD)
    if not names[0].startswith("-"):
        return v.Known(words.pop(0)) if words else default
    index = next((index for index, word in enumerate(words) if word in names), None)
    if index is None:
        return default
    del words[index]
    return switch or (v.Known(words.pop(index)) if index < len(words) else default)
