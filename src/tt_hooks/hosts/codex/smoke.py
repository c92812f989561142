"""Starts Codex against the stand-in alone."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tt_hooks.documents import Document, dig, parse_toml, read_bytes, read_toml, table_at
from tt_hooks.environment import Environment
from tt_hooks.hosts.codex.fake_model import CREDENTIALS, CodexModel, provider_flags
from tt_hooks.hosts.codex.loading import policy_folder
from tt_hooks.hosts.fake_model import LOOPBACK, Step
from tt_hooks.hosts.smoke import (
    HostCommand,
    UnsafeTurnError,
    inherited,
    managed_refusal,
    offline_variables,
    proxies_the_fake_model,
)
from tt_hooks.platform.device_policy import managed_preferences

_SWITCHED_OFF = {
    # With this store Codex never opens the saved login, so it can neither send nor refresh it.
    "cli_auth_credentials_store": "ephemeral",
    "notify": [],
    "analytics.enabled": False,
    "otel.exporter": "none",
    "otel.trace_exporter": "none",
    "otel.metrics_exporter": "none",
    # The only switch that stops the marketplace sync. It takes the plugins' hooks and MCP servers with it.
    "features.plugins": False,
    "features.apps": False,
    "features.memories": False,
    "features.shell_snapshot": False,
}
_PROVIDER_SETTINGS = (
    *("model_provider", "model_providers.tt_stand_in", "allowed_model_providers", "gateway", "config_server"),
    *("forced_login_method", "forced_chatgpt_workspace_id", "allowed_login_methods", "allowed_chatgpt_workspaces"),
    "profile",
)
_FULL_ACCESS = "danger-full-access"
_COMPLAINT = re.compile(r"^(?:hook: \w+ (?:Blocked|Stopped)|(?:ERROR|[Ee]rror)\b.*)$", re.M)


class CodexSmokeDriver:
    rewritten_files: tuple[Path, ...] = ()
    session_folders: tuple[Path, ...] = ()

    def __init__(self, environment: Environment, folder: Path) -> None:
        self._environment = environment
        self._folder = folder

    def model(self, steps: Iterable[Step], project: Path) -> CodexModel:
        return CodexModel(steps, project)

    def host_command(self, binary: Path, url: str, project: Path) -> HostCommand:
        self._check_policy()
        self._check_dotenv()
        self._check_environments()
        files = (policy_folder(self._environment) / "config.toml", self._folder / "config.toml")
        configs = [config.data for config in map(read_toml, files) if config]
        servers = [name for config in configs for name in table_at(config, "mcp_servers")]
        settings = {
            **_SWITCHED_OFF,
            # Tables are merged, so an empty one would leave every server on.
            "mcp_servers": {name: {"enabled": False} for name in servers},
            # Older versions would save this verdict in config.toml. The project is tt's own and declares nothing.
            "projects": {str(project): {"trust_level": "trusted"}},
            "approval_policy": "never",
            "sandbox_workspace_write.exclude_slash_tmp": True,
        }
        overrides = [word for key, value in settings.items() for word in ("-c", f"{key}={_inline_toml(value)}")]
        options = ["--ephemeral", "--color", "never", "--sandbox", self._sandbox(configs)]
        variables = inherited(self._environment.variables)
        if variables.get("CODEX_HOME"):
            variables["CODEX_HOME"] = str(self._folder)
        command = [str(binary), "exec", *options, *provider_flags(url), *overrides, "-"]
        return HostCommand(command, variables | offline_variables(url) | CREDENTIALS)

    def complaint(self, stdout: str, stderr: str) -> str:
        return "; ".join(dict.fromkeys(_COMPLAINT.findall(stderr)))

    def _sandbox(self, configs: list[Any]) -> str:
        """Windows has no sandbox until an administrator sets one up, and in containers people turn it off."""
        chosen = next((config["sandbox_mode"] for config in reversed(configs) if "sandbox_mode" in config), None)
        return "workspace-write" if self._environment.platform.is_posix and chosen != _FULL_ACCESS else _FULL_ACCESS

    def _check_policy(self) -> None:
        for policy in self._policies():
            for key in (*_PROVIDER_SETTINGS, *_SWITCHED_OFF):
                value = dig(policy.data, *key.split("."))
                if value is not None and value != _SWITCHED_OFF.get(key):
                    raise managed_refusal(key, policy.path)
            for name, server in table_at(policy.data, "mcp_servers").items():
                # Requirements list the servers that are allowed, by their identity, and start none.
                if dig(server, "identity") is None and dig(server, "enabled") is not False:
                    raise managed_refusal(f"mcp_servers.{name}", policy.path)

    def _policies(self) -> Iterator[Document]:
        """The layers that outrank the command line. The system's config.toml is not one of them."""
        folder = policy_folder(self._environment)
        managed = self._environment.platform.pick(linux=folder, macos=folder, windows=self._folder)
        yield from filter(None, map(read_toml, (folder / "requirements.toml", managed / "managed_config.toml")))
        for path, profile in managed_preferences("com.openai.codex"):
            for key in ("requirements_toml_base64", "config_toml_base64"):
                try:
                    yield parse_toml(path, base64.b64decode(dig(profile, key) or ""))
                except (TypeError, ValueError):
                    raise managed_refusal(key, path) from None

    def _check_dotenv(self) -> None:
        """Codex lays this file over its environment, where it can undo the bypass of a proxy."""
        file = self._folder / ".env"
        text = (read_bytes(file) or b"").decode(errors="replace")
        for name, value in re.findall(r"(\w+)\s*=(.*)", re.sub(r"(?m)^\s*#.*", "", text)):
            if proxies_the_fake_model(name, value.strip("'\" \r")):
                reason = "its NO_PROXY could send the turn through a proxy"
                raise UnsafeTurnError(reason, file=file, hint=f"Add {LOOPBACK} to it.")

    def _check_environments(self) -> None:
        """No flag keeps Codex from connecting to the environments in this file."""
        document = read_toml(self._folder / "environments.toml")
        if document and dig(document.data, "environments"):
            raise UnsafeTurnError("Codex would run the turn's tools in a remote environment", file=document.path)


def _inline_toml(value: object) -> str:
    """Text is escaped down to letters and digits, since on Windows npm's shim passes it through cmd."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{_inline_toml(key)}={_inline_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str):
        return '"' + re.sub(r"[^A-Za-z0-9_/.:-]", lambda match: f"\\U{ord(match[0]):08x}", value) + '"'
    return json.dumps(value)
