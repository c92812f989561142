"""The shell's `test`, `[` and `[[`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import loader, operators
from . import values as v
from .values import Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_ORDERS = {"-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
_BINARY = {"=", "==", "!=", "=~", "-eq", "-ne", "<", ">", "-nt", "-ot", "-ef", *_ORDERS}


def evaluate(ex: Interpreter, words: list[Value], equality: v.Relation) -> Value:
    ex.count_steps(len(words))
    texts = [v.text_of(word) for word in words]
    if texts[-1:] in (["]"], ["]]"]):
        return evaluate(ex, words[:-1], equality)
    if len(words) == 3 and texts[1] in _BINARY:
        return _compare(ex, words[0], texts[1] or "", words[2], equality)
    for joiners, combine in ((("||", "-o"), v.any_of), (("&&", "-a"), v.all_of)):
        if cut := _outside_brackets(texts, joiners):
            sides = [evaluate(ex, side, equality) for side in (words[:cut], words[cut + 1 :])]
            return combine(sides)
    if len(words) > 1 and texts[0] == "!":
        return v.negate(evaluate(ex, words[1:], equality))
    if len(words) > 2 and (texts[0], texts[-1]) == ("(", ")"):
        return evaluate(ex, words[1:-1], equality)
    if len(words) == 2:
        return _unary(ex, texts[0], words[1])
    return _is_filled(words[0]) if len(words) == 1 else v.Test(v.origins_of(words))


def _outside_brackets(texts: list[str | None], joiners: tuple[str, ...]) -> int | None:
    depth = 0
    for index, text in enumerate(texts):
        depth += (text == "(") - (text == ")")
        if index and not depth and text in joiners:
            return index
    return None


def _is_filled(word: Value) -> Value:
    """To a shell, 0 and false are text like any other."""
    if any(isinstance(arm, v.Known) and arm.constant in (0, False) for _, arm in v.arms_of(word)):
        return v.holds(word, lambda arm: v.TRUE if v.text_of(arm) else v.truth(arm))
    return v.truth(word)


def _unary(ex: Interpreter, operator: str | None, operand: Value) -> Value:
    if operator == "-n":
        return _is_filled(operand)
    if operator == "-z":
        return v.negate(_is_filled(operand))
    if operator == "-t":
        return v.FALSE
    path = v.text_of(operand) or ""
    if operator == "-d" and ex.code.file and path.startswith(os.path.dirname(ex.code.file)) and os.path.isdir(path):
        return v.TRUE
    if operator == "-x" and os.path.isfile(path) and not os.access(path, os.X_OK):
        return v.FALSE
    if operator in ("-f", "-e", "-r", "-x"):
        return loader.exists(ex, operand)
    return v.all_of((v.truth(operand), v.Test(operand.origins | {Source.FILE})))


def _compare(ex: Interpreter, left: Value, operator: str, right: Value, equality: v.Relation) -> Value:
    if operator in _ORDERS:
        return operators.numeric(ex, _ORDERS[operator], left, right)
    if operator == "=~":
        ex.put(ex.outermost, "BASH_REMATCH", v.unknown(left, source=Source.PROGRAM))
        return ex.match(left, "regex", right)
    if operator not in ("=", "==", "!=", "-eq", "-ne"):
        return v.Test(v.origins_of((left, right)))
    is_plain = not set(v.text_of(right) or "") & set("*?[(")
    test = ex.match(left, "equals" if is_plain else equality, right)
    return v.negate(test) if operator in ("!=", "-ne") else test
