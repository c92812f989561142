"""The doctor's verdict on each host in a word or two, for the watch view and the report."""

from tt_hooks.doctor.runner import run_checks
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Health, Id, Status
from tt_hooks.wording import count


def read_health(environment: Environment) -> list[Health]:
    """One entry for each host that is present, and one for the machine if something is wrong with it."""
    report = run_checks(environment)
    problems = [found for found in report.verdict().findings if found.status.is_problem]
    problems.sort(key=lambda found: found.status.rank)
    entries = []
    for host in (context.host for context in report.contexts):
        entries.append(_health(host.title, host.labels, tuple(found for found in problems if found.host == host.name)))
    if of_machine := tuple(found for found in problems if found.host is None):
        entries.append(_health("This machine", (), of_machine))
    return entries


def _health(title: str, labels: tuple[str, ...], problems: tuple[Finding, ...]) -> Health:
    if not problems:
        return Health(title, labels, Status.OK, "healthy")
    if failures := sum(found.status.is_failure for found in problems):
        return Health(title, labels, Status.FAIL, count(failures, "failure"), problems)
    if any(found.id == Id.TT_NOT_INSTALLED for found in problems):
        return Health(title, labels, Status.WARN, "not installed", problems)
    return Health(title, labels, Status.WARN, count(len(problems), "warning"), problems)
