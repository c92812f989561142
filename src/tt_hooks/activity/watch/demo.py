"""A made-up project and its agents, for `tt watch --demo`."""

import time
from datetime import datetime, timezone
from itertools import cycle

from tt_hooks.activity.journals import Event, time_text
from tt_hooks.activity.stats import FileStats, UseStatus
from tt_hooks.activity.watch.state import WatchState
from tt_hooks.findings import Health, Status
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.wording import DAY

_PACE_SECONDS = 0.8
_READS = {
    "docs/architecture.md": 41,
    "docs/api/orders.md": 23,
    "docs/api/webhooks.md": 4,
    "docs/runbooks/rollback.md": 0,
    "src/shop/cart.py": 17,
    "src/shop/checkout.py": 30,
    "src/shop/tax.py": 6,
    "tests/test_checkout.py": 12,
    "README.md": 9,
}
_TURNS = (
    (
        {"kind": "prompt"},
        {"kind": "read", "path": "docs/architecture.md"},
        {"kind": "search", "path": "src/shop"},
        {"kind": "read", "path": "src/shop/checkout.py"},
        {"kind": "learning", "name": "Prices are whole cents"},
        {"kind": "edit", "path": "src/shop/checkout.py"},
        {"kind": "command", "outcome": "unknown"},
        {"kind": "stop"},
    ),
    (
        {"kind": "prompt"},
        {"kind": "agent", "name": "reviewer"},
        {"kind": "read", "path": "docs/api/orders.md"},
        {"kind": "read", "path": "tests/test_checkout.py"},
        {"kind": "command", "outcome": "fail"},
        {"kind": "read", "path": "src/shop/tax.py"},
        {"kind": "edit", "path": "src/shop/tax.py"},
        {"kind": "command", "outcome": "pass"},
        {"kind": "skill", "name": "changelog"},
        {"kind": "stop"},
    ),
)


class Demo:
    def __init__(self) -> None:
        self._steps = cycle((kind.name, step) for kind, turn in zip(HOST_TYPES, cycle(_TURNS)) for step in turn)
        self._due = 0.0

    def initial_state(self) -> WatchState:
        yesterday = time.time() - DAY
        files = (
            FileStats(path, reads, last_used=yesterday, heat=reads)
            if reads
            else FileStats(path, usage=UseStatus.UNUSED)
            for path, reads in _READS.items()
        )
        return WatchState("shop", {file.path: file for file in files}, is_demo=True)

    def health(self) -> list[Health]:
        return [Health(kind.title, kind.labels, Status.OK, "healthy") for kind in HOST_TYPES]

    def poll(self) -> list[Event]:
        if time.monotonic() < self._due:
            return []
        self._due = time.monotonic() + _PACE_SECONDS
        host, step = next(self._steps)
        return [{"time": time_text(datetime.now(timezone.utc)), "host": host, "session": "demo", **step, "demo": True}]
