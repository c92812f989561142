"""The report's list of hooks that failed in real sessions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.report.sections import collapsed
from tt_hooks.wording import age, count


class FailingHook(NamedTuple):
    name: str
    host: str
    place: str
    failures: int
    last_time: float
    last_message: str


def hook_failures(
    hooks: Sequence[FailingHook], notes: Sequence[str], now: float, safe: Callable[[str], str]
) -> Content:
    def row(hook: FailingHook) -> Html:
        often = f" on {hook.host}: {count(hook.failures, 'failure')}, last {age(hook.last_time, now)}"
        where = tag("code", safe(hook.place)) if hook.place else None
        return tag("div.problem", tag("b", safe(hook.name)), often, tag("p.note", where, " ", safe(hook.last_message)))

    rows = collapsed([row(hook) for hook in hooks]) if hooks else tag("p.empty", "No failure is recorded.")
    return rows, [tag("p.note", safe(note)) for note in notes]
