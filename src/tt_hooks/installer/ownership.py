"""Recognises tt's files and entries on a host, with or without a receipt."""

import json
import os
import shlex
from contextlib import suppress
from pathlib import Path

from tt_hooks.documents import DocumentError, read_bytes
from tt_hooks.environment import Environment
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import HookDefinition, InstallTarget, RegisteredHook, Scope
from tt_hooks.installer.receipt import Receipt
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.own_hook import NAME, STUB_NAME, is_tt
from tt_hooks.manifests.skill import MARK
from tt_hooks.runtime.text import decode

NAMES = ("tt", "tt-hooks")
"""For the skill and the plugin. The second is for a machine where another tool has taken the first."""


def all_targets(host: Host) -> list[InstallTarget]:
    return [install_target for name in NAMES for install_target in host.install_targets(name)]


def own_files(install_target: InstallTarget) -> list[Path]:
    hooks_file = install_target.hooks_file if install_target.owns_hooks_file else None
    return [file for file in (install_target.plugin_manifest, hooks_file, install_target.skill_file) if file]


def is_own_folder(host: Host, folder: Path, receipt: Receipt) -> bool:
    is_known = str(folder) in receipt.folders or any(map(bears_our_mark, _places_in(host, folder)))
    return is_known or any(map(_is_corrupt, host.install_targets(folder.name)))


def is_taken(host: Host, folder: Path, receipt: Receipt) -> bool:
    """Whether someone else's skill or plugin is there."""
    return any(_text(file).strip() for file in _places_in(host, folder)) and not is_own_folder(host, folder, receipt)


def bears_our_mark(file: Path) -> bool:
    text = _text(file)
    return MARK in text or STUB_NAME in text or f' {Origin.USER.value}"' in text


def is_own(hook: RegisteredHook) -> bool:
    """Only the user's own files count. A repository or a policy can hold no more than a look-alike."""
    source = hook.source
    return not source.from_project and source.scope is not Scope.MANAGED and is_tt(hook)


def installed_name(hook: HookDefinition) -> str | None:
    """For all that a plain install writes: tt's own hook, and those that the user's config declares."""
    return Origin.USER.label_of(hook) or (NAME if is_tt(hook) else None)


def has_traces(host: Host, environment: Environment, receipt: Receipt) -> bool:
    files = (
        file for install_target in all_targets(host) for file in (install_target.hooks_file, *own_files(install_target))
    )
    return install_key(host, environment) in receipt.installs or any(map(bears_our_mark, files))


def install_key(host: Host, environment: Environment) -> list[str]:
    return [host.name, str(host.folder) if environment.variables.get(host.folder_variable) else ""]


def data_folder_of(hook: RegisteredHook) -> Path | None:
    """The data folder that one of tt's hooks was installed with."""
    try:
        words = hook.args or shlex.split(hook.posix_command)
    except ValueError:
        return None
    return next((Path(word).parent.parent for word in words if word.endswith(STUB_NAME)), None)


def _is_corrupt(install_target: InstallTarget) -> bool:
    """A plugin with every file of ours in place and no JSON that parses works for nobody, and has lost our mark."""
    if not (install_target.plugin_manifest and all(map(os.path.isfile, own_files(install_target)))):
        return False
    for file in (install_target.plugin_manifest, install_target.hooks_file):
        with suppress(ValueError, RecursionError):
            json.loads(_text(file))
            return False
    return True


def _places_in(host: Host, folder: Path) -> list[Path]:
    return [file for install_target in host.install_targets(folder.name) for file in own_files(install_target)]


def _text(file: Path) -> str:
    try:
        return decode(read_bytes(file) or b"")[0] if os.path.exists(file) else ""
    except DocumentError:
        return ""
