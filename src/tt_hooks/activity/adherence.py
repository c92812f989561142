"""How often each of the project's rules was kept, by host."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from tt_hooks.activity.turns import CAPTURE_DISABLED, KEPT, MISSED, UNKNOWN, Verdicts
from tt_hooks.documents import read_toml
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.manifests.project_file import top_table
from tt_hooks.manifests.rules import Rule, rules_in
from tt_hooks.runtime.project import PROJECT_FILE, rule_file

MEASURED, NO_DATA = "measured", "no-data"


@dataclass(frozen=True)
class Turns:
    """The turns to which a rule applied."""

    kept: int
    missed: int
    unknown: int
    capture_disabled: int
    status: str

    @property
    def known(self) -> int:
        return self.kept + self.missed

    @property
    def kept_rate(self) -> float | None:
        return self.kept / self.known if self.known else None


@dataclass(frozen=True)
class RuleStats:
    rule: Rule
    total: Turns
    hosts: dict[str, Turns]


def declared_rules(environment: Environment) -> tuple[tuple[Rule, ...], list[TtError]]:
    """The rules of the checkout, and why any others are left out."""
    root = environment.root
    problems = [
        TtError(f"rules count only in the {PROJECT_FILE} at the project's root", file=folder / PROJECT_FILE)
        for folder in environment.folders_from_root
        if folder != root and rule_file(folder.as_posix())
    ]
    try:
        document = read_toml(root / PROJECT_FILE, any_encoding=True) if os.path.lexists(root / PROJECT_FILE) else None
        if document is None or "rule" not in top_table(document).data:
            return (), problems
        return rules_in(document), problems
    except TtError as error:
        return (), [error, *problems]


def rule_stats(
    rule: Rule, verdicts: Verdicts, labels: list[str], is_off: Callable[[str, list[str]], bool]
) -> RuleStats:
    """`is_off` tells whether a kind of event was never captured on some hosts."""
    kinds = ["edit", *(["read"] if rule.read_first else []), *(["command"] if rule.then_run else [])]

    def turns(hosts: list[str]) -> Turns:
        found: Counter[str] = Counter()
        for (host, name, verdict), number in verdicts.items():
            if name == rule.name and host in hosts:
                found[verdict] += number
        if found.total() > found[CAPTURE_DISABLED]:
            status = MEASURED
        elif found or any(is_off(kind, hosts) for kind in kinds):
            status = CAPTURE_DISABLED
        else:
            status = NO_DATA
        return Turns(found[KEPT], found[MISSED], found[UNKNOWN], found[CAPTURE_DISABLED], status)

    return RuleStats(rule, turns(labels), {label: turns([label]) for label in labels})
