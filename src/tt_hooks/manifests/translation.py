"""Turns declarations into one host's hooks, and says whatever is lost on the way."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tt_hooks.hosts import HOST_TYPES
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.formats import Guest, Hook, HookCommand
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.manifests import tools
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.guards import BaseFolder, first_guarded, guarded, in_folder, windows_program_names
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.program import PYTHON
from tt_hooks.platform.shells import BATCH_SHIMS, hidden_from_powershell

DEFAULT_TIMEOUT = 60


@dataclass(frozen=True)
class Caveat:
    """Something that will not be as declared."""

    declared: Declaration
    host: Host | None
    text: str
    has_local_remedy: bool = False


@dataclass
class Translation:
    hooks: dict[Declaration, Hook] = field(default_factory=dict)
    caveats: list[Caveat] = field(default_factory=list)
    shared: dict[Declaration, Hook] = field(default_factory=dict)
    """Those that the host runs from another host's file. An entry of their own would run them twice."""


@dataclass(frozen=True)
class Destination:
    host: Host
    origin: Origin
    base_folder: BaseFolder
    is_plugin: bool = False

    @property
    def is_shared(self) -> bool:
        """Whether other machines read it. What is written then must not depend on this one."""
        return self.origin is Origin.PROJECT

    @property
    def guest(self) -> Guest | None:
        return self.host.hook_format.guest if self.is_shared else None


def translate(declarations: Iterable[Declaration], destination: Destination) -> Translation:
    result, host = Translation(), destination.host
    events = host.hook_format.events if destination.is_shared else host.events
    for declared in (each for each in declarations if host.name in each.hosts):
        event = declared.event_in(host.hook_format)
        if event is None or event not in events:
            result.caveats.append(Caveat(declared, host, f"Left out: it has no {declared.event} event."))
            continue
        patterns = [pattern for tool in declared.tools for pattern in tools.patterns_for(host.hook_format, tool)]
        result.caveats += (Caveat(declared, host, text) for text in _tool_gaps(declared, host, bool(patterns)))
        if declared.tools and not patterns:
            continue
        hook = _hook(declared, event, destination, patterns)
        if destination.is_shared and (owner := _entry_owner(declared, host)):
            result.shared[declared] = hook
            result.caveats.append(Caveat(declared, host, f"It runs {owner.title}'s entry, and gets none of its own."))
            continue
        result.hooks[declared] = hook
        timeout = hook.timeout
        if declared.timeout not in (None, timeout):
            rule = "counts whole seconds" if timeout > declared.timeout else "allows no more here"
            result.caveats.append(
                Caveat(declared, host, f"Its timeout is {timeout} s, not {declared.timeout:g}: it {rule}.")
            )
        if destination.is_shared:
            result.caveats += _windows_gaps(declared, hook, host)
    return result


def _entry_owner(declared: Declaration, guest: Host) -> type[Host] | None:
    """The host that gets an entry for this hook in a file that the guest loads too."""
    for kind in HOST_TYPES:
        format = kind.hook_format
        if format.guest and format.guest.name == guest.name and kind.name in declared.hosts:
            has_tools = not declared.tools or any(tools.patterns_for(format, tool) for tool in declared.tools)
            if has_tools and declared.event_in(format):
                return kind
    return None


