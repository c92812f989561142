"""Tells which form of a declared hook a host's file holds."""

from collections.abc import Iterable
from dataclasses import replace

from tt_hooks.hosts.base import Host
from tt_hooks.hosts.formats import Hook
from tt_hooks.hosts.model import RegisteredHook


def is_written(host: Host, hook: Hook, entries: Iterable[RegisteredHook]) -> bool:
    return any(host.hook_format.holds(entry, hook) for entry in entries)


def as_written(host: Host, hook: Hook, entries: list[RegisteredHook]) -> Hook:
    """The hook in its first form where the entries hold that, else as it is."""
    if hook.first_form and not is_written(host, hook, entries) and is_written(host, hook.first_form, entries):
        return hook.first_form
    return hook


def keeping_trust(host: Host, hook: Hook, entries: list[RegisteredHook]) -> Hook:
    """A new command would switch the hook off until its next review. Only a matcher that missed tools is worth that."""
    if host.trust and hook.first_form:
        kept = replace(hook, command=hook.first_form.command)
        if is_written(host, kept, entries):
            return kept
    return hook
