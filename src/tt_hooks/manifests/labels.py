"""How the entries of declared hooks are told from all others, on any machine.

Hosts reject or strip unknown keys, and a plain program's arguments leave no room for a mark. But they keep a
label, and show it while the hook runs.
"""

from enum import Enum

from tt_hooks.hosts.model import HookDefinition, RegisteredHook, Scope


class Origin(Enum):
    PROJECT = "(tt.toml)"
    USER = "(tt config)"

    def label(self, name: str) -> str:
        return f"{name} {self.value}"

    def label_of(self, hook: HookDefinition) -> str | None:
        """The hook's label, if it is one of these."""
        return hook.label if hook.label and hook.label.partition(" ")[2] == self.value else None

    def claims(self, hook: RegisteredHook) -> bool:
        """A built plugin bears its project's labels, but its declarations lie elsewhere."""
        source = hook.source
        is_in_place = source.scope is Scope.PROJECT if self is Origin.PROJECT else not source.from_project
        return is_in_place and self.label_of(hook) is not None
