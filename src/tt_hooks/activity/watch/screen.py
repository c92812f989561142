"""Runs the watch view. It draws only when something that it shows has changed."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from rich.console import Console, Group
from rich.live import Live

from tt_hooks.activity.journals import HOOK_FAILED, Event
from tt_hooks.activity.watch.state import Order, WatchState
from tt_hooks.activity.watch.theme import Theme
from tt_hooks.activity.watch.view import draw
from tt_hooks.findings import Health, Status
from tt_hooks.platform.keyboard import DOWN, ESCAPE, HANG_UP, UP, keyboard

POLL_SECONDS = 0.25

_QUIT = ("q", ESCAPE, HANG_UP)
_ORDERS = {order.value[0]: order for order in Order}
_SCROLLS = {UP: -1, "k": -1, DOWN: 1, "j": 1}
_IDLE_REDRAW_SECONDS = 30
_ROUTINE_CHECK_SECONDS = 300
_SOONEST_CHECK_SECONDS = 20
_SETTLING_SECONDS = 1
_FALLBACK_SIZE = (80, 24)


class _HealthPoller:
    """Asks the doctor in the background: now and then, and sooner once an event casts doubt on its last answer."""

    def __init__(self, state: WatchState, run_checks: Callable[[], Sequence[Health]]) -> None:
        self._state, self._run_checks = state, run_checks
        self._thread = threading.Thread()
        self._last = self._due = 0.0
        self._hosts_seen: set[str] = set()

    def start_if_due(self) -> None:
        if (now := time.monotonic()) >= self._due and not self._thread.is_alive():
            self._last, self._due = now, now + _ROUTINE_CHECK_SECONDS
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def ask_now(self) -> None:
        self._state.health, self._due = None, 0

    def consider(self, event: Event) -> None:
        host, health = event["host"], self._state.health
        has_problem = health is None or any(one.status is not Status.OK and host in one.labels for one in health)
        if has_problem or event["kind"] == HOOK_FAILED:
            # A host's first event is the likeliest to change the verdict: it may never have recorded one before.
            wait = _SOONEST_CHECK_SECONDS if host in self._hosts_seen else 0
            self._due = min(self._due, max(self._last + wait, time.monotonic() + _SETTLING_SECONDS))
        self._hosts_seen.add(host)

    def _run(self) -> None:
        try:
            self._state.health = self._run_checks()
        except Exception:
            self._state.health = [Health("Hooks", (), Status.FAIL, "not checked; run tt doctor")]


def run(state: WatchState, poll: Callable[[], Iterable[Event]], run_checks: Callable[[], Sequence[Health]]) -> None:
    """Until the user quits."""
    # Many terminals that have 256 colours call themselves plain `xterm`.
    console = Console(color_system="256" if Console().color_system == "standard" else "auto")
    theme, poller = Theme(sys.stdout.encoding), _HealthPoller(state, run_checks)
    # Leave by way of the context managers, which give the terminal back.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    drawn = None
    with keyboard() as pressed, Live(console=console, screen=True, auto_refresh=False) as live:
        keys: list[str] = []
        while not any(key in _QUIT for key in keys):
            for key in keys:
                _handle_key(key, state, poller)
            events = list(poll())
            for event in events:
                state.take(event)
                poller.consider(event)
            poller.start_if_due()
            now, size = time.time(), _size()
            state.expire_highlights(now)
            frame = (size, state.health, now // (1 if state.highlights else _IDLE_REDRAW_SECONDS))
            if events or keys or frame != drawn:
                drawn, console.size = frame, size
                live.update(Group(*draw(state, theme, *size, now)), refresh=True)
            keys = [key.lower() for key in pressed(POLL_SECONDS)]


def _handle_key(key: str, state: WatchState, poller: _HealthPoller) -> None:
    if key == "s":
        state.cycle_order()
    elif key == "d":
        poller.ask_now()
    elif key in _ORDERS:
        state.sort_by(_ORDERS[key])
    elif key in _SCROLLS:
        state.scroll_by(_SCROLLS[key])


def _size() -> tuple[int, int]:
    """Asked of the terminal itself, since COLUMNS and LINES do not follow a resize."""
    with suppress(OSError):
        if all(size := os.get_terminal_size(sys.stdout.fileno())):
            return size.columns, size.lines
    return _FALLBACK_SIZE
