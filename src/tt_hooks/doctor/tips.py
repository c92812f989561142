"""What the project's own history suggests changing. Each tip carries the figure that it rests on."""

from collections.abc import Collection, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from tt_hooks.activity.stats import Stats
from tt_hooks.activity.wording import demand
from tt_hooks.doctor.recorded.log import host_logs
from tt_hooks.doctor.recorded.recent import DAYS, recent_failures
from tt_hooks.doctor.recorded.unresolved import unresolved_failures
from tt_hooks.environment import Environment
from tt_hooks.wording import DAY

MOST_TIPS = 3

_FEWEST_MISSES = 3
_LEAST_SHARE_MISSED = 0.25
_FEWEST_EDITS = 10
_MOST_FOLDERS_ASKED = 20
_FEWEST_FAILING_DAYS = 3


class Tip(NamedTuple):
    id: str
    host: str
    figure: int
    """Missed turns, edits or failures."""
    text: str
    command: str


def tips(environment: Environment, stats: Stats, labels: Collection[str]) -> list[Tip]:
    """The weightiest of each kind comes before the second of any."""
    kinds = (_missed_rules(stats), _failing_hooks(environment, stats, labels))
    ranked = (sorted(kind, key=lambda tip: -tip.figure) for kind in kinds)
    return list(islice(filter(None, chain.from_iterable(zip_longest(*ranked))), MOST_TIPS))


def _missed_rules(stats: Stats) -> Iterator[Tip]:
    for entry in stats.rules:
        for host, turns in entry.hosts.items():
            if turns.missed >= max(_FEWEST_MISSES, _LEAST_SHARE_MISSED * turns.known):
                text = (
                    f"{host} missed the rule `{entry.rule.name}` in {turns.missed:,} of {turns.known:,} turns. "
                    f"See that its instructions say: {demand(entry.rule)}"
                )
                yield Tip("rule-missed", host, turns.missed, text, "tt instructions")


def _failing_hooks(environment: Environment, stats: Stats, labels: Collection[str]) -> Iterator[Tip]:
    for log in host_logs(environment, labels):
        if not log.records.keeps_failures or not (recent := recent_failures(log.records)).failures:
            continue
        for hooks, entries in unresolved_failures(log.context, log.records, recent):
            in_period = (one for one in entries if one.time >= (stats.since or 0))
            chosen = [one for one in in_period if not labels or one.run.host in labels]
            days = len({(stats.now - one.time) // DAY for one in chosen})
            if len(hooks) == 1 and days >= _FEWEST_FAILING_DAYS:
                name, often = hooks[0].name, f"{len(chosen):,} times, on {days} of the last {DAYS} days"
                text = f"{log.host.title}'s hook {name} failed {often}."
                yield Tip("hook-failing", chosen[0].run.host, len(chosen), text, f"tt log --failed --hook {name}")
