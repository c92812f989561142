"""The doctor's checks. Each yields findings and changes nothing; what two of them share belongs in analysis/.

To add one: write `check(context)` in a module here, and give it a line in CHECKS, an `Id` and a row in
docs/findings.md.
"""

import importlib
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from tt_hooks.doctor.context import HostContext, MachineContext
from tt_hooks.findings import Finding, Id


class Stage(Enum):
    """When a check runs, and what it is given."""

    HOST = auto()
    """With the HostContext of each host that is present."""
    OTHER_HOOKS = auto()
    """Likewise, where the host has hooks that are not tt's own."""
    OWN_HOOKS = auto()
    """Likewise, where tt is installed in the host."""
    MACHINE = auto()
    """Once, with the MachineContext, while the hosts are being checked."""
    AFTER_HOSTS = auto()
    """Once, with the MachineContext, when tt's hooks have answered their probes."""


class Check(NamedTuple):
    stage: Stage
    module: str
    function: str = "check"
    reports: Id | None = None
    """A finding that is given only where tt is installed. Elsewhere `--only` calls it not checked."""

    @property
    def name(self) -> str:
        return self.module if self.function == "check" else self.function.removeprefix("check_")

    def run(self, context: HostContext | MachineContext) -> Iterable[Finding]:
        """The module is imported only now, when there is something for it to look at."""
        module = importlib.import_module(f"{__name__}.{self.module}")
        findings: Iterable[Finding] = getattr(module, self.function)(context)
        return findings


CHECKS = (
    Check(Stage.HOST, "loading"),
    Check(Stage.HOST, "declared"),
    Check(Stage.HOST, "changed"),
    Check(Stage.HOST, "worktrees"),
    Check(Stage.HOST, "other_commands"),
    Check(Stage.HOST, "failures"),
    Check(Stage.HOST, "instructions"),
    Check(Stage.OTHER_HOOKS, "matchers"),
    Check(Stage.OTHER_HOOKS, "timeouts"),
    Check(Stage.OTHER_HOOKS, "commands"),
    Check(Stage.OTHER_HOOKS, "scripts"),
    Check(Stage.OTHER_HOOKS, "duplicates"),
    Check(Stage.OTHER_HOOKS, "windows"),
    Check(Stage.OTHER_HOOKS, "desktop"),
    Check(Stage.OWN_HOOKS, "routes", reports=Id.ROUTES),
    Check(Stage.OWN_HOOKS, "own_hooks", "check_runtime", reports=Id.RUNTIME),
    Check(Stage.OWN_HOOKS, "own_hooks", "check_trust", reports=Id.TRUST),
    Check(Stage.OWN_HOOKS, "recording", "check_sessions", reports=Id.SESSION_LIVE),
    Check(Stage.OWN_HOOKS, "recording", "check_last_fired", reports=Id.LAST_FIRED),
    Check(Stage.OWN_HOOKS, "own_hooks", "check_skill"),
    Check(Stage.MACHINE, "storage", reports=Id.STORAGE),
    Check(Stage.MACHINE, "recording", "check_capture", reports=Id.CAPTURE),
    Check(Stage.MACHINE, "learnings"),
    Check(Stage.MACHINE, "console"),
    Check(Stage.AFTER_HOSTS, "own_hooks", "check_python", reports=Id.PYTHON),
)


def at(stage: Stage) -> list[Check]:
    return [check for check in CHECKS if check.stage is stage]


def for_plugin() -> list[Check]:
    """A plugin is meant for every system, so `--plugin` judges Windows by a stricter rule of its own."""
    return [check for check in at(Stage.OTHER_HOOKS) if check.module != "windows"]
