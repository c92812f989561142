"""What the project's own history suggests changing. Each tip carries the figure that it rests on."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice, zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from tt_hooks.activity.stats import Stats
from tt_hooks.activity.wording import demand
from tt_hooks.config import load_config
from tt_hooks.doctor.recorded.log import host_logs
from tt_hooks.doctor.recorded.recent import DAYS, recent_failures
from tt_hooks.doctor.recorded.unresolved import unresolved_failures
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import all_hosts
from tt_hooks.hosts.instructions import never_reaching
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
    kinds = (_missed_rules(stats), _unreached_folders(environment, stats), _failing_hooks(environment, stats, labels))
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


def _unreached_folders(environment: Environment, stats: Stats) -> Iterator[Tip]:
    root = environment.root
    for host in all_hosts(environment):
        edits: Counter[str] = Counter()
        for (label, path), number in stats.edits.items():
            if label in host.labels:
                edits.update(dict.fromkeys(map(str, PurePosixPath(path).parents[:-1]), number))
        busy = [folder for folder, number in edits.most_common() if number >= _FEWEST_EDITS]
        names = host.instructions.standing
        with_text = (folder for folder in busy if any(os.path.isfile(root / folder / name) for name in names))
        for folder in islice(with_text, _MOST_FOLDERS_ASKED):
            lost = never_reaching(host, folder, nested_by_tt=_delivers_nested(environment))
            if own := [file for file in lost if file.parent == root / folder]:
                text = (
                    f"{host.title} edited files in {folder}/ {edits[folder]:,} times, but a session that starts at "
                    f"the root never gets {own[0].relative_to(root).as_posix()}."
                )
                yield Tip("instructions-unreached", host.labels[0], edits[folder], text, "tt instructions")


def _delivers_nested(environment: Environment) -> bool:
    try:
        return load_config(environment.config_file).nested_instructions
    except TtError:
        return False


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
