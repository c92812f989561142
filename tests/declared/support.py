"""Projects with declared hooks, and hooks that leave a record of how they were started."""

import json
import os
import shutil
from pathlib import Path

import pytest
import tomlkit

from tests.lab import CHECKOUT
from tt_hooks.documents import parse_toml
from tt_hooks.manifests.project_file import project_file

CODEX_FILE, CLAUDE_FILE = "project/.codex/hooks.json", "project/.claude/settings.json"
GUARD = {"name": "guard", "event": "PreToolUse", "tools": ["shell"], "script": "hooks/guard.py"}
REASON = "Nein, žádné mazání 日本"

# Each records its arguments and input in ~/fired, and denies an input that says "forbidden".
SCRIPTS = {
    "guard.py": f"""\
import json, os, sys
text = sys.stdin.read()
with open(os.path.expanduser("~/fired"), "a") as log:
    print(json.dumps({{"args": sys.argv[1:], "input": text, "script": __file__}}), file=log)
if __name__ == "__main__" and "forbidden" in text:
    print("{REASON}", file=sys.stderr)
    sys.exit(2)
""",
    "guard.js": f"""\
const fs = require("fs"), input = fs.readFileSync(0, "utf8");
const record = {{ args: process.argv.slice(2), input, script: __filename }};
fs.appendFileSync(require("os").homedir() + "/fired", JSON.stringify(record) + "\\n");
if (require.main === module && input.includes("forbidden")) {{ console.error("{REASON}"); process.exit(2); }}
""",
    "guard.sh": 'words=("$@")\nexec python3 "${0%/*}/guard.py" "${words[@]}"\n',
    "guard": '#!/bin/sh\nexec python3 "${0%/*}/guard.py" "$@"\n',
}

START = '[[hook]]\nname = "guard"\nevent = "PreToolUse"\n'


def declare(machine, *hooks, file="project/tt.toml", **tables):
    for name, text in SCRIPTS.items():
        machine.write(f"{file.rpartition('/')[0]}/hooks/{name}", text, 0o644 if "." in name else 0o755)
    machine.write(file, tomlkit.dumps({**tables, "hook": list(hooks)}))


def install_declared(machine, *hooks, flags=()):
    declare(machine, *hooks)
    return succeeds(machine.tt("install", "--project", "--yes", *flags))


_GENERATED = shutil.ignore_patterns(".claude", ".codex", "__pycache__")


def copy_example(machine):
    shutil.copytree(CHECKOUT / "examples" / "team-hooks", machine.project, ignore=_GENERATED, dirs_exist_ok=True)


def succeeds(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def review(machine, host, folder=None):
    machine.trust_project(host, folder)
    if host == "codex":
        machine.trust_codex_hooks(folder)


def fired(machine):
    """The records since the last call."""
    log = machine.path("home/fired")
    records = [json.loads(line) for line in log.read_bytes().splitlines()] if log.exists() else []
    log.unlink(missing_ok=True)
    return records


def groups(machine, file, event="PreToolUse"):
    return json.loads(machine.path(file).read_bytes())["hooks"].get(event, [])


def findings_of_note(findings):
    noted = [found for found in findings if found["status"] not in ("ok", "info") and found["id"] not in _UNRELATED]
    return [found for found in noted if (found["id"], found["status"], found["host"]) != _CODEX_KEEPS_NO_RECORD]


_UNRELATED = ("tt-not-installed", "host-version", "last-fired", "session-live")
_CODEX_KEEPS_NO_RECORD = ("failed-recently", "skip", "codex")


def link(machine, name, target):
    path = machine.path(f"project/{name}")
    path.parent.mkdir(exist_ok=True)
    try:
        path.symlink_to(os.path.normpath(target), (path.parent / target).is_dir())
    except OSError:
        pytest.skip("this user cannot make links")
    if not path.is_symlink():
        pytest.skip("this system has no links")


def read(text, folder="project"):
    return project_file(parse_toml(Path(folder, "tt.toml"), text.encode()))
