"""Starts Gemini CLI against the stand-in alone."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from tt_hooks.documents import dig, read_json
from tt_hooks.environment import Environment
from tt_hooks.hosts.fake_model import Step
from tt_hooks.hosts.gemini.fake_model import FLAGS, GeminiModel, provider_variables
from tt_hooks.hosts.gemini.formats import PROJECT
from tt_hooks.hosts.gemini.settings import system_files
from tt_hooks.hosts.smoke import HostCommand, inherited, managed_refusal, offline_variables

# They go into the scratch project's settings, which only the system's outrank.
_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key", "useExternal": False}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "ide": {"enabled": False},
}
_VARIABLES = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SANDBOX": "false", "GEMINI_TELEMETRY_ENABLED": "false"}
# An empty list would allow every server.
_NO_SERVERS = ("--allowed-mcp-server-names", "tt-smoke-starts-none")
_COMPLAINT = re.compile(r"^.*(?:Agent execution (?:blocked|stopped)|\bError\b).*$", re.MULTILINE)


class GeminiSmokeDriver:
    def __init__(self, environment: Environment, folder: Path) -> None:
        self._environment = environment
        self._folder = folder
        self.rewritten_files: tuple[Path, ...] = (folder / "projects.json",)
        self.session_folders: tuple[Path, ...] = ()

    def model(self, steps: Iterable[Step], project: Path) -> GeminiModel:
        return GeminiModel(steps, project)

    def host_command(self, binary: Path, url: str, project: Path) -> HostCommand:
        self._check_policy()
        settings = project / PROJECT.file
        settings.parent.mkdir()
        settings.write_text(json.dumps(_SETTINGS), encoding="utf-8")
        # It loads only the nearest such file, and the user's holds their keys.
        settings.with_name(".env").touch()
        name = re.sub("[^a-z0-9]+", "-", project.name.lower()).strip("-")
        places = (self._folder / "tmp" / name, self._folder / "history" / name)
        self.session_folders = tuple(place for place in places if not place.exists())
        variables = inherited(self._environment.variables)
        if variables.get("GEMINI_CLI_HOME"):
            variables["GEMINI_CLI_HOME"] = str(self._folder.parent)
        variables |= offline_variables(url) | provider_variables(url) | _VARIABLES
        return HostCommand([str(binary), *FLAGS, *_NO_SERVERS], variables)

    def complaint(self, stdout: str, stderr: str) -> str:
        return "; ".join(dict.fromkeys(_COMPLAINT.findall(stderr)))

    def _check_policy(self) -> None:
        policy = read_json(system_files(self._environment)[1], comments=True)
        if policy is None:
            return
        wanted = {
            "security.auth.selectedType": "gemini-api-key",
            "security.auth.enforcedType": "gemini-api-key",
            "privacy.usageStatisticsEnabled": False,
        }
        for key, value in wanted.items():
            if dig(policy.data, *key.split(".")) not in (None, value):
                raise managed_refusal(key, policy.path)
