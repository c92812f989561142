"""JSON to values and back."""

import json

from . import values as v
from .execution import Execution
from .values import Known, Value

_MAX_JSON_DEPTH = 6


def parse_json(ex: Execution, text: Value, *_: Value) -> Value:
    if isinstance(drained := v.trimmed(text), v.Drained) and ex.state.is_live:
        ex.facts.second_reads.append((drained.at, ex.state.when))

    def parse(arm: Value) -> Value:
        if isinstance(arm, v.Json):
            return _mutable(ex, arm.content)
        if isinstance(arm, v.Input):
            arm.read.printed_as = None
            return arm
        if v.is_payload(arm):
            return ex.payload()
        try:
            return _from_json(ex, json.loads(v.text_of(arm) or ""), _MAX_JSON_DEPTH)
        except ValueError:
            return v.NULL if v.truth(arm) is v.FALSE else ex.unknown(arm)

    return ex.payload() if v.is_payload(content := ex.content(text)) else v.each(v.trimmed(content), parse)


def _mutable(ex: Execution, value: Value) -> Value:
    return v.each(value, lambda arm: ex.allocate(arm) if isinstance(arm, v.Record | v.Items) else arm)


def _from_json(ex: Execution, parsed: object, depth: int) -> Value:
    ex.count_steps(1)
    if isinstance(parsed, dict) and depth:
        return ex.allocate(v.Record({key: _from_json(ex, item, depth - 1) for key, item in parsed.items()}))
    return Known(parsed) if isinstance(parsed, str | int | float | None) else Value()


def to_json(ex: Execution, value: Value, *_: Value) -> Value:
    def serialise(arm: Value) -> Value:
        if not isinstance(arm, v.Input):
            return v.Json(arm)
        arm.read.printed_as = None
        return arm

    return v.each(ex.snapshot(value), serialise)
