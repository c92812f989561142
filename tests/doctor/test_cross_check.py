import json
import sys

import pytest

from tests.lab import OLDEST
from tests.setups import CLAUDE_SETTINGS, CODEX_CONFIG, CODEX_HOOKS, group, handler, install, posix_only

pytestmark = posix_only

HELPERS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper"]


def asked(machine, *flags, **options):
    findings = machine.doctor("--cross-check", *flags, **options)
    return [found for found in findings if found["id"] in ("cross-check", "host-disagrees")]


def outcomes(findings):
    return [(found["id"], found["status"]) for found in findings]


@pytest.fixture
def marks(real):
    folder = real.root / "marks"
    folder.mkdir()
    return folder


def session_hooks(mark):
    return {event: [group(f"touch {mark}-{event}")] for event in ("SessionStart", "SessionEnd", "UserPromptSubmit")}


def server(mark):
    return {"mcpServers": {mark.name: {"command": "touch", "args": [str(mark)]}}}


@pytest.mark.parametrize("is_trusted", [True, False])
def test_claude_code_agrees_and_starts_nothing(real, marks, is_trusted):
    for place in ("home", "project"):
        settings = {name: f"touch {marks}/{place}-{name}" for name in [*HELPERS, "proxyAuthHelper"]}
        settings["statusLine"] = handler(f"touch {marks}/{place}-status")
        settings["env"] = {"CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER": "1"}
        odd = [handler("echo 'a\n  b\tč'"), handler("echo", args=["a b", ""]), {"type": "prompt", "prompt": "Done?"}]
        hooks = session_hooks(marks / place) | {"Stop": [group(*odd, "echo " + "x" * 3000)]}
        real.write(f"{place}/.claude/settings.json", {**settings, "enableAllProjectMcpServers": True, "hooks": hooks})
        plugin = f"{place}/.claude/skills/{place}"
        real.write(f"{plugin}/.claude-plugin/plugin.json", {"name": place})
        real.write(f"{plugin}/hooks/hooks.json", {"hooks": session_hooks(marks / f"{place}-plugin")})
        real.write(f"{plugin}/.mcp.json", server(marks / f"{place}-plugin-server"))
    real.write("project/.mcp.json", server(marks / "project-server"))
    real.write("home/.claude.json", server(marks / "home-server"))
    real.git("config", "core.fsmonitor", f"touch {marks}/fsmonitor")
    if is_trusted:
        real.trust_project("claude")
    findings = asked(real, "--host", "claude")
    assert outcomes(findings) == [("cross-check", "ok"), *([] if is_trusted else [("cross-check", "skip")])]
    assert f"on {20 if is_trusted else 10} hooks" in findings[0]["message"]
    assert not list(marks.iterdir())
    if is_trusted:
        real.claude_hooks()
        assert {"home-SessionStart", "project-apiKeyHelper", "home-server"} <= {mark.name for mark in marks.iterdir()}


def test_codex_agrees_and_starts_nothing(any_real):
    machine, marks = any_real, any_real.root / "marks"
    marks.mkdir()
    machine.write(CODEX_HOOKS, {"hooks": session_hooks(marks / "home")})
    machine.write("project/.codex/hooks.json", {"hooks": session_hooks(marks / "project")})
    machine.trust_project("codex")
    machine.trust_codex_hooks()
    machine.write("project/.codex/config.toml", '[[hooks.Stop]]\nhooks = [{type = "command", command = "true"}]\n')
    settings = f"""notify = ["touch", "{marks}/notify"]
model_provider = "own"
model_providers.own.name = "own"
model_providers.own.base_url = "https://example.invalid"
model_providers.own.auth = {{command = "touch", args = ["{marks}/token"]}}
mcp_servers.own = {{command = "touch", args = ["{marks}/server"]}}
"""
    machine.write(CODEX_CONFIG, settings + machine.path(CODEX_CONFIG).read_text())
    (found,) = asked(machine, "--host", "codex")
    assert (found["status"], "on 7 hooks" in found["message"]) == ("ok", True)
    assert not list(marks.iterdir())


