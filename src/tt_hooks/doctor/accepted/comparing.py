"""Tells which hook of now is which of before, and how it differs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tt_hooks.doctor.accepted.snapshot import Snapshot

ScriptChanges = dict[Path, str]
"""`new`, `changed` or `gone` for each script."""

# The surest first. A position says nothing, since any entry above moves it.
_LIKENESSES: tuple[Callable[[Snapshot], object], ...] = (
    lambda hook: (hook.definition, hook.is_loaded),
    lambda hook: hook.definition,
    lambda hook: (hook.event, hook.command),
    lambda hook: (hook.event, hook.name.partition(":")[0]),
    lambda hook: hook.command,
)


@dataclass(frozen=True)
class Difference:
    before: Snapshot | None
    after: Snapshot | None
    scripts: ScriptChanges = field(default_factory=dict)

    @property
    def hook(self) -> Snapshot:
        hook = self.after or self.before
        assert hook
        return hook

    @property
    def kind(self) -> str:
        if self.before is None:
            return "new"
        return "changed" if self.after else "gone"

    def details(self, *, with_commands: bool = True) -> Iterator[str]:
        before, after = self.before, self.after
        if not (before and after):
            return
        shown = {
            "event": (before.event, after.event),
            "matcher": (before.matcher or "*", after.matcher or "*"),
        }
        if with_commands:
            shown["command"] = (before.command, after.command)
        differing = [f"its {name} was {old}, and is now {new}" for name, (old, new) in shown.items() if old != new]
        if not with_commands and before.command != after.command:
            differing.append("its command changed")
        yield from differing
        if before.definition != after.definition and not differing:
            yield "another field of its entry changed, such as a timeout, a condition or a masked value"
        if before.is_loaded != after.is_loaded:
            yield "it is now loaded" if after.is_loaded else "it is no longer loaded"
        yield from (f"the script {path} is {change}" for path, change in self.scripts.items())


def compare(
    before: Sequence[Snapshot], after: Sequence[Snapshot], scripts: Callable[[Snapshot, Snapshot], ScriptChanges]
) -> list[Difference]:
    earlier = _pair(before, after)
    differences = []
    for hook in after:
        was = earlier.get(hook)
        difference = Difference(was, hook, scripts(was, hook) if was else {})
        if was is None or any(difference.details()):
            differences.append(difference)
    paired = set(earlier.values())
    return differences + [Difference(hook, None) for hook in before if hook not in paired]


def _pair(before: Sequence[Snapshot], after: Sequence[Snapshot]) -> dict[Snapshot, Snapshot]:
    earlier: dict[Snapshot, Snapshot] = {}
    for likeness in _LIKENESSES:
        paired, waiting = set(earlier.values()), defaultdict(list)
        for hook in reversed(before):
            if hook not in paired:
                waiting[hook.host, hook.origin, likeness(hook)].append(hook)
        for hook in after:
            if hook not in earlier and (alike := waiting[hook.host, hook.origin, likeness(hook)]):
                earlier[hook] = alike.pop()
    return earlier
