"""Histories made to order, and a real terminal to look at."""

import json
import time
from datetime import datetime, timedelta, timezone

from tt_hooks.activity.journals import time_text
from tt_hooks.runtime.project import find_project

AWKWARD = """it's "a" $HOME `id` #(id) %PATH% & ; é"""


def ago(**span):
    return datetime.now(timezone.utc) - timedelta(**span)


def read(path, **fields):
    return {"kind": "read", "path": path, **fields}


def journals_of(machine):
    return machine.data / "journal" / find_project(str(machine.project)).key


def record(machine, *events, host="codex", session="s", at=None, off=None):
    """Appends to a session's journal, as a hook would have at that time."""
    common = {"v": 1, "time": time_text(at or ago()), "host": host, "session": session, **({"off": off} if off else {})}
    path = journals_of(machine) / f"{host}-{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.writelines(f"{json.dumps(common | event)}\n".encode() for event in events)
    return path


def answer(machine, command, *arguments, **options):
    done = machine.tt(command, "--json", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def by(key, entries):
    return {entry[key]: entry for entry in entries}


def eventually(probe, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := probe()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return result


class Tmux:
    """A tmux server of the scratch user's own, with one session."""

    def __init__(self, machine):
        self.machine = machine

    def __call__(self, *arguments):
        done = self.machine.run("tmux", "-u", "-f", "/dev/null", "-S", self.machine.root / "tmux", *arguments)
        return done.stdout

    def open(self, script, *arguments, width=110, height=30):
        self("new-session", "-d", "-x", width, "-y", height, "sh", "-c", f"{script}; sleep 600", "sh", *arguments)

    def close(self):
        self("kill-server")

    def tt(self, *arguments, **size):
        """Afterwards it prints its status, and whether the terminal is as it was."""
        script = 'trap : INT; was=$(stty -g); "$@"; echo "status $?"; [ "$was" = "$(stty -g)" ] && echo restored'
        self.open(script, *self.machine.tt_argv, *arguments, **size)

    def shows(self, text, *options):
        """The screen, once the text is on it."""
        screen = eventually(lambda: text in (seen := self("capture-pane", "-p", *options)) and seen)
        assert screen, self("capture-pane", "-p", *options)
        return screen