def test_a_setting_that_only_the_host_knows_to_be_wrong_fails_with_its_reason(real):
    sandbox = {"network": {"tlsTerminate": {"caCertPath": ""}}}
    real.write(CLAUDE_SETTINGS, {"sandbox": sandbox, "hooks": {"Stop": [group("true")]}})
    real.write(CODEX_HOOKS, {"hooks": {"Stop": [group("true")]}})
    real.trust_codex_hooks()
    real.write(CODEX_CONFIG, "approval_policy.granular.rules = 3\n" + real.path(CODEX_CONFIG).read_text())
    found = {each["host"]: each for each in asked(real) if each["id"] == "host-disagrees"}
    assert [each["status"] for each in found.values()] == ["fail", "fail"]
    assert "caCertPath" in found["claude-code"]["message"]
    assert "expected a boolean" in found["codex"]["message"]


def test_managed_hooks_are_named_as_what_cannot_be_prevented(real, marks):
    real.write("etc/claude-code/managed-settings.json", {"hooks": session_hooks(marks / "managed")})
    (host,) = json.loads(install(real, "--host", "claude", "--json").stdout)["hosts"]
    assert (host["load_confirmed"], list(marks.iterdir())) == (None, [])
    findings = asked(real, "--host", "claude")
    assert outcomes(findings) == [("cross-check", "ok"), ("cross-check", "skip")]
    assert "managed policy" in findings[0]["message"]


def test_install_confirms_loading_without_the_users_own_files(real, marks):
    real.write(CLAUDE_SETTINGS, {"apiKeyHelper": f"touch {marks}/key", "hooks": session_hooks(marks / "home")})
    before = real.snapshot()
    assert "loaded, as its own hook list confirms" in install(real, "--host", "claude").stdout
    assert not list(marks.iterdir())
    assert real.tt("uninstall", "--yes", "--purge").returncode == 0
    assert {name: state for name, state in real.snapshot().items() if name.startswith(".claude")} == {
        name: state for name, state in before.items() if name.startswith(".claude")
    }


def lists(machine, *rows):
    """A Claude Code that gives this list, whatever its files say."""
    reply = json.dumps({"type": "control_response", "response": {"response": {"hooks": rows}}})
    script = f"import sys\nprint('2.1.358' if '--version' in sys.argv else {reply!r})\n"
    machine.fake_host("claude", "2.1.358").write_text(f"#!{sys.executable}\n{script}")


def test_install_fails_when_the_host_does_not_list_the_hooks(machine):
    lists(machine)
    done = machine.tt("install", "--yes", "--host", "claude")
    assert (done.returncode, "does not load tt's hooks" in done.stdout) == (1, True)


def test_run_includes_it_and_warns_of_a_hook_that_tt_did_not_find(machine):
    lists(machine, {"source": "userSettings", "event": "Stop", "type": "command", "commandText": "unseen"})
    (found,) = machine.doctor("--run", "--yes", "--host", "claude", "--only", "host-disagrees")
    assert (found["status"], found["hook"]) == ("warn", "unseen")


@pytest.mark.parametrize(
    ("version", "flags", "env", "reason"),
    [
        (OLDEST["claude"], ["--cross-check"], {}, "no list of hooks"),
        ("2.1.358", ["--cross-check"], {"SANDBOX_RUNTIME": "1"}, "sandbox"),
        ("2.1.358", ["--cross-check"], {}, "gave no list"),
        ("2.1.358", [], {}, "needs --cross-check"),
    ],
)
def test_a_host_that_was_not_asked_never_passes(machine, version, flags, env, reason):
    machine.fake_host("claude", version)
    (found,) = machine.doctor(*flags, "--host", "claude", "--only", "host-disagrees", env=env)
    assert (found["status"], reason in found["message"]) == ("skip", True)
