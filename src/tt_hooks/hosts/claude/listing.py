"""Asks Claude Code which hooks it loads, with every hook, server and helper that tt can switch off switched off."""

import json
import shutil
import tempfile
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.documents import dig, read_json, table_at
from tt_hooks.errors import TtError
from tt_hooks.findings import Id
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.claude.smoke import ClaudeSmokeDriver
from tt_hooks.hosts.listing import Complaint, HookLister, ListedHook, Listing, NoListingError
from tt_hooks.hosts.model import InstallTarget, LoadedHooks, RegisteredHook, Scope
from tt_hooks.platform import search_path
from tt_hooks.platform.processes import run_bounded

_LAST_KNOWN_WITHOUT_LIST = Version("2.1.240")
_SECONDS = 30
_OUTPUT_LIMIT = 32 << 20
_REQUEST = {"type": "control_request", "request_id": "tt", "request": {"subtype": "get_hooks_listing"}}
_SWITCHED_OFF = {"disableAllHooks": True, "proxyAuthHelper": ""}
_SOURCES = {Scope.USER: "userSettings", Scope.PROJECT: "projectSettings", Scope.LOCAL: "localSettings"}
_POLICIES = {
    "managedOnly": "policy allows only managed hooks",
    "pluginOnly": "policy allows only plugins' hooks",
}


