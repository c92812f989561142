import json
import os
import subprocess
import sys
import time
from contextlib import nullcontext
from unittest.mock import Mock

import psutil
import pytest

from tests.activity.support import ago, eventually, journals_of, read, record
from tests.lab.variables import WINDOWS
from tt_hooks.activity.journals import time_text
from tt_hooks.activity.stats import FileStats
from tt_hooks.activity.watch import screen as watch_screen
from tt_hooks.activity.watch.demo import Demo
from tt_hooks.activity.watch.follower import Follower
from tt_hooks.activity.watch.state import WatchState
from tt_hooks.activity.watch.theme import Theme
from tt_hooks.activity.watch.tree_pane import TreePane
from tt_hooks.activity.watch.view import draw
from tt_hooks.findings import Health, Status


def names_in_order(screen, *names):
    return sorted(names, key=screen.partition("Events")[0].index)


def test_a_read_lights_up_the_tree_and_joins_the_feed(machine, tmux):
    machine.tt("install", "--yes")
    tmux.tt("watch")
    screen = tmux.shows("Codex")
    assert "failures" in screen
    assert "no events" in screen
    assert "unread" not in screen
    record(machine, read("docs/a.md"))
    screen = tmux.shows("a.md ● read")
    assert "codex read     docs/a.md" in screen
    assert "last event just now" in screen
    tmux("send-keys", "q")
    assert tmux.shows("restored").split() == ["status", "0", "restored"]


def test_keys_sort_and_a_resize_is_followed(machine, tmux):
    record(machine, *[read("hot.py")] * 9, read("cold.py"), at=ago(hours=2))
    record(machine, read("new.py"), read("new.py"), at=ago(hours=1))
    tmux.tt("watch", width=80)
    names = ("cold.py", "hot.py", "new.py")
    assert names_in_order(tmux.shows("by name"), *names) == ["cold.py", "hot.py", "new.py"]
    tmux("send-keys", "s")
    assert names_in_order(tmux.shows("by recent"), *names)[0] == "new.py"
    tmux("send-keys", "s")
    assert names_in_order(tmux.shows("by heat"), *names) == ["hot.py", "new.py", "cold.py"]
    record(machine, *(read(f"{number:02}.py") for number in range(30)), at=ago(days=1))
    tmux.shows(" more")
    tmux("send-keys", *["Down"] * 40)
    assert "hot.py" not in tmux.shows("a.md").partition("Events")[0]
    tmux("resize-window", "-x", 40, "-y", 16)
    lines = tmux.shows("reads edits heat\n").splitlines()
    assert ("tt watch" in lines[0], lines[15].startswith("q quit")) == (True, True)
    tmux("send-keys", "C-c")
    assert "status 0" in tmux.shows("restored")


def test_nothing_is_drawn_while_nothing_happens(monkeypatch):
    key_presses = iter([[]] * 20 + [["s"]] + [[]] * 20 + [["q"]])
    keyboard = nullcontext(lambda seconds: next(key_presses))
    spy = Mock(wraps=draw)
    monkeypatch.setattr(watch_screen, "keyboard", lambda: keyboard)
    monkeypatch.setattr(watch_screen, "draw", spy)
    monkeypatch.setattr("time.time", lambda: 1_800_000_000)
    monkeypatch.setattr("signal.signal", Mock())
    watch_screen.run(WatchState("p", {}), list, lambda: None)
    assert spy.call_count == 2


def test_the_terminal_is_given_back_after_a_signal(machine, tmux):
    record(machine, read("docs/a.md"), at=ago(days=1))
    tmux.tt("watch")
    tmux.shows("Codex")
    [watcher] = psutil.Process(int(tmux("display", "-p", "#{pane_pid}"))).children()
    watcher.terminate()
    tmux.shows("restored")


def test_the_demo_says_so_needs_no_data_and_has_an_ascii_form(machine, tmux):
    before = machine.snapshot()
    tmux.tt("watch", "--demo", "--ascii", width=40)
    screen = tmux.shows("* read")
    assert "DEMO" in screen
    assert screen.isascii()
    assert "\\" not in screen
    assert machine.snapshot() == before


