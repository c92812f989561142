"""How a real host is started for one turn with the user's own hooks, and with a fake model."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.hosts.fake_model import LOOPBACK, FakeModel, Step
from tt_hooks.platform import current_platform

# Hooks inherit the host's environment, so each host is also denied what belongs to the other.
_PROVIDER_VARIABLE = re.compile(
    "|".join(
        [
            "(OTEL|AWS|AZURE|GOOGLE|VERTEX)_",
            *(kind.provider_variables for kind in HOST_TYPES if kind.provider_variables),
        ]
    ),
    re.I,
)
_SECRET_VARIABLE = re.compile(r"(^|_)((API)?KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)?|CREDENTIALS?|PAT|DSN)(_|$)", re.I)
_DECIDES_HOOKS = re.compile("|".join(kind.hook_variables or kind.folder_variable for kind in HOST_TYPES))


class UnsafeTurnError(TtError):
    """Something that tt cannot override might send the turn, or real credentials, elsewhere."""


@dataclass(frozen=True)
class HostCommand:
    """A command that plays one turn in the scratch project, with the prompt on its standard input."""

    command: list[str]
    variables: dict[str, str]


class SmokeDriver(Protocol):
    rewritten_files: tuple[Path, ...]
    """The user's files that the host may rewrite merely by starting."""
    session_folders: tuple[Path, ...]
    """What the host keeps of this one session even when it is told to keep nothing."""

    def model(self, steps: Iterable[Step], project: Path) -> FakeModel: ...

    def host_command(self, binary: Path, url: str, project: Path) -> HostCommand:
        """Raises UnsafeTurnError, or DocumentError when the settings that it must override cannot be read."""

    def complaint(self, stdout: str, stderr: str) -> str:
        """What the host itself said went wrong, if anything."""


def is_withheld(variable: str) -> bool:
    """Whether it may hold a credential, choose a provider or a collector, or tie the host to another session."""
    is_suspect = _PROVIDER_VARIABLE.match(variable) or _SECRET_VARIABLE.search(variable)
    return bool(is_suspect) and not _DECIDES_HOOKS.fullmatch(variable)


def inherited(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not is_withheld(name)}


def offline_variables(url: str) -> dict[str, str]:
    """Not every download has a switch. With the fake model as the proxy, those that are left go nowhere."""
    proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), url) | {"NO_PROXY": f"{LOOPBACK},localhost"}
    # Windows takes names that differ in case for one.
    lower_case = {name.lower(): value for name, value in proxies.items() if current_platform().is_posix}
    return proxies | lower_case | {"GIT_ALLOW_PROTOCOL": "file"}


def proxies_the_fake_model(name: str, value: str) -> bool:
    """Whether a variable that tt cannot override would let the user's proxy carry the turn."""
    return name.upper() == "NO_PROXY" and LOOPBACK not in value and value != "*"


def managed_refusal(setting: str, place: Path) -> UnsafeTurnError:
    return UnsafeTurnError(f"managed policy sets `{setting}`, which outranks what tt would override", file=place)
