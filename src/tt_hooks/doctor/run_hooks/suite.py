"""Which cases `tt test` tries on which hosts, and which hooks that starts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.cases import EXAMPLE, Case, cases_in
from tt_hooks.doctor.run_hooks.events import Event
from tt_hooks.doctor.run_hooks.results import Result, planned, try_case
from tt_hooks.doctor.run_hooks.selection import chosen_hooks, refuse_in_sandbox
from tt_hooks.doctor.runner import context_for
from tt_hooks.documents import read_toml
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES, present_hosts
from tt_hooks.hosts.io import HookIO
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.installer.project_files import FILE_NAME, find_project_file


class Trial(NamedTuple):
    case: Case
    context: HostContext
    io: HookIO
    event: Event


class Skip(NamedTuple):
    case: Case
    host: str
    reason: str
    is_failure: bool = False


class Suite:
    def __init__(
        self,
        environment: Environment,
        cases: Sequence[Case],
        host_names: Collection[str],
        hook_names: Collection[str],
        *,
        is_project: bool,
    ) -> None:
        contexts = _contexts(environment, host_names, is_project)
        refuse_in_sandbox(contexts)
        self.trials: list[Trial] = []
        self.skips: list[Skip] = []
        self.hooks: dict[RegisteredHook, HostContext] = {}
        """Those that will be started."""
        self._chosen = chosen_hooks(contexts, hook_names)
        present = {context.host.name for context in contexts}
        for case in cases:
            for context in contexts:
                if not case.hosts or context.host.name in case.hosts:
                    self._add(case, context, is_narrowed=bool(hook_names))
            for kind in HOST_TYPES:
                if kind.name in case.hosts - present and (not host_names or kind.name in host_names):
                    # A repository that has lost a host's hooks must not pass that host's tests.
                    lack = "the project has no hooks for {}" if is_project else "{} is not on this machine"
                    self.skips.append(Skip(case, kind.name, lack.format(kind.title), is_project))
        if not self.trials:
            reasons = "; ".join(dict.fromkeys(skip.reason for skip in self.skips)) or "no test is for this host"
            raise TtError(f"Nothing was tested: {reasons}.")

    def run(self) -> Iterator[Result]:
        for case, context, io, _ in self.trials:
            yield try_case(context, io, case, self._chosen, self.hooks)

    def _add(self, case: Case, context: HostContext, *, is_narrowed: bool) -> None:
        host = context.host
        if is_narrowed and self._chosen.isdisjoint(context.foreign_hooks):
            self.skips.append(Skip(case, host.name, f"{host.title} has no such hook"))
        elif host.io and (events := planned(context, host.io, case, self._chosen)):
            self.trials.append(Trial(case, context, host.io, events[0][0]))
            self.hooks |= {hook: context for _, hooks in events for hook in hooks}
        else:
            self.skips.append(Skip(case, host.name, f"{host.title} has no such event, or tt has no sample of it"))


def declared_cases(environment: Environment) -> tuple[Environment, list[Case]]:
    """The tests of the nearest tt.toml, and the environment of a host that is started beside it."""
    path = find_project_file(environment)
    document = path and read_toml(path, any_encoding=True)
    if not (document and (cases := cases_in(document))):
        hint = f"Give an action, as in `tt test --shell 'git push --force'`, or add a {EXAMPLE}."
        raise TtError(f"There are no tests in {path or environment.root / FILE_NAME}.", hint=hint)
    return replace(environment, cwd=document.path.parent), cases


def _contexts(environment: Environment, host_names: Collection[str], is_project: bool) -> list[HostContext]:
    if is_project:
        from tt_hooks.doctor.project import project_contexts

        contexts = project_contexts(environment, host_names)
    else:
        hosts = (host for host in present_hosts(environment) if not host_names or host.name in host_names)
        contexts = [context_for(environment, host) for host in hosts]
    if contexts:
        return contexts
    titles = " or ".join(kind.title for kind in HOST_TYPES if not host_names or kind.name in host_names)
    if is_project:
        hint = f"If {FILE_NAME} declares some, write them with `tt install --project`."
        raise TtError(f"Nothing was tested: this project has no hooks for {titles}.", hint=hint)
    raise TtError(f"No {titles} was found on this machine.", hint="--project tests a repository's hooks without one.")
