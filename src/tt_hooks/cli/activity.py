"""What the commands that read the history share: choosing a part of it, its statistics, and the hosts' health."""

from collections.abc import Collection

from tt_hooks.activity.health import Health
from tt_hooks.activity.index import Summary, summarise
from tt_hooks.activity.stats import Stats, compute_stats
from tt_hooks.cli.console import Console
from tt_hooks.cli.filters import check_readable
from tt_hooks.cli.streams import progress_bar
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.wording import count

_PROBLEMS = (Status.ERROR, Status.FAIL, Status.WARN)


def read_summary(environment: Environment, since: float | None = None) -> Summary:
    with progress_bar("Indexing") as progress:
        return summarise(environment.data_folder, environment.project, since, progress)


def chosen_stats(environment: Environment, console: Console, since: float | None, labels: Collection[str]) -> Stats:
    check_readable(environment, console)
    summary = read_summary(environment, since)
    return compute_stats(environment, summary.of_hosts(labels) if labels else summary, since)


def read_health(environment: Environment) -> list[Health]:
    """One entry for each host that is present, and one for the machine if something is wrong with it."""
    from tt_hooks.doctor.runner import run_checks

    report = run_checks(environment)
    findings = report.filtered(())[0]
    entries = [
        _health(subject.host.title, subject.host.labels, [one for one in findings if one.host == subject.host.name])
        for subject in report.subjects
    ]
    machine = _health("This machine", (), [found for found in findings if found.host is None])
    return [*entries, machine] if machine.problems else entries


def _health(title: str, labels: tuple[str, ...], findings: list[Finding]) -> Health:
    problems = tuple(found for status in _PROBLEMS for found in findings if found.status is status)
    if not problems:
        return Health(title, labels, Status.OK, "healthy")
    if failures := sum(found.status is not Status.WARN for found in problems):
        return Health(title, labels, Status.FAIL, count(failures, "failure"), problems)
    is_missing = any(found.id == Id.TT_NOT_INSTALLED for found in problems)
    verdict = "not installed" if is_missing else count(len(problems), "warning")
    return Health(title, labels, Status.WARN, verdict, problems)
