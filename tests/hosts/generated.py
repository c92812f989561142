"""Seeded tables of hooks, valid and mangled."""

import itertools
import json

from tests.hosts.modelling import marker

WRONG = [None, "text", "5", 0, -1, 10.5, True, [], ["a"], {}]
_FIELDS = {
    "timeout": [20, 30, 5000],
    "statusMessage": ["Checking", 'é "quoted"\n'],
    "async": [False],
    "additionalContextLimit": [10, 2500],
    "commandWindows": ["dir"],
    "onFailure": ["block", "continue"],
    "_owner": ["someone"],
}
_numbers = itertools.count()


def table(random, events, matchers, others=()):
    """About half of the tables have one mistake."""

    def handler():
        chosen = {name: random.choice(values) for name, values in _FIELDS.items() if random.random() < 0.2}
        other = random.choice(others) if others and random.random() < 0.2 else {}
        return {**marker(f"h{next(_numbers)}", **chosen), **other}

    def group():
        matcher = {"matcher": random.choice(matchers)} if random.random() < 0.6 else {}
        return {**matcher, "hooks": [handler() for _ in range(random.randint(1, 3))]}

    made = {event: [group() for _ in range(random.randint(1, 2))] for event in events}
    return mangle(random, made) if random.random() < 0.5 else made


def mangle(random, data):
    """A copy in which one value is wrong or missing."""
    data = json.loads(json.dumps(data))
    parent, key = random.choice(list(_places(data)))
    if random.random() < 0.2:
        del parent[key]
    else:
        wrong = [
            value for value in WRONG if (key, value) not in (("command", "text"), ("command", "5"), ("async", True))
        ]
        parent[key] = random.choice(wrong)
    return data


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
