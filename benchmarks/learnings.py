"""Times the installed hooks and the status line in a repository with many notes, and in one with none.

    python benchmarks/learnings.py [--rounds N] [--notes N]

Exits with 1 if a target is missed. Needs git and bash.
"""

import argparse
import itertools
import json
import platform
import random
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from hook import CLAUDE, CODEX, hook_calls
from timing import Call, User, medians, scratch_user

from tt_hooks.activity.journals import read_events, recent_failures
from tt_hooks.runtime import note_folders
from tt_hooks.runtime.project import find_project

PROMPT, STATUS, PULL = "Prompt", "Status line", "First prompt after a pull"
GIVING = ", giving a note"
MOST_TIMES_THE_FLOOR = {
    **dict.fromkeys((CLAUDE, CLAUDE + GIVING, CODEX, CODEX + GIVING, STATUS), 2.0),
    **dict.fromkeys((PROMPT, PROMPT + GIVING), 4.0),
}

_EXAM = Path(__file__).resolve().parents[1] / "tests" / "data" / "exams" / "billing.json"
_QUESTION = "move express.json to the top of app.ts so that the stripe webhook route gets it too"
_SESSIONS = itertools.count()
_PULL_ROUNDS = 5


class InNewSession(Call):
    """Nothing has been given yet, so each run delivers."""

    def run(self, clock: Callable[[], float] = time.perf_counter) -> float:
        payload = json.loads(self.stdin) | {"session_id": f"new-{next(_SESSIONS)}"}
        return Call(self.user, self.argv, json.dumps(payload).encode(), self.variables).run(clock)


class AfterPull(Call):
    def run(self, clock: Callable[[], float] = time.perf_counter) -> float:
        (self.user.project / note_folders.TEAM / "pulled.md").write_text(f"---\ntitle: Pulled {next(_SESSIONS)}\n---\n")
        return super().run(clock)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--notes", type=int, default=1000)
    options = parser.parse_args()

    with ExitStack() as cleanup:
        bare, rich = (cleanup.enter_context(scratch_user()) for _ in range(2))
        _add_notes(rich, options.notes)
        with_none, with_notes = _calls(bare), _calls(rich)
        for case in (CLAUDE, CODEX, PROMPT):
            with_notes[case + GIVING] = InNewSession(**vars(with_notes[case]))
        floor = Call(bare, [with_none[CLAUDE].argv[0], "-I", "-S", "-c", "pass"])
        calls = {"floor": floor, **with_notes, **{f"bare {case}": call for case, call in with_none.items()}}
        seconds = medians(calls, options.rounds)
        seconds |= medians({PULL: AfterPull(**vars(with_notes[PROMPT]))}, _PULL_ROUNDS)
        _require_deliveries(rich, options.rounds)
    return _report(seconds, options.notes, options.rounds)


def _calls(user: User) -> dict[str, Call]:
    """Notes are let through by each host's own trust, which costs a hook more than `tt init` does."""
    (user.home / ".claude.json").write_text(
        json.dumps({"projects": {str(user.project): {"hasTrustDialogAccepted": True}}})
    )
    (user.home / ".codex/config.toml").write_text(f'[projects."{user.project}"]\ntrust_level = "trusted"\n')
    user.tt("install", "--yes", "--trust", "--statusline").run()
    calls = hook_calls(user, user.home / ".claude/skills/tt/hooks/hooks.json", user.home / ".codex/hooks.json", {})
    session = {key: json.loads(calls[CLAUDE].stdin)[key] for key in ("session_id", "cwd")}
    prompt = session | {"hook_event_name": "UserPromptSubmit", "prompt": _QUESTION}
    status_line = json.loads((user.home / ".claude/settings.json").read_bytes())["statusLine"]["command"]
    return calls | {
        PROMPT: replace(calls[CODEX], stdin=json.dumps(prompt).encode()),
        STATUS: Call(user, ["/bin/sh", "-c", status_line], json.dumps(session).encode()),
    }


def _add_notes(user: User, count: int) -> None:
    """The exam's notes, then others that mix its words with made-up ones. The first concerns docs/a.md."""
    notes, chance = json.loads(_EXAM.read_bytes())["learnings"], random.Random(0)
    vocabulary = " ".join(note["body"] for note in notes).split()
    vocabulary += ("".join(chance.choices("aeioubcdfgklmnprst", k=7)) for _ in range(2 * len(vocabulary)))
    notes[0]["files"].append("docs/a.md")
    while len(notes) < count:
        title, body = (" ".join(chance.choices(vocabulary, k=length)) for length in (6, 45))
        notes.append({"title": title, "body": body, "files": [f"src/area{len(notes) % 50}/part{len(notes)}.ts"]})
    shelf = user.project / note_folders.TEAM
    shelf.mkdir(parents=True)
    for number, note in enumerate(notes[:count]):
        head = f"title: {json.dumps(note['title'])}\nid: l-{number:08x}\ntouches: {json.dumps(note['files'])}"
        (shelf / f"2026-01-01-note-{number}.md").write_text(
            f"---\n{head}\ncost: {{tokens: 9000}}\n---\n{note['body']}\n"
        )


def _require_deliveries(user: User, rounds: int) -> None:
    """A guarded hook that does nothing exits with 0 too, and would look fast."""
    events = read_events(user.data, find_project(str(user.project)))
    served = {event["session"] for event in events if event["kind"] == "learning"}
    if len(served) < 3 * rounds or recent_failures(user.data):
        sys.exit("tt's hooks did not deliver in every session.")


def _report(seconds: dict[str, float], notes: int, rounds: int) -> int:
    floor = seconds["floor"]
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, medians of {rounds} rounds")
    print(f"Floor (python -I -S -c pass): {floor * 1000:.1f} ms\n")
    print(f"| Case | With {notes:,} notes | Times the floor | With none | Target |\n|---|--:|--:|--:|---|")
    missed = False
    for case, limit in MOST_TIMES_THE_FLOOR.items():
        ratio, bare = seconds[case] / floor, seconds.get(f"bare {case}")
        missed |= ratio > limit
        cells = (case, f"{seconds[case] * 1000:.1f} ms", f"{ratio:.2f}", f"{bare / floor:.2f}" if bare else "")
        print(f"| {' | '.join(cells)} | {limit:g}, {'missed' if ratio > limit else 'met'} |")
    print(f"\n{PULL}, which indexes the notes again: {seconds[PULL] * 1000:.0f} ms")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
