"""Learns which version of a host is installed, without letting it write anything."""

import re
from collections.abc import Mapping
from pathlib import Path

from packaging.version import Version

from tt_hooks.documents import DocumentError, dig, read_json
from tt_hooks.platform import Environment
from tt_hooks.platform.processes import run_bounded


def installed_version(
    environment: Environment, binary: Path | None, npm_package: str, overrides: Mapping[str, str]
) -> Version | None:
    """Starting a host takes longer than the rest of the doctor, so its npm manifest is tried first."""
    if binary is None:
        return None
    text = _npm_version(binary, npm_package) or _reported_version(environment, binary, overrides)
    number = re.search(r"\d+\.\d+\.\d+", text)
    return Version(number[0]) if number else None


def _npm_version(binary: Path, package: str) -> str:
    for folder in binary.resolve().parents[:4]:
        try:
            manifest = read_json(folder / "package.json")
        except DocumentError:
            continue
        if manifest and str(dig(manifest.data, "name")).startswith(package):
            return str(dig(manifest.data, "version"))
    return ""


def _reported_version(environment: Environment, binary: Path, overrides: Mapping[str, str]) -> str:
    variables = {**environment.variables, **overrides}
    try:
        finished = run_bounded(environment.platform, [str(binary), "--version"], variables=variables, timeout=20)
    except OSError:
        return ""
    return finished.stdout.decode(errors="replace")
