"""Policy outranks every override, so a host whose policy would undo one is not started."""

import base64
import plistlib

import pytest

from tests.lab import NEWEST
from tests.smoke.support import ALL_OK, STEPS, install_for, row_statuses, smoke, smoke_in_process
from tt_hooks.findings import Status
from tt_hooks.platform import device_policy

ELSEWHERE = "http://127.0.0.1:9"
CLAUDE_POLICY = "etc/claude-code/managed-settings.json"


@pytest.mark.parametrize(
    ("host", "file", "content", "named"),
    [
        ("claude", CLAUDE_POLICY, {"env": {"ANTHROPIC_BASE_URL": ELSEWHERE}}, "ANTHROPIC_BASE_URL"),
        ("claude", CLAUDE_POLICY, {"apiKeyHelper": "vault read key"}, "apiKeyHelper"),
        ("claude", CLAUDE_POLICY, {"forceLoginMethod": "claudeai"}, "forceLoginMethod"),
        ("claude", CLAUDE_POLICY, {"env": {"CLAUDE_CODE_ENABLE_TELEMETRY": "1"}}, "TELEMETRY"),
        ("claude", CLAUDE_POLICY, {"env": {"HTTP_PROXY": ELSEWHERE, "no_proxy": "intranet"}}, "no_proxy"),
        ("claude", "etc/claude-code/managed-settings.d/a.json", {"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}, "BEDROCK"),
        ("claude", "etc/claude-code/managed-mcp.json", {"mcpServers": {}}, "mcpServers"),
        ("claude", "home/.claude/remote-settings.json", {"env": {"ANTHROPIC_AUTH_TOKEN": "x"}}, "AUTH_TOKEN"),
        ("codex", "etc/codex/managed_config.toml", 'model_provider = "theirs"', "model_provider"),
        ("codex", "etc/codex/managed_config.toml", 'notify = ["theirs"]', "notify"),
        ("codex", "etc/codex/managed_config.toml", 'mcp_servers.a.command = "theirs"', "mcp_servers.a"),
        ("codex", "etc/codex/requirements.toml", 'allowed_model_providers = ["openai"]', "allowed_model_providers"),
        ("codex", "etc/codex/requirements.toml", 'cli_auth_credentials_store = "file"', "credentials_store"),
        ("codex", "home/.codex/.env", f"HTTP_PROXY={ELSEWHERE}\nexport NO_PROXY='intranet'\n", "NO_PROXY"),
        ("codex", "home/.codex/environments.toml", '[[environments]]\nid = "a"\nprogram = "ssh"', "remote"),
    ],
)
def test_the_host_is_skipped_with_the_setting_and_its_file(machine, host, file, content, named):
    machine.fake_host(host, NEWEST[host])
    written = machine.write(file, content)
    rows = smoke(machine, host)
    assert row_statuses(rows) == dict.fromkeys(STEPS, "skip")
    assert named in rows["prompt"]["message"]
    assert rows["prompt"]["file"].endswith(written.name)


@pytest.mark.parametrize(
    ("host", "file", "content"),
    [
        ("claude", CLAUDE_POLICY, {"env": {"HTTP_PROXY": ELSEWHERE, "ANTHROPIC_MODEL": "sonnet"}}),
        ("codex", "etc/codex/requirements.toml", 'mcp_servers.a.identity.command = "a"\nfeatures.apps = false'),
        ("codex", "etc/codex/requirements.toml", 'allowed_approval_policies = ["on-request"]'),
        (
            "codex",
            "etc/codex/config.toml",
            f'model_provider = "a"\nmodel_providers.a = {{ name = "a", base_url = "{ELSEWHERE}" }}',
        ),
    ],
)
def test_policy_that_leaves_the_overrides_alone_is_no_obstacle(any_real, host, file, content):
    install_for(any_real, host)
    any_real.write(file, content)
    rows = smoke(any_real, host)
    assert row_statuses(rows) == ALL_OK, rows


def test_policy_that_forbids_hooks_is_a_failure(real):
    install_for(real, "codex")
    real.write("etc/codex/requirements.toml", "allow_managed_hooks_only = true")
    row = smoke(real, "codex")["prompt"]
    assert row["status"] == "fail"
    assert "allow_managed_hooks_only" in row["message"]


@pytest.mark.parametrize(
    ("program", "domain", "profile"),
    [
        ("claude", "com.anthropic.claudecode", {"apiKeyHelper": "vault read key"}),
        ("codex", "com.openai.codex", {"config_toml_base64": base64.b64encode(b'model_provider = "a"').decode()}),
    ],
)
def test_a_macos_profile_counts_as_policy(machine, monkeypatch, program, domain, profile):
    machine.fake_host(program, NEWEST[program])
    file = machine.write(f"home/profiles/{domain}.plist", plistlib.dumps(profile, fmt=plistlib.FMT_BINARY))
    monkeypatch.setattr(device_policy, "_MANAGED_PREFERENCES", file.parent)
    assert {(found.status, found.file) for found in smoke_in_process(machine, program)} == {(Status.SKIP, file)}
