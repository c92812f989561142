"""`tt doctor --plugin`: the static checks, on a plugin that is not installed. None of its code is started."""

import os
import re
import shlex
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from tt_hooks.config import Config
from tt_hooks.doctor import checks
from tt_hooks.doctor.analysis.verdicts import findings_on_windows
from tt_hooks.doctor.archive import unpack
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.runner import Report, run_each
from tt_hooks.documents import Document, DocumentError, dig, read_json
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts import PLUGIN_FORMATS, all_hosts
from tt_hooks.hosts.model import Plugin, RegisteredHook
from tt_hooks.manifests.labels import Origin

_DEEPEST_PLUGIN = 3
_GUARDED_FILE = re.compile(r"""\[ -e "\$\w+"/((?:'[^']*'|\\.|[^\s'"\\])+) \]""")


def check_plugin(environment: Environment, path: Path, host_names: Collection[str]) -> Report:
    path = Path(os.path.realpath(path))
    if not (path.is_dir() or path.is_file()):
        raise TtError("there is no such folder or archive", file=path)
    with tempfile.TemporaryDirectory(prefix="tt-plugin-") as name:
        scratch = Path(name).resolve()
        if path.is_dir():
            return _check_folder(environment, path, scratch / "data", host_names)
        unpack(path, unpacked := scratch / "archive")
        report = _check_folder(environment, _root_in(unpacked), scratch / "data", host_names)
        return replace(report, findings=[_as_if_in(path, unpacked, found) for found in report.findings])


def _root_in(folder: Path) -> Path:
    """Many archives wrap everything in one folder."""
    roots = _plugins_in(folder)
    return roots[0] if len(roots) == 1 else folder


def _plugins_in(folder: Path) -> list[Path]:
    """The roots of those that lie least deep."""
    for depth in range(_DEEPEST_PLUGIN + 1):
        patterns = ("*/" * depth + plugin.manifest for plugin in PLUGIN_FORMATS)
        if roots := {manifest.parent.parent for pattern in patterns for manifest in folder.glob(pattern)}:
            return sorted(roots)
    return []


def _check_folder(environment: Environment, root: Path, data: Path, host_names: Collection[str]) -> Report:
    known = all_hosts(environment)
    asked = {
        host: host.plugin_format for host in known if host.plugin_format and (not host_names or host.name in host_names)
    }
    if not asked:
        raise TtError("tt knows no plugins for this host.", hint="Leave out --host.")
    hosts = {host: manifest for host, plugin in asked.items() if (manifest := plugin.manifest_in(root))}
    if not hosts:
        wanted = " or ".join(plugin.manifest for plugin in asked.values())
        inner = ", ".join(other.relative_to(root).as_posix() for other in _plugins_in(root) if other != root)
        fix = Fix(
            f"Name one plugin's folder: {inner}." if inner else "Name the plugin's own folder, or add a manifest."
        )
        return Report(
            [], [Finding(Id.PLUGIN_MANIFEST_INVALID, Status.FAIL, f"It has no {wanted}.", fix, file=root)], Config()
        )
    manifests = list(filter(None, map(_manifest, hosts.values())))
    name = next((str(name) for manifest in manifests if (name := dig(manifest.data, "name"))), root.name)
    contexts = [
        HostContext(environment, host, host.load_plugin(Plugin(name, root, data)), known, is_uninstalled_plugin=True)
        for host in hosts
    ]
    findings = [found for context in contexts for found in _findings(context, root, hosts[context.host])]
    return Report(contexts, [*findings, *_versions(name, manifests)], Config())


def _manifest(path: Path) -> Document | None:
    try:
        return read_json(path)
    except DocumentError:
        return None  # The host's loader reports it.


def _findings(context: HostContext, root: Path, manifest: Path) -> Iterator[Finding]:
    yield from context.loaded.findings
    yield from run_each(checks.for_plugin(), context)
    for hook in context.loaded_commands:
        yield from _unshipped_files(context, hook, root)
        yield from _scripts_outside(context, hook, root)
        yield from findings_on_windows(context, hook, Status.WARN)
    loaded = [hook for hook in context.loaded.hooks if not hook.dropped_by]
    routes = dict.fromkeys(hook.event + (f" ({hook.matcher})" if hook.matcher else "") for hook in loaded)
    message = f"{context.host.title} loads {'hooks for ' + ', '.join(routes) if routes else 'no hook from it'}."
    found = context.finding(Id.ROUTES, Status.OK if routes else Status.INFO, message)
    yield replace(found, file=loaded[0].source.path if loaded else manifest)


def _unshipped_files(context: HostContext, hook: RegisteredHook, root: Path) -> Iterator[Finding]:
    """No other check reads the Python or JavaScript guard of tt's exec form, or knows what a `{here}` path is for."""
    if not Origin.PROJECT.label_of(hook):
        return
    arguments = context.host.launch(hook, context.loaded).args or ()
    script = [Path(argument) for argument in arguments if argument.startswith(str(root))][:1]
    others = [root / shlex.split(word)[0] for word in _GUARDED_FILE.findall(hook.posix_command)]
    for path in (*script, *others):
        if not os.path.exists(path):
            message = f"{path} does not exist, so this {hook.event} hook cannot do its work."
            yield hook.finding(Id.SCRIPT_MISSING, Status.WARN, message, Fix("Build the plugin again.", "tt build"))


def _scripts_outside(context: HostContext, hook: RegisteredHook, root: Path) -> Iterator[Finding]:
    """These are there for the plugin's author, but not in the copy that a host installs."""
    for script in dict.fromkeys(context.analyser.analyse(hook).trace.scripts):
        real = Path(os.path.realpath(script))
        climbs_out = Path(script).is_relative_to(root)
        is_personal = script in hook.text and real.is_relative_to(context.environment.home)
        if not real.is_relative_to(root) and (climbs_out or is_personal):
            message = f"This {hook.event} hook runs {real}, which is not part of the plugin."
            yield hook.finding(Id.PATH_NOT_PORTABLE, Status.WARN, message, Fix("Copy it into the plugin."))


def _versions(name: str, manifests: list[Document]) -> Iterator[Finding]:
    stated = {str(version): manifest for manifest in manifests if (version := dig(manifest.data, "version"))}
    for version, manifest in list(stated.items())[-1:]:
        found = Finding(
            Id.PLUGIN_VERSION, Status.OK, f"{name} {version}.", None, None, manifest.path, manifest.line("version")
        )
        message, fix = f"Its manifests disagree on the version: {' and '.join(stated)}.", Fix("Give both the same.")
        yield found if len(stated) == 1 else replace(found, status=Status.WARN, message=message, fix=fix)
    if manifests and not stated:
        yield Finding(Id.PLUGIN_VERSION, Status.INFO, f"{name} states no version.", file=manifests[0].path)


def _as_if_in(archive: Path, scratch: Path, found: Finding) -> Finding:
    def moved(text: str) -> str:
        return text.replace(str(scratch), str(archive))

    fix = found.fix and Fix(moved(found.fix.text))
    file = found.file and Path(moved(str(found.file)))
    return replace(found, message=moved(found.message), fix=fix, file=file, evidence=tuple(map(moved, found.evidence)))
