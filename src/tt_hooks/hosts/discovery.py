"""Finds a host's program and learns its version and whether it starts, without letting it write anything."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from tt_hooks.documents import DocumentError, dig, read_json
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.platform import search_path
from tt_hooks.platform.processes import run_bounded
from tt_hooks.redaction import mask_secrets

_PATH_ONLY = "TT_HOSTS_ON_PATH_ONLY"
_DEPTH_IN_PACKAGE = 4
_SECONDS_TO_ANSWER = 5
_LONGEST_COMPLAINT = 200
# ELF, PE, Mach-O, and Mach-O for several processors.
_MACHINE_CODE = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


@dataclass(frozen=True)
class Distribution:
    """The ways in which a host gets onto a machine. Places are patterns for `platform.locations`."""

    program: str
    npm_package: str
    npm_binary: str | None
    """Under node_modules, the native program that the package starts, without .exe; None if it is all JavaScript."""
    own_folders: tuple[str, ...]
    """Where its own installers put it."""
    desktop_folders: tuple[str, ...]
    """Where its desktop app keeps a copy."""
    desktop_lacks_users_path: bool = False
    version_variables: Mapping[str, str] = field(default_factory=dict)

    def find(self, environment: Environment) -> Path | None:
        found = environment.platform.find_program(self.program, environment.variables)
        if not found and not environment.variables.get(_PATH_ONLY):
            usual = (*environment.platform.install_folders, *self.own_folders, *self.desktop_folders)
            found = self._find_in(environment, usual)
        return found and (self._native_behind(environment, found) or found)

    def desktop_path(self, environment: Environment) -> str | None:
        """The PATH that hooks may get in its desktop app, if that is installed and has another than the user's."""
        path = environment.platform.desktop_path if self.desktop_lacks_users_path else None
        return path if path and self._find_in(environment, self.desktop_folders) else None

    def _find_in(self, environment: Environment, patterns: tuple[str, ...]) -> Path | None:
        folders = existing(environment, patterns)
        found = (environment.platform.find_program(self.program, {"PATH": str(folder)}) for folder in folders)
        return next(filter(None, found), None)

    def _native_behind(self, environment: Environment, launcher: Path) -> Path | None:
        """npm's launcher needs node on PATH, and on Windows goes through cmd, which trips over an & in its path."""
        target = environment.platform.launched_file(launcher)
        if not (self.npm_binary and self.npm_version(target)):
            return None
        if target.suffix not in (".js", ".cjs", ".mjs"):
            return target
        pattern = f"node_modules/{self.npm_binary}{environment.platform.program_suffix}"
        # Nearest first, as Node looks for a package.
        return next((found for folder in target.parents for found in sorted(folder.glob(pattern))), None)

    def npm_version(self, file: Path) -> str:
        for folder in file.parents[:_DEPTH_IN_PACKAGE]:
            try:
                manifest = read_json(folder / "package.json")
            except DocumentError:
                continue
            if manifest and str(dig(manifest.data, "name")).startswith(self.npm_package):
                return str(dig(manifest.data, "version"))
        return ""


class _Answer(NamedTuple):
    version: Version | None = None
    trouble: str = ""


@dataclass
class Installation:
    """A host's program on this machine. It is started at most once, and only with --version."""

    distribution: Distribution
    environment: Environment
    binary: Path | None

    @property
    def version(self) -> Version | None:
        """Starting a host takes longer than the rest of the doctor, so its npm manifest is tried first."""
        return self._packaged_version or self._answer.version

    def fault(self, host: str, *, always_start: bool) -> Finding | None:
        """Why it does not start. Machine code in an npm package is started only with `always_start`."""
        if self.binary is None:
            return None
        if self._packaged_version and self.distribution.npm_binary is None:
            return self._lacks_node(host)
        if not always_start and self._packaged_version and _is_machine_code(self.binary):
            return None
        if not self._answer.trouble:
            return None
        message = f"`{self.distribution.program} --version` {self._answer.trouble}, so no hook is known to run."
        advice = "Run it yourself to see why, or install it again."
        if self._packaged_version and not _is_machine_code(self.binary):
            advice = f"Install {self.distribution.npm_package} again, with its install script and optional packages."
        return Finding(Id.HOST_NOT_STARTING, Status.FAIL, message, Fix(advice), host, self.binary)

    def _lacks_node(self, host: str) -> Finding | None:
        """A package that is all JavaScript takes seconds to start, and writes to the home as it does."""
        if self.environment.platform.find_program("node", self.environment.variables) or not self._answer.trouble:
            return None
        message = f"`{self.distribution.program} --version` {self._answer.trouble}, so no hook is known to run."
        return Finding(Id.HOST_NOT_STARTING, Status.FAIL, message, Fix("Put `node` on PATH."), host, self.binary)

    @cached_property
    def _packaged_version(self) -> Version | None:
        if self.binary is None:
            return None
        return _version_in(self.distribution.npm_version(self.environment.platform.launched_file(self.binary)))

    @cached_property
    def _answer(self) -> _Answer:
        if self.binary is None:
            return _Answer()
        try:
            finished = run_bounded(
                self.environment.platform,
                [str(self.binary), "--version"],
                variables=search_path.for_child({**self.environment.variables, **self.distribution.version_variables}),
                # Not in the project, where cmd would look first for whatever a batch file starts.
                cwd=self.binary.parent,
                timeout=_SECONDS_TO_ANSWER,
            )
        except OSError as error:
            return _Answer(trouble=f"cannot be started ({error.strerror})")
        version = _version_in(finished.stdout.decode(errors="replace"))
        if finished.status is None:
            return _Answer(version, f"did not finish within {_SECONDS_TO_ANSWER} seconds")
        if finished.status:
            said = " ".join(mask_secrets(finished.stderr.decode(errors="replace")).split())[:_LONGEST_COMPLAINT]
            return _Answer(trouble=f"exits with status {finished.status}" + (f" ({said})" if said else ""))
        return _Answer(version)


def _version_in(text: str) -> Version | None:
    number = re.search(r"\d{1,9}\.\d{1,9}\.\d{1,9}", text)
    return Version(number[0]) if number else None


def _is_machine_code(file: Path) -> bool:
    try:
        with file.open("rb") as program:
            return program.read(4).startswith(_MACHINE_CODE)
    except OSError:
        return False


def existing(environment: Environment, patterns: Iterable[str]) -> Iterator[Path]:
    """A pattern starts with `/`, `~/` or `$NAME/`, and may hold `*`. Of one pattern's matches the newest is first."""
    for pattern in patterns:
        start, _, rest = pattern.partition("/")
        base = {"": "/", "~": str(environment.home)}.get(start) or environment.variables.get(start[1:], "")
        if os.path.isabs(base):
            with suppress(OSError):
                yield from sorted(Path(base).glob(rest), key=os.path.getmtime, reverse=True)
