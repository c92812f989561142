"""One user's first day with tt, which gives every kind of stored file and every JSON output. Command line only."""

import json
import re
import sys
from pathlib import Path

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the recording has Linux's paths and commands")

HOSTS = {"codex": "0.177.3", "claude": "2.1.358"}

# What the user had before tt.
OWN_FILES = {
    "home/.codex/config.toml": '# Mine\nmodel = "o"\n',
    "home/.codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./gone.sh"}]}]}}\n',
    "home/.claude/settings.json": '{\n\t"statusLine": {"type": "command", "command": "echo mine"}\n}\n',
    "config/config.toml": (
        'format = 1\n\n[capture]\nsearch = false\n\n[doctor]\nignore = ["console"]\n\n[learnings]\nnudge = false\n\n'
        '[[hook]]\nname = "greet"\nevent = "SessionStart"\nrun = ["echo", "hello"]\n'
    ),
    "project/tt.toml": (
        '[plugin]\nname = "team"\nversion = "1.0.0"\ndescription = "Guards."\nauthor = "Team"\n\n'
        '[[hook]]\nname = "guard"\nevent = "PreToolUse"\ntools = ["shell"]\nscript = "guard.py"\ntimeout = "10s"\n'
        'if_missing = "block"\n'
    ),
    "project/guard.py": "import sys\n",
    "project/AGENTS.md": "# Rules\n",
    "project/docs/unread.md": "Nobody reads this.\n",
    "project/.trigger-tree/history.jsonl": (
        '{"t": "read", "ts": "2025-01-02T03:04:05Z", "session": "old", "tool": "Read", "path": "docs/a.md"}\n'
    ),
}
_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_TYPES[type(None)] = "null"


def recorded(name):
    return json.loads((Path(__file__).parent / "a1dd02b" / f"{name}.json").read_bytes())


def prepare(machine):
    for name, version in HOSTS.items():
        machine.fake_host(name, version)
    for name, text in OWN_FILES.items():
        machine.write(name, text)
    machine.commit("Add the team's files")


def fire(machine, host, event, session="one", **fields):
    """Runs tt's hook by the command that stands in the host's file, and returns what it printed."""
    file = "home/.codex/hooks.json" if host == "codex" else "home/.claude/skills/tt/hooks/hooks.json"
    groups = json.loads(machine.path(file).read_text())["hooks"][event]
    [hook] = [hook for group in groups for hook in group["hooks"] if "tt_hook.py" in json.dumps(hook)]
    command = [hook["command"], *hook["args"]] if "args" in hook else ["sh", "-c", hook["command"]]
    payload = {"hook_event_name": event, "session_id": f"{host}-{session}", "cwd": str(machine.project), **fields}
    done = machine.run(*command, stdin=json.dumps(payload))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def first_day(machine):
    """Sets everything up and works a little. Returns each command's JSON."""
    outputs = {}

    def tt(line, stdin=""):
        outputs[line] = run(machine, line, stdin)

    for line in ("install --dry-run", "install --yes --trust --statusline", "install --project --yes", "init --yes"):
        tt(line)
    tt("note --title Cents --touches docs/a.md --touches gone.md --tokens 900", "Money is integer cents.")
    tt("note --title Tabs --personal --standing", "I like tabs.")
    for host in HOSTS:
        fire(machine, host, "SessionStart", source="startup")
        fire(machine, host, "UserPromptSubmit", prompt="hello")
        fire(machine, host, "PostToolUse", tool_name="Bash", tool_input={"command": "cat docs/a.md"})
        fire(machine, host, "Stop")
    fire(machine, "claude", "PostToolUse", tool_name="Skill", tool_input={"skill": "review"})
    fire(machine, "claude", "PostToolUse", tool_name="Write", tool_input={"file_path": "guard.py"})
    fire(machine, "claude", "SubagentStart", agent_id="a", agent_type="Explore")
    fire(machine, "claude", "Stop", session_id="")
    tt("import --yes")
    return outputs


def reports(machine):
    """The JSON of the commands that read, and then of those that take things away."""
    machine.commit("Set up")
    machine.write("project/docs/a.md", "changed\n")
    lines = (
        *("doctor", "doctor --sarif", "doctor --fix --dry-run", "doctor --run --yes", "hooks", "events", "stats"),
        *("report", "ask cents", "check", "statusline", "watch --window", "install --project --check", "smoke --yes"),
        *("build --yes --out plugin", "doctor --plugin plugin", "build --zip --yes", "note --title Empty"),
        *("prune --yes", "init --undo --yes", "uninstall --project --yes", "uninstall --yes --purge"),
    )
    status = json.dumps({"session_id": "claude-one", "cwd": str(machine.project)})
    return {line: run(machine, line, status if line == "statusline" else "") for line in lines}


def run(machine, line, stdin=""):
    done = machine.tt(*line.split(), *([] if "--sarif" in line else ["--json"]), stdin=stdin)
    assert done.returncode in (0, 1), done.stderr
    return [json.loads(text) for text in done.stdout.splitlines()] if line == "events" else json.loads(done.stdout)


def shape(value):
    """The types at each place in a JSON value, such as {"$.findings[].line": "null number"}."""
    types = {}
    for place, kind in sorted(set(_places(value, "$"))):
        types[place] = f"{types.get(place, '')} {kind}".strip()
    return types


def _places(value, place):
    yield place, _TYPES[type(value)]
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _places(item, f"{place}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _places(item, f"{place}[]")


def flags(machine, command):
    options = machine.tt(command, "--help").stdout.partition("Options:")[2]
    starts = re.findall(r"(?m)^  (-\S+(?:, -\S+)*)", options)
    return sorted(flag for start in starts for flag in start.split(", "))
