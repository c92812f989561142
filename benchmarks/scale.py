"""Measures what a long history costs, beside trigger-tree.

    python benchmarks/scale.py [--events N] [--rounds N] [--peer-seconds N]

The history is a year of made-up sessions, in a project of 2,000 files. A tenth of it is compared with trigger-tree.
The targets are meant for the default size. Exits with 1 if one is missed. Needs git and bash, and on the first run a
package index.
"""

import argparse
import json
import os
import platform
import pty
import random
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from itertools import accumulate
from typing import Any

import psutil
from hook import hook_calls
from timing import PEER_VERSION, Call, User, medians, peer_package, scratch_user

from tt_hooks.activity.journals import IMPORTED_PREFIX

_YEAR = 365 * 86_400
_EVENTS_PER_SESSION = 200
_DOCS, _SOURCES = 400, 1600
_KINDS = {"read": 45, "command": 25, "scan": 12, "edit": 10, "prompt": 6, "skill": 1, "agent": 1}
_MOST_MIB = 150
_MOST_GROWTH = 1.5
_HOOK_ROUNDS_PER_ROUND = 10
_WATCHED_SECONDS = 30


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    mib: float


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    target: str = ""
    met: bool = True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--events", type=int, default=1_000_000, help="size of the large history")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--peer-seconds", type=int, default=120, help="how long to wait for trigger-tree's stats")
    options = parser.parse_args()
    sizes = (options.events // 10, options.events)

    with ExitStack() as cleanup:
        empty, small, large = (cleanup.enter_context(scratch_user()) for _ in range(3))
        for user, events in zip((empty, small, large), (0, *sizes), strict=True):
            _set_up(user, events)
        rows = list(_growth("tt import", [_import(user) for user in (small, large)], sizes))
        rows += _growth("First indexing", [_cost(user.tt("stats")) for user in (small, large)], sizes)
        for user, events in zip((small, large), sizes, strict=True):
            _require_events(user, events)
        rows += _disk(large, options.events)
        rows += _commands(empty, small, large, sizes, options.rounds, options.peer_seconds)
        rows += _hooks(empty, large, options.events, options.rounds * _HOOK_ROUNDS_PER_ROUND)
        rows.append(_idle_watch(large, options.events))

    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| What | Measured | Target | |\n|---|---|---|---|")
    for row in rows:
        print(f"| {row.what} | {row.measured} | {row.target} | {('met' if row.met else 'missed') * bool(row.target)} |")
    return int(not all(row.met for row in rows))


def _set_up(user: User, events: int) -> None:
    paths = [f"docs/topic-{number % 20}/page-{number}.md" for number in range(_DOCS)]
    paths += (f"src/package-{number % 40}/module_{number}.py" for number in range(_SOURCES))
    for path in (*paths, ".trigger-tree/history.jsonl"):
        (user.project / path).parent.mkdir(parents=True, exist_ok=True)
        (user.project / path).touch()
    Call(user, ["git", "add", "docs", "src"]).run()
    user.tt("install", "--yes", "--trust").run()
    with (user.project / ".trigger-tree" / "history.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(entry)}\n" for entry in _history(events, paths))


def _history(events: int, paths: list[str]) -> Iterator[dict[str, Any]]:
    """In trigger-tree's format. A file's popularity follows Zipf's law."""
    dice, start = random.Random(0), time.time() - _YEAR
    paths = dice.sample(paths, len(paths))
    popularity = list(accumulate(1 / rank for rank in range(1, len(paths) + 1)))
    for number, kind in enumerate(dice.choices(list(_KINDS), list(_KINDS.values()), k=events)):
        if number % _EVENTS_PER_SESSION == 0:
            session = {"session": f"{dice.getrandbits(144):036x}", "client": dice.choice(("claude", "codex"))}
        when = datetime.fromtimestamp(start + _YEAR * number / events, timezone.utc)
        path = dice.choices(paths, cum_weights=popularity)[0]
        details = {
            "read": {"tool": "Read", "path": path},
            "edit": {"tool": "Edit", "path": path},
            "scan": {"tool": "Grep", "path": path.rpartition("/")[0]},
            "command": {"status": "pass" if number % 9 else "fail"},
            "skill": {"skill": f"skill-{number % 7}"},
            "agent": {"agent_type": f"persona-{number % 5}"},
        }
        yield {"t": kind, "ts": f"{when:%Y-%m-%dT%H:%M:%SZ}", "schema_version": 1, **session, **details.get(kind, {})}


def _import(user: User) -> Cost:
    """Afterwards the journals are named as hooks name them, so that the doctor has no excuse to pass them over."""
    cost = _cost(user.tt("import", "--yes"))
    for journal in list(user.data.glob("journal/*/*")):
        journal.rename(journal.with_name(journal.name.removeprefix(IMPORTED_PREFIX)))
    return cost


def _start(call: Call, **options: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(call.argv, cwd=call.user.project, env=call.user.variables, **options)


def _cost(call: Call) -> Cost:
    start = time.perf_counter()
    child = _start(call, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        sys.exit(f"{call.argv} failed.")
    mib = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, mib)


def _require_events(user: User, events: int) -> None:
    """Statistics that leave events out would look fast."""
    if json.loads(_start(user.tt("stats", "--json"), stdout=subprocess.PIPE).communicate()[0])["events"] != events:
        sys.exit("tt stats did not count every event.")


def _growth(what: str, costs: list[Cost], sizes: tuple[int, int]) -> Iterator[Row]:
    for cost, size in zip(costs, sizes, strict=True):
        measured = f"{cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU), {cost.mib:.0f} MiB"
        yield Row(f"{what}, {size:,} events", measured, f"under {_MOST_MIB} MiB", cost.mib < _MOST_MIB)
    growth = (costs[1].cpu_seconds / sizes[1]) / (costs[0].cpu_seconds / sizes[0])
    yield Row(
        f"{what}, CPU per event, large to small", f"{growth:.2f}x", f"at most {_MOST_GROWTH}x", growth <= _MOST_GROWTH
    )


def _disk(user: User, events: int) -> Iterator[Row]:
    for folder in ("journal", "index"):
        size = sum(file.stat().st_blocks * 512 for file in (user.data / folder).rglob("*"))
        yield Row(f"Disk for {folder}/, {events:,} events", f"{size / 1e6:.0f} MB")


def _commands(empty: User, small: User, large: User, sizes: tuple[int, int], rounds: int, patience: int) -> list[Row]:
    # Half of the history is the dearest period to ask for.
    variants = ((), ("--json",), *(("--since", f"{days}d") for days in (30, 182, 300)))
    calls = {" ".join(("tt stats", *options)): large.tt("stats", *options) for options in variants}
    limits = dict.fromkeys(calls, 3.0) | {"tt doctor": 1.5}
    calls |= {"tt doctor": large.tt("doctor"), "empty": empty.tt("doctor"), "small": small.tt("stats")}
    seconds = medians(calls, rounds)
    rows = [Row("tt doctor, empty history", f"{seconds['empty']:.2f} s")]
    for name, limit in limits.items():
        ratio = seconds[name] / seconds["empty"]
        measured = f"{seconds[name]:.2f} s, {ratio:.2f}x the empty doctor"
        rows.append(Row(f"{name}, {sizes[1]:,} events", measured, f"at most {limit:g}x", ratio <= limit))
    peer = _peer_stats(small, patience)
    lead, bound = (peer or patience) / seconds["small"], "" if peer else "over "
    measured = (
        f"{seconds['small']:.2f} s; trigger-tree {PEER_VERSION} {bound}{peer or patience:.1f} s: {bound}{lead:.0f}x"
    )
    return [*rows, Row(f"tt stats, {sizes[0]:,} events", measured, "at least 10x faster", lead >= 10)]


def _peer_stats(user: User, patience: int) -> float | None:
    """The better of two runs, so that it has any cache that it keeps. None if it takes too long."""
    call, times = Call(user, [str(peer_package().parents[3] / "bin" / "tt"), "stats"]), []
    for _ in range(2):
        start = time.perf_counter()
        try:
            subprocess.run(
                call.argv, check=True, capture_output=True, cwd=user.project, env=user.variables, timeout=patience
            )
        except subprocess.TimeoutExpired:
            break
        times.append(time.perf_counter() - start)
    return min(times, default=None)


def _hooks(empty: User, large: User, events: int, rounds: int) -> Iterator[Row]:
    def installed(user: User) -> dict[str, Call]:
        return hook_calls(user, user.home / ".claude/skills/tt/hooks/hooks.json", user.home / ".codex/hooks.json", {})

    for (case, without), with_history in zip(installed(empty).items(), installed(large).values(), strict=True):
        seconds = medians({"without": without, "with": with_history}, rounds)
        ratio = seconds["with"] / seconds["without"]
        measured = f"{seconds['with'] * 1000:.1f} ms, {ratio:.2f}x that on an empty history"
        yield Row(f"Hook, {case}, {events:,} events", measured, "at most 1.1x", ratio <= 1.1)


def _idle_watch(user: User, events: int) -> Row:
    screen, terminal = pty.openpty()
    is_up = threading.Event()

    def look() -> None:
        with suppress(OSError):
            while drawn := os.read(screen, 1 << 16):
                if b"Codex" in drawn:
                    is_up.set()

    threading.Thread(target=look, daemon=True).start()
    with _start(user.tt("watch"), stdin=terminal, stdout=terminal) as watcher:
        try:
            if not is_up.wait(60):
                sys.exit("tt watch did not come up.")
            percent = psutil.Process(watcher.pid).cpu_percent(_WATCHED_SECONDS)
        finally:
            watcher.terminate()
    return Row(f"tt watch, idle, {events:,} events", f"{percent:.1f}% of a core")


if __name__ == "__main__":
    sys.exit(main())
