"""Shorthand for laying out hook files and reading findings."""

import json
import os
import sys
import tempfile
from contextlib import suppress

import pytest

from tests.lab import NEWEST
from tt_hooks.documents import read_toml

CODEX_HOOKS = "home/.codex/hooks.json"
CODEX_CONFIG = "home/.codex/config.toml"
CLAUDE_SETTINGS = "home/.claude/settings.json"
CLAUDE_PLUGIN_HOOKS = "home/.claude/skills/tt/hooks/hooks.json"


def _makes_symlinks():
    """Windows wants a privilege for that, and Wine reports success and makes nothing."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        os.symlink("target", link := os.path.join(folder, "link"))
        return os.path.islink(link)
    return False


needs_symlinks = pytest.mark.skipif(not _makes_symlinks(), reason="needs symlinks")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell, modes or symlinks")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def handler(command, **fields):
    return {"type": "command", "command": command, **fields}


def group(*handlers, **fields):
    return {**fields, "hooks": [handler(entry) if isinstance(entry, str) else entry for entry in handlers]}


def install(machine, *flags, **options):
    done = machine.tt("install", "--yes", *flags, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def uninstall(machine, *flags, **options):
    done = machine.tt("uninstall", "--yes", *flags, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def load(machine, name):
    path = machine.path(name)
    return read_toml(path).data if name.endswith(".toml") else json.loads(path.read_bytes())


def edit_json(machine, name, change):
    data = load(machine, name)
    change(data)
    machine.write(name, data)


def write_config(machine, text):
    """tt's own config, which TT_HOME puts in one place on every OS."""
    machine.env["TT_HOME"] = str(machine.data)
    machine.write("data/config.toml", text)


def users_files(machine):
    """A snapshot without tt's data folder and the folders that lead to it."""
    top = machine.data.relative_to(machine.home).parts[0]
    return {name: state for name, state in machine.snapshot().items() if name.split("/")[0] != top}


def statuses(findings, id, host=None):
    return [found["status"] for found in findings if found["id"] == id and host in (None, found["host"])]


def problems(findings):
    """The ids of warnings and failures, less those that only say that tt is new or absent."""
    ids = {found["id"] for found in findings if found["status"] in ("warn", "fail", "error")}
    return ids - {"tt-not-installed", "last-fired"}


def trust_everything(machine):
    """What "Trust all" does in Codex, for the user's hooks.json, without the binary."""
    from packaging.version import Version

    from tt_hooks.environment import Environment
    from tt_hooks.hosts.codex.trust import CodexTrust, state_key

    store = CodexTrust(Environment.current(), machine.home / ".codex", None, Version(NEWEST["codex"]))
    with machine.path(CODEX_CONFIG).open("a", encoding="utf-8") as config:
        for event, groups in load(machine, CODEX_HOOKS)["hooks"].items():
            for number, entry in enumerate(groups):
                for index, definition in enumerate(entry["hooks"]):
                    key = state_key(os.fspath(machine.path(CODEX_HOOKS)), (event, number, index))
                    digest = store.record(event, entry.get("matcher"), definition)["trusted_hash"]
                    config.write(f'\n[hooks.state.{json.dumps(key)}]\ntrusted_hash = "{digest}"\n')
