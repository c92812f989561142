"""Notes on a bench, and what the hook delivers of them."""

import json

from tests.learnings.exams import note_text
from tests.runtime.bench import event, tool, write
from tt_hooks.runtime import note_folders

READ = tool("Read", file_path="docs/a.md")
START = event("SessionStart", source="startup")
PROMPT = event("UserPromptSubmit", prompt="why does the stripe webhook fail?")


def save(bench, id, title="Stripe webhooks need the raw body", folder=None, files=("docs/a.md",), **fields):
    return write(
        (folder or bench.project / note_folders.TEAM) / f"{id}.md", note_text(title, files=files, id=id, **fields)
    )


def told(bench, payload, host="claude-code", **options):
    if not (output := bench.fire(payload, host, **options)):
        assert bench.failures() == []
        return ""
    assert output.isascii()
    [(name, context)] = [value.values() for value in json.loads(output).values()]
    assert name == payload["hook_event_name"]
    return context


def ids(*arguments, **options):
    return [line[1:].partition("]")[0] for line in told(*arguments, **options).splitlines() if line.startswith("[")]


def trust(bench, host, folder, verdict=True):
    if host == "codex":
        level = "trusted" if verdict else "untrusted"
        write(bench.home / ".codex/config.toml", f"[projects.{json.dumps(str(folder))}]\ntrust_level = '{level}'\n")
    else:
        write(
            bench.home / ".claude.json",
            json.dumps({"projects": {folder.as_posix(): {"hasTrustDialogAccepted": verdict}}}),
        )
