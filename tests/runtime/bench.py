"""A project, a data folder and a copy of the runtime, which is started as the hosts start it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tt_hooks.runtime
from tests.lab.variables import WINDOWS
from tt_hooks.activity import journals
from tt_hooks.runtime.project import find_project

PAYLOADS = Path(__file__).parents[1] / "data" / "payloads"
START = "import sys; sys.path.insert(0, sys.argv[1]); from tt_runtime.hook import main; main(*sys.argv[2:])"

LIST_IMPORTS = f"import sys; before = set(sys.modules); {START}; print(); print(*set(sys.modules) - before)"


def write(path, content="text\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def add_worktree(main, folder):
    git_folder = main / ".git" / "worktrees" / folder.name
    write(git_folder / "commondir", "../..\n")
    write(git_folder / "gitdir", f"{folder.as_posix()}/.git\n")
    write(folder / ".git", f"gitdir: {git_folder.as_posix()}\n")
    return folder


def copy_runtime(folder):
    source = Path(tt_hooks.runtime.__file__).parent
    shutil.copytree(source, folder / "tt_runtime", ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def tool(name, event="PostToolUse", **arguments):
    return {"hook_event_name": event, "tool_name": name, "tool_input": arguments}


def summary(event):
    """An event in a few words, such as "read docs/a.md"."""
    return " ".join(event[key] for key in ("kind", "path", "name", "outcome", "source") if key in event)


class Bench:
    def __init__(self, root, runtime):
        self.root, self.runtime = root, runtime
        self.home, self.data, self.config = root / "home", root / "data", root / "config.toml"
        self.project = self.home / "Jiří 日本"
        write(self.project / ".git" / "HEAD")
        write(self.project / "docs" / "a.md")

    def start(self, host="claude-code", program=START, flags=(), env=None):
        variables = {"HOME": str(self.home), "USERPROFILE": str(self.home), **(env or {})}
        if WINDOWS:
            variables["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
        command = [sys.executable, "-I", "-S", *flags, "-c", program, self.runtime, host, self.data, self.config]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=self.root, env=variables, **pipes)

    def encode(self, payload):
        if isinstance(payload, bytes):
            return payload
        return json.dumps({"session_id": "s", "cwd": str(self.project), **payload}, ensure_ascii=False).encode()

    def fire(self, payload, host="claude-code", **options):
        """Runs the hook, which must succeed without a word on stderr, and returns its output."""
        process = self.start(host, **options)
        stdout, stderr = process.communicate(self.encode(payload), timeout=60)
        assert (process.returncode, stderr) == (0, b"")
        return stdout

    def events(self, folder=None):
        return list(journals.read_events(self.data, find_project(str(folder or self.project))))

    def seen(self, folder=None):
        return [summary(event) for event in self.events(folder)]

    def failures(self):
        return [failure.reason for failure in journals.recent_failures(self.data)]

    def stored(self):
        return b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file())


@pytest.fixture(scope="session")
def runtime_copy(tmp_path_factory):
    return copy_runtime(tmp_path_factory.mktemp("runtime"))


@pytest.fixture
def bench(tmp_path, runtime_copy):
    return Bench(tmp_path, runtime_copy)


def event(name, **more):
    return {"hook_event_name": name, **more}


def imports(bench, payload, host="claude-code"):
    return set(bench.fire(payload, host, program=LIST_IMPORTS).decode().splitlines()[-1].split())