@pytest.mark.parametrize("as_json", [False, True])
def test_a_pipe_gets_plain_lines(machine, as_json):
    record(machine, read("before.md"))
    with machine.start(*machine.tt_argv, "watch", *["--json"] * as_json, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            lines = [watcher.stdout.readline()]
            record(machine, read("after.md"), session="new")
            lines.append(watcher.stdout.readline())
        finally:
            watcher.kill()
    assert [json.loads(line)["path"] if as_json else line.split()[-1] for line in lines] == ["before.md", "after.md"]
    assert "\x1b" not in "".join(lines)


def test_the_follower_misses_nothing_and_repeats_nothing(machine):
    for session in range(50):
        os.utime(record(machine, read("old"), session=str(session)), (session + 1, session + 1))
    follower = Follower(journals_of(machine))
    assert follower.poll() == []
    record(machine, read("imported"), host="imported-codex")
    record(machine, read("warm"), session="49")
    assert [event["path"] for event in follower.poll()] == ["warm"]
    record(machine, read("resumed"), session="0")
    assert [event["path"] for event in eventually(follower.poll)] == ["resumed"]
    assert follower.poll() == []


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1250"])
def test_any_size_is_filled_exactly_whatever_the_names(encoding):
    crowded = Demo().initial_state()
    crowded.health = [Health("Host", ("codex",), Status.FAIL, "1 failure")]
    for path in ("日本語/" * 30 + "資料.md", "\x1b[2J[bold]\n.md", "a/" * 3000, "src/shop"):
        crowded.take({"time": time_text(ago()), "host": "cli", "kind": "read", "path": path, "off": ["prompt"]})
    for board in (crowded, WatchState("empty", {})):
        for width, height in ((1, 1), (12, 4), (40, 10), (40, 50), (95, 24), (96, 6), (250, 70)):
            lines = draw(board, Theme(encoding), width, height, time.time())
            assert [line.cell_len for line in lines] == [width] * height
            assert all(line.plain.encode(encoding).decode(encoding).isprintable() for line in lines)


def test_the_doctor_does_not_pay_for_the_readers(machine):
    imports = machine.run(sys.executable, "-X", "importtime", "-m", "tt_hooks", "doctor").stderr.split()
    assert "tt_hooks.activity.journals" in imports
    assert {"rich", "sqlite3"}.isdisjoint(imports)


def test_scrolling_moves_through_the_names_in_order_and_stops_at_the_end():
    board = WatchState("p", {name: FileStats(name, last_used=time) for time, name in enumerate("bdfeca", 1)})

    def after(step, height=4):
        board.scroll_by(step)
        return "".join(line.plain[0] for line in TreePane(board, Theme("ascii"), 40, 0).lines(height))

    assert [after(step) for step in (-1, 1, 1, 1, 1, 1, -1)] == ["ace~", "abc~", "bcd~", "cde~", "def~", "def~", "cde~"]
    assert after(1, height=6) == "abcdef"


@pytest.mark.parametrize("health", [None, [Health("Host", ("codex",), Status.WARN, "never recorded")]])
def test_a_first_event_brings_the_doctor_back_at_once_and_later_ones_do_not(monkeypatch, health):
    monkeypatch.setattr(watch_screen, "_SETTLING_SECONDS", 0)
    asked = []
    checkups = watch_screen._HealthPoller(WatchState("p", {}), lambda: asked.append(1) or health)
    for _ in range(4):
        checkups.start_if_due()
        checkups._thread.join()
        checkups.consider({"host": "codex"})
    assert len(asked) == 2


@pytest.mark.skipif(WINDOWS, reason="only a write shows that the reader has gone")
def test_it_ends_when_its_reader_does(machine):
    record(machine, read("a.md"))
    with machine.start(*machine.tt_argv, "watch", stdout=subprocess.PIPE) as watcher:
        try:
            watcher.stdout.readline()
            watcher.stdout.close()
            assert watcher.wait(30) == 141
        finally:
            watcher.kill()
