"""JSON to values and back."""

import json

from . import values as v
from .machine import Machine
from .values import Known, Value

_MAX_JSON_DEPTH = 6


def parse_json(m: Machine, text: Value, *_: Value) -> Value:
    def parse(arm: Value) -> Value:
        if isinstance(arm, v.Json):
            return _thawed(m, arm.content)
        if isinstance(arm, v.Input):
            return arm
        if v.is_payload(arm):
            return m.payload()
        try:
            return _from_json(m, json.loads(v.text_of(arm) or ""), _MAX_JSON_DEPTH)
        except ValueError:
            return v.NULL if v.truth(arm) is v.FALSE else m.unknown(arm)

    return m.payload() if v.is_payload(content := m.content(text)) else v.each(v.trimmed(content), parse)


def _thawed(m: Machine, value: Value) -> Value:
    return v.each(value, lambda arm: m.allocate(arm) if isinstance(arm, v.Record | v.Items) else arm)


def _from_json(m: Machine, parsed: object, depth: int) -> Value:
    m.spend(1)
    if isinstance(parsed, dict) and depth:
        return m.allocate(v.Record({key: _from_json(m, item, depth - 1) for key, item in parsed.items()}))
    return Known(parsed) if isinstance(parsed, str | int | float | None) else Value()


def to_json(m: Machine, value: Value, *_: Value) -> Value:
    return v.each(m.snapshot(value), lambda arm: arm if isinstance(arm, v.Input) else v.Json(arm))
