"""Starts Claude Code against the stand-in alone."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tt_hooks.documents import dig, parse_json, read_json, table_at
from tt_hooks.environment import Environment
from tt_hooks.hosts.claude.fake_model import ClaudeModel, provider_variables
from tt_hooks.hosts.claude.loading import STATE_SIZE_LIMIT
from tt_hooks.hosts.claude.settings import policy_files
from tt_hooks.hosts.fake_model import DUMMY_KEY, Step
from tt_hooks.hosts.smoke import (
    HostCommand,
    inherited,
    is_withheld,
    managed_refusal,
    offline_variables,
    proxies_the_fake_model,
)
from tt_hooks.platform.device_policy import managed_preferences, registry_policies

_SWITCHED_OFF = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_PLUGIN_KEEP_MARKETPLACE_ON_FAILURE": "1",
    # Beside an API key Claude Code still refreshes a saved login, but a token here takes that login's place.
    "CLAUDE_CODE_OAUTH_TOKEN": DUMMY_KEY,
    "CLAUDE_CODE_ENABLE_TELEMETRY": "0",
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "ENABLE_CLAUDEAI_MCP_SERVERS": "false",
    "FORCE_AUTOUPDATE_PLUGINS": "",
}
_CREDENTIAL_COMMANDS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper")
_LOGIN_POLICY = re.compile(r"forceLogin\w+|forceRemoteSettingsRefresh|policyHelpers?|allowedProviders")
_PROVIDER_POLICY = re.compile(
    r"ANTHROPIC_(?!\w*MODEL)\w+|CLAUDE_CODE_(USE_(?!POWERSHELL|NATIVE)|OAUTH_|API_)\w+|CLAUDE_CODE_\w*(TOKEN|AUTH)"
    r"|CLAUDE_CODE_ENABLE_TELEMETRY"
)


class ClaudeSmokeDriver:
    def __init__(self, environment: Environment, folder: Path) -> None:
        self._environment = environment
        self._folder = folder
        self._is_moved = bool(environment.variables.get("CLAUDE_CONFIG_DIR"))
        self._session = str(uuid.uuid4())
        state = (folder if self._is_moved else environment.home) / ".claude.json"
        self.rewritten_files: tuple[Path, ...] = (state, folder / "settings.json")
        self.session_folders = tuple(folder / name / self._session for name in ("session-env", "file-history"))

    def model(self, steps: Iterable[Step], project: Path) -> ClaudeModel:
        return ClaudeModel(steps, project)

    def host_command(self, binary: Path, url: str, project: Path) -> HostCommand:
        self._check_policy()
        variables = inherited(self._environment.variables)
        if self._is_moved:
            variables["CLAUDE_CONFIG_DIR"] = str(self._folder)
        overrides = dict.fromkeys(filter(is_withheld, self._configured_variables()), "")
        overrides |= _SWITCHED_OFF | offline_variables(url) | provider_variables(url)
        # The user's settings outrank the environment, and only those on the command line outrank theirs.
        settings = project / "overrides.json"
        cleared = dict.fromkeys((*_CREDENTIAL_COMMANDS, "agent"), "")
        settings.write_text(json.dumps({"env": overrides, **cleared}), encoding="utf-8")
        command = [
            *(str(binary), "--print", "--settings", settings.name, "--strict-mcp-config", "--no-chrome"),
            *("--session-id", self._session, "--no-session-persistence", "--permission-mode", "acceptEdits"),
            *("--output-format", "stream-json", "--verbose", "--include-hook-events"),
        ]
        return HostCommand(command, variables | overrides)

    def complaint(self, stdout: str, stderr: str) -> str:
        said = []
        for message in _messages(stdout):
            if dig(message, "subtype") == "hook_response" and dig(message, "exit_code") == 2:
                said.append(f"{dig(message, 'hook_event')} hook: {dig(message, 'stderr') or 'exit status 2'}")
            elif dig(message, "type") == "result" and (dig(message, "is_error") or not dig(message, "num_turns")):
                said.append(str(dig(message, "result") or ""))
        return next(filter(None, said), stderr).strip()

    def _configured_variables(self) -> list[str]:
        documents = (read_json(file, STATE_SIZE_LIMIT) for file in self.rewritten_files)
        return [name for document in documents if document for name in table_at(document.data, "env")]

    def _check_policy(self) -> None:
        for place, policy in self._policies():
            for key, value in table_at(policy).items():
                if value and (key in _CREDENTIAL_COMMANDS or _LOGIN_POLICY.fullmatch(key)):
                    raise managed_refusal(key, place)
            for name, value in table_at(policy, "env").items():
                conflicts = _PROVIDER_POLICY.fullmatch(name) and str(value) != _SWITCHED_OFF.get(name)
                if conflicts or proxies_the_fake_model(name, str(value)):
                    raise managed_refusal(f"env.{name}", place)
        if (servers := policy_files(self._environment)[0].with_name("managed-mcp.json")).exists():
            raise managed_refusal("mcpServers", servers)

    def _policies(self) -> Iterator[tuple[Path, Any]]:
        for file in (*policy_files(self._environment), self._folder / "remote-settings.json"):
            if document := read_json(file):
                yield file, document.data
        yield from managed_preferences("com.anthropic.claudecode")
        for place, text in registry_policies("ClaudeCode", "Settings"):
            yield place, parse_json(place, text.encode()).data


def _messages(stdout: str) -> Iterator[Any]:
    for line in stdout.split("\n"):
        with suppress(ValueError):
            yield json.loads(line)
