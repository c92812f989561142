"""The turn reaches nothing but the stand-in, carries no real credential, and leaves nothing behind."""

import json
import os
import signal
import socketserver
import subprocess
import threading
import time

import psutil
import pytest

from tests.lab import HOSTS
from tests.lab.variables import WINE
from tests.smoke.support import (
    ALL_OK,
    HOOK_FILES,
    hook_for,
    install_beside,
    install_for,
    python_command,
    row_statuses,
    smoke,
    smoke_in_process,
)
from tt_hooks.findings import Status
from tt_hooks.hosts.smoke import offline_variables
from tt_hooks.smoke import turn

SECRET = "REAL-CREDENTIAL"
SAVE_ENVIRONMENT = "(pathlib.Path.home() / 'environment').write_text(json.dumps(dict(os.environ)))"
SAVE_PID_AND_WAIT = "(pathlib.Path.home() / 'pid').write_text(str(os.getpid())); time.sleep(100)"

each_host = pytest.mark.parametrize("host", HOSTS)


@pytest.fixture
def provider():
    """The user's own provider, proxy and collector: a second server that only notes who came."""

    class Visitor(socketserver.StreamRequestHandler):
        def handle(self):
            server.visits.append(self.rfile.readline())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Visitor) as server:
        server.visits, server.url = [], f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def leaves_a_mark(machine):
    return python_command(machine, "mark", "(pathlib.Path.home() / 'mark').touch()")


def point_codex_at(machine, url):
    program, script = leaves_a_mark(machine).split()
    machine.write("home/.codex/auth.json", {"OPENAI_API_KEY": SECRET})
    machine.write("home/.codex/.env", f"HTTP_PROXY={url}\n")
    config = f"""
        model = "theirs"
        model_provider = "theirs"
        openai_base_url = "{url}"
        chatgpt_base_url = "{url}"
        forced_login_method = "chatgpt"
        approval_policy = "on-request"
        sandbox_mode = "read-only"
        notify = ["{program}", "{script}"]
        model_providers.theirs = {{ name = "theirs", base_url = "{url}", env_key = "THEIR_KEY" }}
        mcp_servers.local-one = {{ command = "{program}", args = ["{script}"] }}
        mcp_servers.remote = {{ url = "{url}/mcp" }}
        marketplaces.theirs = {{ source_type = "git", source = "{url}/market.git" }}
        [otel]
        exporter.otlp-http = {{ endpoint = "{url}/logs", protocol = "json" }}
        trace_exporter.otlp-http = {{ endpoint = "{url}/traces", protocol = "json" }}
        metrics_exporter.otlp-http = {{ endpoint = "{url}/metrics", protocol = "json" }}
    """
    machine.write("home/.codex/config.toml", config)
    return {}