def _hook(declared: Declaration, event: str, destination: Destination, patterns: list[str]) -> Hook:
    host, guest, base_folder = destination.host, destination.guest, destination.base_folder
    answers = host.hook_format.answers.get(event)
    command, first_command = guarded(declared, base_folder, answers), first_guarded(declared, base_folder, answers)
    if host.hook_format.windows_command_field and answers is None:
        # The POSIX forms differ only for Git Bash, which such a host never uses.
        command = replace(command, posix=first_command.posix)
    if destination.is_shared and event in host.hook_format.blocks_without_bash:
        command, first_command = (replace(c, posix=hidden_from_powershell(c.posix)) for c in (command, first_command))
    if guest:
        patterns = patterns + [each for tool in declared.tools for each in tools.guest_patterns_for(guest, tool)]
    first_patterns = (each for tool in declared.tools for each in tools.first_patterns_for(host.hook_format, tool))
    label, timeout = destination.origin.label(declared.name), _timeout(declared, event, destination)
    first = Hook(
        label, event, tools.matcher_of(first_patterns, host.hook_format), first_command, timeout, is_labelled=True
    )
    return replace(
        first,
        matcher=tools.matcher_of(patterns, host.hook_format),
        command=command,
        guest_command=_guest_command(declared, event, destination, guest) if guest else None,
        first_form=first,
    )


def _guest_command(declared: Declaration, event: str, destination: Destination, guest: Guest) -> HookCommand:
    command = guarded(declared, destination.base_folder, guest.answers.get(event))
    return in_folder(command, guest.project_variable) if destination.is_plugin else command


def _tool_gaps(declared: Declaration, host: Host, is_written: bool) -> Iterator[str]:
    for tool in declared.tools:
        if not tools.patterns_for(host.hook_format, tool):
            replacement = host.hook_format.matchers.replaced.get(tool) or host.hook_format.matchers.replaced.get(
                tool.title()
            )
            instead = f"; it does that with {replacement}" if replacement else ""
            yield f"{'Partly covered' if is_written else 'Left out'}: it has no `{tool}` tool{instead}."
        elif not tools.is_known(tool):
            yield f"tt knows no tool called `{tool}`, and wrote the name as it is."


def _timeout(declared: Declaration, event: str, destination: Destination) -> int:
    host = destination.host
    caps = [host.hook_format.events[event].timeout_cap, host.hook_format.timeout_caps.get(event)]
    if destination.is_plugin and host.plugin_format:
        caps.append(host.plugin_format.timeout_caps.get(event))
    return min([math.ceil(declared.timeout or DEFAULT_TIMEOUT), *(int(cap) for cap in caps if cap)])


def _windows_gaps(declared: Declaration, hook: Hook, host: Host) -> Iterator[Caveat]:
    program = next(iter(declared.runner), None)
    if "bash" in windows_program_names(declared):
        yield Caveat(declared, host, "On Windows it runs only where Git Bash is installed.")
    elif not host.hook_format.windows_uses_powershell:
        needs = []
        if hook.command.argv is None or not host.hook_format.has_exec_form:
            needs.append("Git Bash")
        if program == PYTHON[0]:
            needs.append("a `python3` that is not the Microsoft Store's stub")
        if needs:
            yield Caveat(declared, host, f"On Windows it runs only with {' and '.join(needs)}.", has_local_remedy=True)
    if program in BATCH_SHIMS and any(re.search('[&|<>^%"\n]', word) for word in (*declared.runner, *declared.args)):
        yield Caveat(declared, host, f"On Windows {program} is a batch file, so cmd will interpret its arguments.")


def is_written(host: Host, hook: Hook, entries: Iterable[RegisteredHook]) -> bool:
    return any(host.hook_format.holds(entry, hook) for entry in entries)


def as_written(host: Host, hook: Hook, entries: list[RegisteredHook]) -> Hook:
    """The hook in its first form where the entries hold that, else as it is."""
    if hook.first_form and not is_written(host, hook, entries) and is_written(host, hook.first_form, entries):
        return hook.first_form
    return hook


def keeping_trust(host: Host, hook: Hook, entries: list[RegisteredHook]) -> Hook:
    """Any change would switch the hook off until its next review, so only an entry that never fires is renewed."""
    first = hook.first_form
    if not (host.trust and first):
        return hook
    kept = replace(hook, command=first.command)
    if is_written(host, kept, entries):
        return kept
    if is_written(host, first, entries) and tools.patterns_in(first.matcher) & tools.patterns_in(hook.matcher):
        return replace(kept, matcher=first.matcher)
    return hook
