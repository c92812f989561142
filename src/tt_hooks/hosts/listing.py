"""A host's own account of the hooks that it loads."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from tt_hooks.hosts.model import InstallTarget, LoadedHooks, RegisteredHook

_MOST_COMPLAINTS = 3


class NoListingError(Exception):
    """The host cannot be asked, or gave no list. The text says why, as a clause."""


class ListedHook(NamedTuple):
    key: Hashable
    event: str
    text: str
    file: Path | None
    held_back: str | None = None
    """Why the host will not run it, although it lists it."""


class Complaint(NamedTuple):
    text: str
    file: Path | None = None


@dataclass
class Listing:
    keys: dict[RegisteredHook, Hashable]
    """The hooks that this list can speak for, each with the key that it would have there."""
    hooks: Sequence[ListedHook] = ()
    complaints: Sequence[Complaint] = ()
    left_out: list[str] = field(default_factory=list)
    """What the list does not cover, and why."""

    def dropped(self) -> dict[RegisteredHook, str]:
        """The hooks that tt's model calls active and the host will not run, each with the host's reason."""
        rows = {row.key: row for row in self.hooks}
        reasons = {}
        for hook, key in self.keys.items():
            reason = rows[key].held_back if key in rows else self._complaint_about(hook.source.path)
            if hook.active and reason:
                reasons[hook] = reason
        return reasons

    def _complaint_about(self, file: Path) -> str:
        about_it = [each.text for each in self.complaints if each.file == file]
        general = [each.text for each in self.complaints if each.file is None]
        said = "; ".join((about_it or general)[:_MOST_COMPLAINTS])
        return " ".join(said.split()).rstrip(".") or "it is missing from the host's list, which gives no reason"


class HookLister(Protocol):
    """Asks the installed program. Both questions raise NoListingError."""

    def side_effects(self, loaded: LoadedHooks) -> list[str]:
        """What asking may do that tt cannot prevent, as sentences."""

    def ask(self, loaded: LoadedHooks) -> Listing:
        """What it loads here, without starting the user's or the project's hooks, servers or helpers."""

    def ask_about_install(self, target: InstallTarget, loaded: LoadedHooks) -> Listing | None:
        """What it loads from a copy of tt's files. None where confirming their trust already tells."""
        return None