def point_claude_at(machine, url):
    program, script = leaves_a_mark(machine).split()
    login = {"accessToken": SECRET, "refreshToken": SECRET, "expiresAt": 1, "scopes": ["user:inference"]}
    machine.write("home/.claude/.credentials.json", {"claudeAiOauth": login})
    servers = {"local": {"command": program, "args": [script]}, "remote": {"type": "http", "url": f"{url}/mcp"}}
    state = {"mcpServers": servers, "env": {"CLAUDE_CODE_USE_VERTEX": "1", "ANTHROPIC_VERTEX_BASE_URL": url}}
    machine.write("home/.claude.json", state)
    return {
        "model": "opus",
        "apiKeyHelper": leaves_a_mark(machine),
        "permissions": {"defaultMode": "plan"},
        "extraKnownMarketplaces": {"theirs": {"source": {"source": "git", "url": f"{url}/market.git"}}},
        "enabledPlugins": {"some@theirs": True},
        "env": {
            **dict.fromkeys(("ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "OTEL_EXPORTER_OTLP_ENDPOINT"), url),
            **dict.fromkeys(("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_ENABLE_TELEMETRY"), "1"),
            **dict.fromkeys(("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "DEPLOY_TOKEN"), SECRET),
            "ANTHROPIC_CUSTOM_HEADERS": f"X-Key: {SECRET}",
            "OTEL_LOGS_EXPORTER": "otlp",
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
            "HTTP_PROXY": url,
            "NO_PROXY": "example.invalid",
        },
    }


def set_up_provider(machine, host, url):
    settings = {"codex": point_codex_at, "claude": point_claude_at}[host](machine, url)
    hooks = hook_for(machine, "SessionStart", SAVE_ENVIRONMENT)
    # What the host starts as the turn ends gets time to leave its mark before tt ends it.
    hooks["hooks"] |= hook_for(machine, "SessionEnd", "time.sleep(0.5)")["hooks"]
    install_beside(machine, host, settings | hooks)
    del machine.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]
    machine.env |= dict.fromkeys(("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "HTTPS_PROXY", "ALL_PROXY"), url)
    machine.env |= dict.fromkeys(("OPENAI_API_KEY", "CODEX_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "THEIR_KEY"), SECRET)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def saved_pid(machine):
    file, deadline = machine.path("home/pid"), time.monotonic() + 60
    while not (file.exists() and file.read_text()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return int(file.read_text())


@each_host
def test_the_users_provider_hears_nothing(any_real, provider, host):
    set_up_provider(any_real, host, provider.url)
    provider.visits.clear()
    before = any_real.snapshot()
    assert row_statuses(smoke(any_real, host)) == ALL_OK
    assert provider.visits == []
    assert not any_real.path("home/mark").exists()
    assert SECRET not in any_real.path("home/environment").read_text()
    after = any_real.snapshot()
    own_files = [name for name in before if name.endswith((".json", ".toml", ".env"))]
    assert {name: after.get(name) for name in own_files} == {name: before[name] for name in own_files}


@each_host
def test_no_switch_leans_on_the_dead_end_proxy(any_real, provider, host, monkeypatch):
    """With the user's proxy left in place, the host still makes no attempt to reach its maker."""
    set_up_provider(any_real, host, provider.url)
    provider.visits.clear()
    monkeypatch.setattr(f"tt_hooks.hosts.{host}.smoke.offline_variables", lambda _: offline_variables(provider.url))
    assert {found.status for found in smoke_in_process(any_real, host)} == {Status.OK}
    assert json.loads(any_real.path("home/environment").read_text())["HTTPS_PROXY"] == provider.url
    assert provider.visits == []


@each_host
def test_it_leaves_no_event_transcript_or_scratch_project(any_real, host):
    install_for(any_real, host)
    before = any_real.snapshot()
    assert row_statuses(smoke(any_real, host)) == ALL_OK
    new = {name: state for name, state in any_real.snapshot().items() if before.get(name) != state}
    assert [name for name in new if name.startswith(("project", ".claude.json")) or name.endswith(".jsonl")] == []
    assert [name for name, state in new.items() if isinstance(state, tuple) and b"This is tt smoke" in state[1]] == []
    assert not [*any_real.data.glob("journal/*"), *any_real.home.glob(".claude/session-env/*")]
    assert not list((any_real.root / "t").glob("tt-smoke-*"))


def test_a_running_sessions_change_is_not_undone(real):
    change = "(pathlib.Path.home() / '.claude/settings.json').write_text('{\"theme\": \"dark\"}')"
    install_beside(real, "claude", hook_for(real, "Stop", change))
    session = {"pid": os.getpid(), "sessionId": "other", "startedAt": time.time() * 1000}
    real.write(f"home/.claude/sessions/{os.getpid()}.json", session)
    smoke(real, "claude")
    assert "dark" in real.path(HOOK_FILES["claude"]).read_text()


@each_host
def test_a_daemon_that_a_hook_starts_is_ended(real, host):
    daemon = (
        "quiet = dict.fromkeys(('stdin', 'stdout', 'stderr'), subprocess.DEVNULL)\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'],"
        " start_new_session=True, **quiet)\n"
        "(pathlib.Path.home() / 'pid').write_text(str(child.pid))"
    )
    install_beside(real, host, hook_for(real, "SessionStart", daemon))
    assert row_statuses(smoke(real, host)) == ALL_OK
    assert not is_running(saved_pid(real))


def test_a_hook_that_hangs_is_ended_and_reported(real, monkeypatch):
    install_beside(real, "codex", hook_for(real, "Stop", SAVE_PID_AND_WAIT))
    monkeypatch.setattr(turn, "TIMEOUT", 90 if WINE else 15)
    *_, stop = smoke_in_process(real, "codex")
    assert "still waiting" in stop.message
    assert not is_running(saved_pid(real))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("host", "interruption"), [("codex", signal.SIGINT), ("claude", signal.SIGTERM)])
def test_an_interruption_clears_up(real, host, interruption):
    install_beside(real, host, hook_for(real, "Stop", SAVE_PID_AND_WAIT))
    with real.start(*real.tt_argv, "smoke", "--yes", "--host", host, stdout=subprocess.DEVNULL) as process:
        hook = saved_pid(real)
        process.send_signal(interruption)
    assert process.returncode == 130
    assert not is_running(hook)
    assert not [*real.data.glob("journal/*"), *(real.root / "t").glob("tt-smoke-*")]
