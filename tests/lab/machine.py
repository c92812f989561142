"""A scratch home with one git project, and the ways in which a test acts as its user."""

import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from tests.lab import isolation, releases, tools
from tests.lab.variables import WINDOWS, scratch_variables

CHECKOUT = Path(__file__).resolve().parents[2]
AWKWARD_USER = "Jiří O'B & co (x86)"

_TIMEOUT = 120
# Under Wine, PowerShell without a console runs nothing and reports success.
PROCESS_OPTIONS = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
_DATA_FOLDER = {"win32": ".tt-hooks", "darwin": "Library/Application Support/tt-hooks"}.get(
    sys.platform, ".local/share/tt-hooks"
)
_CONFIG_FOLDER = _DATA_FOLDER if sys.platform in ("win32", "darwin") else ".config/tt-hooks"
_HOME_VARIABLES = (
    "CODEX_HOME",
    "CLAUDE_CONFIG_DIR",
    "COPILOT_HOME",
    "COPILOT_CACHE_HOME",
    "GEMINI_CLI_HOME",
    "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
    "TT_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
)
_SCRATCH_FOLDERS = (releases.SCRATCH, Path(tempfile.gettempdir()).resolve())
_VERSION_LINES = {"codex": "codex-cli {}", "claude": "{} (Claude Code)", "copilot": "GitHub Copilot CLI {}."}


@dataclass
class Turn:
    process: subprocess.CompletedProcess
    requests: list
    outputs: list
    """What the model was told about each tool call."""

    def model_saw(self, text):
        return json.dumps(text)[1:-1] in json.dumps(self.requests)