class ClaudeLister(HookLister):
    def __init__(self, host: Host) -> None:
        self._host = host

    def side_effects(self, loaded: LoadedHooks) -> list[str]:
        effects = ["Claude Code may update its own state files, as at any start."]
        if _has_managed_hooks(loaded):
            effects.append("It runs the session hooks of managed policy, which tt cannot switch off.")
        return effects

    def ask(self, loaded: LoadedHooks) -> Listing:
        # Without a terminal Claude Code asks for no trust, and would obey a stranger's settings.
        is_trusted = loaded.project_trusted
        with tempfile.TemporaryDirectory(prefix="tt-list-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            reply = _reply(self._host, scratch, self._host.environment.cwd if is_trusted else scratch)
        asked = [hook for hook in loaded.hooks if is_trusted or not hook.source.from_project]
        listing = self._listing(reply, asked)
        if len(asked) < len(loaded.hooks):
            listing.left_out.append("this project's hooks, since the folder is not trusted")
        if any(not _is_listed(hook) for hook in asked):
            listing.left_out.append("the hooks of skills, agents and managed policy, which it does not list")
        return listing

    def ask_about_install(self, target: InstallTarget, loaded: LoadedHooks) -> Listing:
        if _has_managed_hooks(loaded):
            raise NoListingError("asking would start the hooks of managed policy")
        host = self._host
        if host.in_sandbox():
            raise NoListingError("tt is inside its sandbox")
        with tempfile.TemporaryDirectory(prefix="tt-list-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            folder = scratch / "config"
            if target.owns_hooks_file:
                shutil.copytree(target.folder, folder / target.folder.relative_to(host.folder))
            else:
                folder.mkdir()
                settings = read_json(target.hooks_file)
                hooks = {"hooks": table_at(settings and settings.data, "hooks")}
                (folder / target.hooks_file.name).write_text(json.dumps(hooks), encoding="utf-8")
            variables = {**host.environment.variables, host.folder_variable: str(folder)}
            reply = _reply(host.at(replace(host.environment, variables=variables)), scratch, scratch)
        return self._listing(reply, [hook for hook in loaded.hooks if hook.source.path == target.hooks_file])

    def _listing(self, reply: dict[str, Any], hooks: list[RegisteredHook]) -> Listing:
        # tt's own switch hides whether the user has set theirs.
        keys = {hook: _key(hook) for hook in hooks if _is_listed(hook) and hook.dropped_by is not Id.HOOKS_DISABLED}
        unknowable = {_key(hook) for hook in hooks if hook not in keys}.difference(keys.values())
        forbidden = "policy disables all hooks" if dig(reply, "policy", "disabledByPolicy") else None
        rows = (self._row(row, forbidden) for row in reply["hooks"] if dig(row, "source") != "policySettings")
        complaints = [_complaint(error) for error in reply.get("errors") or () if isinstance(error, dict)]
        complaints += (Complaint(text) for key, text in _POLICIES.items() if dig(reply, "policy", key))
        return Listing(keys, [row for row in rows if row.key not in unknowable], complaints)

    def _row(self, row: Any, held_back: str | None) -> ListedHook:
        source, event, kind, text = (str(dig(row, key)) for key in ("source", "event", "type", "commandText"))
        place, matcher = str(dig(row, "pluginName") or source), str(dig(row, "matcher") or "")
        key = (place, event, matcher, kind, _letters(text) if kind == "command" else "")
        return ListedHook(key, event, text, None, held_back)


def _reply(host: Host, scratch: Path, cwd: Path) -> dict[str, Any]:
    if host.binary is None:
        raise NoListingError("its program was not found")
    if host.version is None or host.version <= _LAST_KNOWN_WITHOUT_LIST:
        raise NoListingError("this version has no list of hooks")
    # The start of a smoke turn: no credential helper or server, and a proxy that leads nowhere.
    driver = ClaudeSmokeDriver(host.environment, host.folder)
    try:
        with driver.model((), scratch).serving() as url:
            start = driver.host_command(host.binary, url, scratch)
            command, at = list(start.command), start.command.index("--settings") + 1
            settings = scratch / command[at]
            settings.write_text(json.dumps(json.loads(settings.read_bytes()) | _SWITCHED_OFF), encoding="utf-8")
            command[at] = str(settings)
            done = run_bounded(
                host.environment.platform,
                [*command, "--input-format", "stream-json"],
                variables=search_path.for_child(start.variables),
                cwd=cwd,
                stdin=json.dumps(_REQUEST).encode() + b"\n",
                timeout=_SECONDS,
                waits_for_output=False,
                output_limit=_OUTPUT_LIMIT,
            )
    except TtError as error:
        raise NoListingError(str(error).rstrip(".")) from None
    except OSError as error:
        raise NoListingError(f"it cannot be started ({error.strerror})") from None
    response = _response(done.stdout)
    if isinstance(dig(response, "response", "hooks"), list):
        return table_at(response, "response")
    if done.status is None:
        raise NoListingError(f"it gave no answer in {_SECONDS} seconds")
    said = dig(response, "error") or done.stderr.decode(errors="replace").strip().partition("\n")[0]
    raise NoListingError(f"it gave no list ({said})" if said else "it gave no list")


def _response(output: bytes) -> Any:
    for line in output.split(b"\n"):
        try:
            message = json.loads(line)
        except ValueError:
            continue
        if dig(message, "type") == "control_response":
            return dig(message, "response")
    return None


def _has_managed_hooks(loaded: LoadedHooks) -> bool:
    return any(hook.source.scope is Scope.MANAGED and hook.active for hook in loaded.hooks)


def _is_listed(hook: RegisteredHook) -> bool:
    return not hook.source.within and hook.source.scope is not Scope.MANAGED


def _key(hook: RegisteredHook) -> Hashable:
    source = hook.source
    place = source.plugin.id if source.plugin else _SOURCES.get(source.scope)
    text = _letters("".join([hook.command or "", *(hook.args or ())])) if hook.kind == "command" else ""
    return place, hook.event, hook.matcher or "", hook.kind, text


def _letters(command: str) -> str:
    """The list is made for display, so it joins arguments and may change white space."""
    return "".join(command.split())


def _complaint(error: dict[str, Any]) -> Complaint:
    text = ": ".join(str(error[key]) for key in ("path", "message") if error.get(key))
    return Complaint(text, Path(str(error["file"])) if error.get("file") else None)
