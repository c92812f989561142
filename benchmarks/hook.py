"""Times the installed hooks beside an interpreter that does nothing, and beside trigger-tree's hooks.

    python benchmarks/hook.py [--rounds N] [--events N]

Exits with 1 if a target is missed. Needs git and bash, and on the first run a package index.
"""

import argparse
import json
import platform
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from timing import PEER_VERSION, Call, User, medians, peer_package, scratch_user

from tt_hooks.activity.journals import read_events
from tt_hooks.runtime.project import find_project

CLAUDE, CODEX, COPILOT = "Claude Code Read", "Codex shell call", "Copilot CLI shell call"
GEMINI = "Gemini CLI shell call"
MOST_TIMES_THE_FLOOR = {CLAUDE: 1.5, CODEX: 1.8, COPILOT: 1.8, GEMINI: 1.8}
LEAST_LEAD_OVER_PEER = 4.0

_PAYLOADS = Path(__file__).resolve().parents[1] / "tests" / "data" / "payloads"
_SESSION = "benchmark"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--events", type=int, default=100_000, help="size of the large history")
    options = parser.parse_args()

    with ExitStack() as cleanup:
        users = {size: cleanup.enter_context(scratch_user()) for size in (0, options.events)}
        calls: dict[str, Call] = {}
        for size, user in users.items():
            (user.home / ".copilot").mkdir()
            (user.home / ".gemini").mkdir()
            user.tt("install", "--yes").run()
            user.add_history(size)
            user.add_peer_history(size)
            ours = hook_calls(
                user, user.home / ".claude/skills/tt/hooks/hooks.json", user.home / ".codex/hooks.json", {}
            )
            ours[COPILOT] = _copilot_call(user)
            ours[GEMINI] = _gemini_call(user)
            python = ours[CLAUDE].argv[0]
            calls |= {f"tt {case} {size}": call for case, call in ours.items()}
            calls |= {f"peer {case} {size}": call for case, call in _peer_hooks(user, python).items()}
        calls["floor"] = Call(user, [python, "-I", "-S", "-c", "pass"])
        seconds = medians(calls, options.rounds)
        for user in users.values():
            _require_records(user, options.rounds)
    return _report(seconds, list(users), options.rounds)


def hook_calls(user: User, claude_file: Path, codex_file: Path, variables: dict[str, str]) -> dict[str, Call]:
    """Each host's PostToolUse hook, started as that host starts it."""
    claude, codex = _handler(claude_file), _handler(codex_file)
    root = str(claude_file.parents[1])
    variables = variables | {"CLAUDE_PLUGIN_ROOT": root}
    exec_form = [word.replace("${CLAUDE_PLUGIN_ROOT}", root) for word in (claude["command"], *claude["args"])]
    read = _payload(user, "claude/PostToolUse.Read.json", {"file_path": str(user.project / "docs" / "a.md")})
    shell = _payload(user, "codex/PostToolUse-Bash.json", {"command": "cat docs/a.md"}, **_codex_transcript(user))
    return {
        CLAUDE: Call(user, exec_form, read, variables | {"CLAUDE_PROJECT_DIR": str(user.project)}),
        CODEX: Call(user, ["/bin/bash", "-c", codex["command"]], shell, variables),
    }


def _copilot_call(user: User) -> Call:
    command = json.loads((user.home / ".copilot/hooks/tt.json").read_bytes())["hooks"]["PostToolUse"][0]["bash"]
    payload = _payload(user, "copilot/PostToolUse.Bash.json", {"command": "cat docs/a.md"})
    return Call(user, ["/bin/bash", "--norc", "--noprofile", "-c", command], payload)


def _gemini_call(user: User) -> Call:
    hooks = json.loads((user.home / ".gemini/extensions/tt/hooks/hooks.json").read_bytes())["hooks"]
    payload = _payload(user, "gemini/AfterTool.run_shell_command.json", {"command": "cat docs/a.md"})
    return Call(user, ["/bin/bash", "-c", hooks["AfterTool"][0]["hooks"][0]["command"]], payload)


def _peer_hooks(user: User, python: str) -> dict[str, Call]:
    """Lays trigger-tree out as the plugin that its hooks expect, on the same interpreter as ours."""
    plugin = user.home / "peer"
    shutil.copytree(peer_package() / "_scripts", plugin / "scripts")
    shutil.copytree(peer_package() / "hooks", plugin / "hooks")
    (plugin / "python3").symlink_to(python)
    path = {"PATH": f"{plugin}:{user.variables['PATH']}"}
    return hook_calls(user, plugin / "hooks" / "claude-hooks.json", plugin / "hooks" / "hooks.json", path)


def _handler(file: Path) -> Any:
    return json.loads(file.read_bytes())["hooks"]["PostToolUse"][0]["hooks"][0]


def _payload(user: User, name: str, tool_input: dict[str, str], **fields: str) -> bytes:
    recorded = json.loads((_PAYLOADS / name).read_bytes()) | fields
    return json.dumps(recorded | {"session_id": _SESSION, "cwd": str(user.project), "tool_input": tool_input}).encode()


def _codex_transcript(user: User) -> dict[str, str]:
    """A long transcript that ends with this call's record, and the payload's fields that lead to it."""
    items = [
        {"id": f"call_{number}", "cwd": user.project.as_uri(), "aggregated_output": "hello\n" * 500, "exit_code": 0}
        for number in range(1000)
    ]
    file = user.home / "rollout.jsonl"
    file.write_text("".join(json.dumps({"payload": {"type": "item_completed", "item": item}}) + "\n" for item in items))
    return {"transcript_path": str(file), "tool_use_id": "call_999"}


def _require_records(user: User, rounds: int) -> None:
    """A guarded hook that does nothing exits with 0 too, and would look fast."""
    events = read_events(user.data, find_project(str(user.project)))
    hosts = [event["host"] for event in events if event.get("path") == "docs/a.md"]
    if min(map(hosts.count, ("claude-code", "codex", "copilot", "gemini"))) < rounds:
        sys.exit("tt's hooks did not record every read.")
    if not any(b"docs/a.md" in file.read_bytes() for file in user.project.glob(".trigger-tree/history*.jsonl")):
        sys.exit("trigger-tree's hooks recorded nothing.")


def _report(seconds: dict[str, float], sizes: list[int], rounds: int) -> int:
    floor = seconds["floor"]
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, medians of {rounds} rounds")
    print(f"Floor (python -I -S -c pass): {floor * 1000:.1f} ms\n")
    print(
        f"| Hook | Events in history | tt | Times the floor | trigger-tree {PEER_VERSION} | tt is faster by | Targets |"
    )
    print("|---|--:|--:|--:|--:|--:|---|")
    missed = False
    for case, limit in MOST_TIMES_THE_FLOOR.items():
        for size in sizes:
            ours, peer = seconds[f"tt {case} {size}"], seconds.get(f"peer {case} {size}")
            met = ours / floor <= limit and (peer is None or peer / ours >= LEAST_LEAD_OVER_PEER)
            beside_peer = f"{peer * 1000:.1f} ms | {peer / ours:.1f}x" if peer else "no hook | "
            missed |= not met
            print(
                f"| {case} | {size:,} | {ours * 1000:.1f} ms | {ours / floor:.2f} | {beside_peer} "
                f"| {'met' if met else 'missed'} |"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
