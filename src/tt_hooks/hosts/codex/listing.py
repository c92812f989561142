"""Holds Codex's own list of hooks in the terms of tt's model."""

import tempfile
from pathlib import Path
from typing import Any

from tt_hooks.documents import dig
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.codex import rules
from tt_hooks.hosts.codex.fake_model import CodexModel, provider_flags
from tt_hooks.hosts.codex.server import ask_for_hooks
from tt_hooks.hosts.codex.trust import key_of
from tt_hooks.hosts.listing import Complaint, HookLister, ListedHook, Listing, NoListingError
from tt_hooks.hosts.model import LoadedHooks, RegisteredHook, Scope
from tt_hooks.hosts.smoke import inherited, offline_variables


class CodexLister(HookLister):
    def __init__(self, host: Host) -> None:
        self._host = host

    def side_effects(self, loaded: LoadedHooks) -> list[str]:
        return ["Codex may update its own databases and records of plugins, as at any start."]

    def ask(self, loaded: LoadedHooks) -> Listing:
        answer = self._answer()
        rows = [_row(row) for row in dig(answer, "hooks") if not dig(row, "isManaged")]
        complaints = [Complaint(str(dig(error, "message"))) for error in dig(answer, "errors") or ()]
        files = {hook.source.path for hook in loaded.hooks}
        for warning in map(str, dig(answer, "warnings") or ()):
            complaints.append(Complaint(warning, next((file for file in files if str(file) in warning), None)))
        unmanaged = [hook for hook in loaded.hooks if hook.source.scope is not Scope.MANAGED]
        left_out = ["the hooks of managed policy"] if len(unmanaged) < len(loaded.hooks) else []
        return Listing({hook: key_of(hook) for hook in unmanaged if _has_position(hook)}, rows, complaints, left_out)

    def _answer(self) -> Any:
        host, environment = self._host, self._host.environment
        if host.binary is None:
            raise NoListingError("its program was not found")
        if host.version is None or host.version < rules.OLDEST_TESTED:
            raise NoListingError("tt does not know this version's list of hooks")
        if not host.folder.is_dir():
            raise NoListingError("it has never been started, and has no folder")
        with tempfile.TemporaryDirectory(prefix="tt-list-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            # Plugins stay on for their hooks' sake, so their downloads get a proxy that leads nowhere.
            with CodexModel((), scratch).serving() as url:
                variables = inherited(environment.variables) | offline_variables(url)
                if environment.variables.get(host.folder_variable):
                    variables[host.folder_variable] = str(host.folder)
                # With the user's own provider, Codex would run the command that fetches its token.
                command = [str(host.binary), *provider_flags(url), "-c", "analytics.enabled=false", "app-server"]
                answer = ask_for_hooks(environment, command, variables, scratch, environment.cwd)
        if not isinstance(dig(answer, "hooks"), list):
            raise NoListingError("it gave no list")
        return answer


def _has_position(hook: RegisteredHook) -> bool:
    return len(hook.keys) >= 4 and isinstance(hook.keys[-3], int) and isinstance(hook.keys[-1], int)


def _row(row: Any) -> ListedHook:
    trust, event, file = dig(row, "trustStatus"), str(dig(row, "eventName")), dig(row, "sourcePath")
    held_back = None
    if not dig(row, "enabled"):
        held_back = "it is switched off"
    elif trust != "trusted":
        held_back = f"its trust status is {trust}"
    text = str(dig(row, "command") or dig(row, "handlerType"))
    return ListedHook(dig(row, "key"), event[:1].upper() + event[1:], text, Path(file) if file else None, held_back)