class Machine:
    """Names such as home/.codex/hooks.json start with home, project, data, config or etc. The project has docs/a.md."""

    tt_argv = (sys.executable, "-m", "tt_hooks")

    def __init__(self, root, user, path, versions):
        self.root = root
        self.versions = versions
        self.home = root / user
        self.project = self.home / "project"
        self.data = self.home / _DATA_FOLDER
        self.config = self.home / _CONFIG_FOLDER
        self.bin = root / "bin"
        self.env = scratch_variables(self.home, root / "t", [self.bin, *path])
        for folder in (self.bin, root / "t", self.home / ".codex", self.home / ".claude"):
            folder.mkdir(parents=True)
        self.write("home/.gitconfig", "[user]\nname = User\nemail = user@example.invalid\n[maintenance]\nauto = no\n")
        self.write("project/docs/a.md", "hello a\n")
        self.write("project/.git/HEAD", "ref: refs/heads/main\n")
        if self._find("git"):
            self.git("init", "-q")
            self.commit("Start")

    def path(self, name):
        """A name under etc is managed policy: only this machine's commands see it, and it skips where they cannot."""
        top, _, rest = name.partition("/")
        if top == "etc" and not isolation.can_lay_policy():
            pytest.skip("managed policy needs a private mount namespace")
        tops = {"home": self.home, "project": self.project, "data": self.data, "config": self.config}
        return (tops | {"etc": self.root / "etc"})[top] / rest

    def write(self, name, content, mode=0o644):
        """Writes bytes or text as they are, and anything else as JSON."""
        if not isinstance(content, bytes | str):
            content = json.dumps(content, indent=2) + "\n"
        target = self.path(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        target.chmod(mode)
        return target

    def snapshot(self):
        """Everything under the home by relative name: a link's target, a folder's mode, a file's mode and bytes."""
        return {entry.relative_to(self.home).as_posix(): _state(entry) for entry in sorted(self.home.rglob("*"))}

    def fake_host(self, name, version):
        """Puts a program on PATH that only tells its version."""
        line = _VERSION_LINES[name].format(version)
        program = self.bin / (f"{name}.cmd" if WINDOWS else name)
        program.write_text(f"@echo {line}\n" if WINDOWS else f"#!/bin/sh\necho '{line}'\n")
        program.chmod(0o755)
        return program

    def hide_powershell(self):
        """Leaves Codex with cmd, as on a Windows that has no PowerShell."""
        if not WINDOWS or Path(self.env["SYSTEMROOT"], "System32", "WindowsPowerShell").exists():
            pytest.skip("only Wine can be without PowerShell")
        self.hide("pwsh.exe")

    def hide(self, *files):
        """Takes the folders that hold these off PATH."""
        folders = self.env["PATH"].split(os.pathsep)
        kept = (folder for folder in folders if not any(Path(folder, file).exists() for file in files))
        self.env["PATH"] = os.pathsep.join(kept)

    def start(self, *argv, cwd=None, env=None, **options):
        """A Popen in the project. In `env`, None unsets a variable."""
        variables = {name: str(value) for name, value in {**self.env, **(env or {})}.items() if value is not None}
        self.assert_scratch_home(variables, cwd)
        policy = isolation.with_policy(self.root / "etc") if (self.root / "etc").exists() else []
        program = shutil.which(argv[0], path=variables.get("PATH", "")) or argv[0]
        command = [*policy, *map(str, (program, *argv[1:]))]
        return subprocess.Popen(command, cwd=cwd or self.project, env=variables, **PROCESS_OPTIONS, **options)

    def assert_scratch_home(self, variables, cwd=None):
        home = Path(os.path.normpath(variables.get("USERPROFILE" if WINDOWS else "HOME", "")))
        assert home.is_relative_to(self.root), "a command must keep a scratch home"
        assert not WINDOWS or variables.get("CODEX_HOME"), "only CODEX_HOME gives Codex a scratch home on Windows"
        for name in _HOME_VARIABLES:
            folder = Path(os.path.normpath(Path(cwd or self.project, variables.get(name, home))))
            assert any(map(folder.is_relative_to, _SCRATCH_FOLDERS)), f"{name} must stay in a scratch home"

    def run(self, *argv, cwd=None, env=None, stdin="", timeout=_TIMEOUT):
        """A CompletedProcess whose output is text."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.start(*argv, cwd=cwd, env=env, **pipes) as process:
            try:
                streams = process.communicate(stdin if isinstance(stdin, bytes) else stdin.encode(), timeout)
            except BaseException:
                _end_family(process)
                raise
        stdout, stderr = (stream.decode(errors="replace").replace("\r\n", "\n") for stream in streams)
        return subprocess.CompletedProcess(argv, process.returncode, stdout, stderr)

    def sh(self, script, **options):
        return self._run_tool("sh", "-ec", script, **options)

    def git(self, *args, **options):
        return self._run_tool("git", *args, **options)

    def commit(self, message):
        self.git("add", "-A")
        self.git("commit", "-qm", message)

    def require(self, *programs):
        tools.require(*programs, path=self.env["PATH"])

    def tt(self, *args, **options):
        return self.run(*self.tt_argv, *args, **options)

    def doctor(self, *args, **options):
        done = self.tt("doctor", "--json", *args, **options)
        assert done.returncode in (0, 1), done.stderr
        assert done.stdout, done.stderr
        return json.loads(done.stdout)["findings"]

    def events(self, *args, **options):
        done = self.tt("events", "--json", *args, **options)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def turn(self, host, steps=(), **options):
        """One turn of "codex", "claude" or "copilot". The steps are those of tt_hooks.hosts.fake_model."""
        players = {"codex": self.codex, "claude": self.claude, "claude-code": self.claude, "copilot": self.copilot}
        return players[host](steps, **options)

    def codex(self, steps=(), *, subagent=(), prompt="hello", flags=(), cwd=None, env=None, **options):
        from tt_hooks.hosts.codex.fake_model import CREDENTIALS, CodexModel, provider_flags

        model = CodexModel(steps, cwd or self.project, subagent)
        # Windows has no sandbox until an administrator sets one up.
        sandbox = [] if "-s" in flags else ["-s", "danger-full-access" if WINDOWS else "workspace-write"]
        # A sandbox that may write to /tmp makes and removes mount points there, which parallel turns would share.
        settings = ["-c", "analytics.enabled=false", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"]
        with model.serving() as url:
            command = ["codex", "exec", *provider_flags(url), *settings, *sandbox, *flags, prompt]
            process = self.run(*command, cwd=cwd, env={**CREDENTIALS, **(env or {})}, **options)
        return Turn(process, model.requests, model.outputs)

    def claude(self, steps=(), *, subagent=(), prompt="hello", flags=(), cwd=None, env=None, **options):
        from tt_hooks.hosts.claude.fake_model import ClaudeModel, provider_variables

        model = ClaudeModel(steps, cwd or self.project, subagent)
        tools = ["--allowedTools", "Read,Bash,PowerShell,Edit,Write,NotebookEdit,Grep,Glob,Agent,Skill"]
        command = ["claude", "-p", prompt, "--permission-mode", "acceptEdits", "--max-turns", "20", *tools, *flags]
        with model.serving() as url:
            process = self.run(*command, cwd=cwd, env={**provider_variables(url), **(env or {})}, **options)
        return Turn(process, model.requests, model.outputs)

    def copilot(self, steps=(), *, subagent=(), prompt="hello", flags=(), cwd=None, env=None, **options):
        from tt_hooks.hosts.copilot.fake_model import CopilotModel, provider_variables

        model = CopilotModel(steps, cwd or self.project, subagent)
        command = ["copilot", "--allow-all-tools", *flags, "-p", prompt]
        with model.serving() as url:
            process = self.run(*command, cwd=cwd, env={**provider_variables(url), **(env or {})}, **options)
        return Turn(process, model.requests, model.outputs)

    def codex_call(self, method, params, **options):
        """The result of one request to Codex's app server; None if it gives none."""
        messages = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "lab", "version": "0"}}},
            {"method": "initialized"},
            {"id": 2, "method": method, "params": params},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with self.start("codex", "app-server", encoding="utf-8", **pipes, **options) as server:
            watchdog = threading.Timer(_TIMEOUT, server.kill)
            watchdog.start()
            try:
                # The reply is lost if stdin closes before it arrives.
                print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
                replies = map(json.loads, server.stdout)
                return next((r.get("result") for r in replies if r.get("id") == 2 and "method" not in r), None)
            finally:
                watchdog.cancel()
                _end_family(server)

    def claude_call(self, subtype, flags=(), **options):
        """The response to one control request. Claude Code runs its SessionStart and SessionEnd hooks for it."""
        request = {"type": "control_request", "request_id": "1", "request": {"subtype": subtype}}
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        command = ["claude", "-p", *streams, "--no-session-persistence", *flags]
        done = self.run(*command, stdin=json.dumps(request) + "\n", **options)
        messages = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
        reply = next((message["response"] for message in messages if message["type"] == "control_response"), {})
        assert "response" in reply, reply or done.stderr
        return reply["response"]

    def codex_hooks(self, cwd=None, env=None):
        """Codex's own list of hooks, each with key, currentHash and trustStatus."""
        result = self.codex_call("hooks/list", {"cwds": [str(cwd or self.project)]}, env=env)
        return result["data"][0]["hooks"] if result else []

    def claude_hooks(self, **options):
        """Claude Code's own list, each with event, matcher, source and commandText. Only the newest has one."""
        return self.claude_call("get_hooks_listing", **options)["hooks"]

    def trust_codex_hooks(self, cwd=None, env=None):
        """What "Trust all and continue" does in Codex."""
        hooks = [hook for hook in self.codex_hooks(cwd, env) if not hook["isManaged"]]
        if state := {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}:
            edit = {"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": state}
            self.codex_call("config/batchWrite", {"edits": [edit]}, env=env)

    def trust_project(self, host, folder=None):
        """What accepting the host's question about a folder does."""
        name = str(folder or self.project)
        if host == "codex":
            config = Path(self.env.get("CODEX_HOME", self.home / ".codex"), "config.toml")
            with config.open("a", encoding="utf-8") as out:
                out.write(f'\n[projects.{json.dumps(name, ensure_ascii=False)}]\ntrust_level = "trusted"\n')
            return
        if host == "copilot":
            self.write("home/.copilot/config.json", {"trustedFolders": [name]})
            return
        file = Path(self.env.get("CLAUDE_CONFIG_DIR", self.home), ".claude.json")
        state = json.loads(file.read_bytes()) if file.exists() else {}
        state.setdefault("projects", {}).setdefault(Path(name).as_posix(), {})["hasTrustDialogAccepted"] = True
        file.write_text(json.dumps(state), encoding="utf-8")

    def _find(self, program):
        return shutil.which(program, path=self.env["PATH"])

    def _run_tool(self, program, *args, **options):
        self.require(program)
        done = self.run(program, *args, **options)
        assert done.returncode == 0, done.stderr
        return done


def _state(entry):
    if entry.is_symlink():
        return os.readlink(entry)
    mode = stat.filemode(entry.stat().st_mode)
    return (mode, entry.read_bytes()) if entry.is_file() else mode


def _end_family(process):
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()
