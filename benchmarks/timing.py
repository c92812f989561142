"""What the benchmarks share: a scratch user, interleaved timing, and trigger-tree to compare with."""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tt_hooks.runtime import journal
from tt_hooks.runtime.jsontext import Fields
from tt_hooks.runtime.project import find_project

PEER_VERSION = "1.30.3"

_CACHE = Path(os.environ.get("TT_BENCH_CACHE") or Path(__file__).resolve().parents[1] / ".benchmark_cache")
_EVENTS_PER_SESSION = 200
_WARM_UP_ROUNDS = 3


@dataclass(frozen=True)
class User:
    """A throwaway home with one git project, which holds docs/a.md."""

    home: Path

    @property
    def project(self) -> Path:
        return self.home / "project"

    @property
    def data(self) -> Path:
        return self.home / "tt"

    @property
    def variables(self) -> dict[str, str]:
        return {"HOME": str(self.home), "TT_HOME": str(self.data), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}

    def tt(self, *arguments: str) -> "Call":
        return Call(self, [sys.executable, "-m", "tt_hooks", *arguments])

    def add_history(self, events: int) -> None:
        key = find_project(str(self.project)).key
        reads: list[Fields] = [{"kind": "read", "path": f"docs/{number}.md"} for number in range(_EVENTS_PER_SESSION)]
        for session in range(events // _EVENTS_PER_SESSION):
            journal.append(str(self.data), key, "codex", f"old-{session}", reads)

    def add_peer_history(self, events: int) -> None:
        read = {"t": "read", "ts": "2026-01-01T00:00:00Z", "client": "codex", "tool": "Read", "schema_version": 1}
        history = self.project / ".trigger-tree" / "history.jsonl"
        history.parent.mkdir(exist_ok=True)
        with history.open("a", encoding="utf-8") as file:
            for number in range(events):
                session, document = divmod(number, _EVENTS_PER_SESSION)
                print(json.dumps(read | {"session": f"old-{session}", "path": f"docs/{document}.md"}), file=file)


@dataclass(frozen=True)
class Call:
    """A command that a user's machine runs in the project."""

    user: User
    argv: Sequence[str]
    stdin: bytes = b""
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, clock: Callable[[], float] = time.perf_counter) -> float:
        """Runs it once, and returns the seconds that it took."""
        environment = {**self.user.variables, **self.variables}
        start = clock()
        done = subprocess.run(self.argv, input=self.stdin, cwd=self.user.project, env=environment, capture_output=True)
        seconds = clock() - start
        if done.returncode:
            sys.exit(f"{self.argv} exited with {done.returncode}:\n{(done.stdout + done.stderr).decode()}")
        return seconds


@contextmanager
def scratch_user() -> Iterator[User]:
    with tempfile.TemporaryDirectory(prefix="tt-bench-") as folder:
        user = User(Path(folder).resolve())
        for name in (".codex", ".claude", "project/docs"):
            (user.home / name).mkdir(parents=True)
        (user.project / "docs" / "a.md").write_text("hello\n")
        Call(user, ["git", "init", "--quiet"]).run()
        yield user


def _cpu_of_children() -> float:
    """`os.times` counts in ticks of 10 ms, which is as long as a hook takes."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(calls: Mapping[str, Call], rounds: int, *, in_cpu_time: bool = False) -> dict[str, float]:
    """Each call's median seconds. Every round runs them all in a new order, so that noise falls on all alike."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    shuffler = random.Random(0)
    clock = _cpu_of_children if in_cpu_time else time.perf_counter
    warm_up = min(_WARM_UP_ROUNDS, 1 + rounds // 10)
    for _ in range(warm_up + rounds):
        for name in shuffler.sample(list(calls), len(calls)):
            samples[name].append(calls[name].run(clock))
    return {name: statistics.median(times[warm_up:]) for name, times in samples.items()}


def peer_package() -> Path:
    """trigger-tree's package folder. It also has a `tt` command, so it gets an environment of its own."""
    environment = _CACHE / f"trigger-tree-{PEER_VERSION}-{sys.implementation.cache_tag}"
    pattern = "lib/*/site-packages/trigger_tree"
    if not any(environment.glob(pattern)):
        venv.create(environment, with_pip=True, symlinks=True)
        install = [f"{environment}/bin/python", "-m", "pip", "install", "--quiet", f"trigger-tree=={PEER_VERSION}"]
        subprocess.run(install, check=True)
    return next(environment.glob(pattern))
