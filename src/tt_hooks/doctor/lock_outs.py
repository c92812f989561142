"""The way out when a hook blocks the user's work and no repair mends it: switching it off."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tt_hooks.doctor.analysis.commands.repairs import is_written_to_refuse
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Impact
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.switching.limits import why_it_stays
from tt_hooks.switching.planning import Outcome, Planner


class LockOut(NamedTuple):
    context: HostContext
    hook: RegisteredHook
    has_repair: bool = False

    @property
    def way_out(self) -> Fix:
        hook = self.hook
        if not (self._has_own_switch or hook.source.plugin) and (refusal := why_it_stays(self.context.host, hook)):
            return Fix(f"tt cannot switch it off. {refusal}")
        command = f"tt hooks off {self.name} --host {hook.source.host}"
        return Fix("To get back to work first:", f"{command} --project" if self._edits_committed else command)

    @property
    def caution(self) -> str | None:
        """Why switching it off takes an answer of its own, which --yes does not give."""
        context, hook = self.context, self.hook
        if context.declaration_of(hook) or not hook.command or is_written_to_refuse(context, hook):
            return "It is written to fail closed. While it is off, what it would refuse goes through."
        if hook.source.plugin:
            return f"It belongs to the plugin {hook.source.plugin.id}."
        return "It is committed, so it is your team's too." if self._is_committed else None

    def plan(self) -> Outcome:
        context = self.context
        planner = Planner(context.environment, [context.host], [self.name], edits_committed=self._edits_committed)
        return planner.switch_off([self.hook])

    @property
    def _has_own_switch(self) -> bool:
        return self.context.host.switches().of_hook(self.hook) is not None

    @property
    def name(self) -> str:
        """What is switched off. Some hosts switch only whole plugins."""
        plugin = self.hook.source.plugin
        return plugin.id if plugin and not self._has_own_switch else self.hook.name

    @property
    def _is_committed(self) -> bool:
        source = self.hook.source
        return source.from_project and not source.plugin and self.context.analyser.system.tracks(source.path)

    @property
    def _edits_committed(self) -> bool:
        return self._is_committed and not self._has_own_switch


def lock_outs(contexts: Sequence[HostContext], findings: Iterable[Finding]) -> list[LockOut]:
    blocking = [found for found in findings if found.impact is Impact.LOCK_OUT]
    return [
        LockOut(context, hook, bool(found.fix and found.fix.repair))
        for context in contexts
        for found in blocking
        if found.host == context.host.name and (hook := context.hook_of(found))
    ]
