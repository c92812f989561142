"""Starts Copilot CLI against the stand-in alone."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from tt_hooks.documents import read_json, table_at
from tt_hooks.environment import Environment
from tt_hooks.hosts.copilot.fake_model import CopilotModel, provider_variables
from tt_hooks.hosts.fake_model import Step
from tt_hooks.hosts.smoke import HostCommand, inherited, managed_refusal, offline_variables

_PROVIDER_WORDS = ("provider", "model", "telemetry", "otel", "proxy")


class CopilotSmokeDriver:
    def __init__(self, environment: Environment, folder: Path, policy_folder: Path) -> None:
        self._environment, self._folder, self._policy_folder = environment, folder, policy_folder
        self._session = str(uuid.uuid4())
        self.rewritten_files: tuple[Path, ...] = (folder / "config.json", folder / "settings.json")
        self.session_folders: tuple[Path, ...] = (folder / "session-state" / self._session,)

    def model(self, steps: Iterable[Step], project: Path) -> CopilotModel:
        return CopilotModel(steps, project)

    def host_command(self, binary: Path, url: str, project: Path) -> HostCommand:
        if policy := read_json(self._policy_folder / "managed-settings.json"):
            for key in table_at(policy.data):
                if any(word in key.lower() for word in _PROVIDER_WORDS):
                    raise managed_refusal(key, policy.path)
        servers = read_json(self._folder / "mcp-config.json")
        command = [str(binary), "--allow-all-tools", "--no-auto-update", "--no-color", "--no-remote"]
        command += ["--disable-builtin-mcps", f"--session-id={self._session}"]
        command += (f"--disable-mcp-server={name}" for name in table_at(servers and servers.data, "mcpServers"))
        variables = inherited(self._environment.variables)
        if variables.get("COPILOT_HOME"):
            variables["COPILOT_HOME"] = str(self._folder)
        return HostCommand(command, variables | offline_variables(url) | provider_variables(url))

    def complaint(self, stdout: str, stderr: str) -> str:
        lines = (line.strip() for line in (*stderr.splitlines(), *stdout.splitlines()))
        return "; ".join(dict.fromkeys(line for line in lines if "error" in line.lower() or "block" in line.lower()))
