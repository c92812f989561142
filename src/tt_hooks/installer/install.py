"""Plans an install, and proves it afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tt_hooks import __version__
from tt_hooks.changes.atomic import missing_folders
from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.config import load_config
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Id
from tt_hooks.hosts.base import Host, Position
from tt_hooks.hosts.formats import Hook
from tt_hooks.hosts.listing import NoListingError
from tt_hooks.hosts.model import InstallTarget, LoadedHooks
from tt_hooks.installer import declared, ownership, runtime_copy, status_line
from tt_hooks.installer.own_command import own_command
from tt_hooks.installer.probe import Answer, probe
from tt_hooks.installer.receipt import FILE_NAME, Receipt
from tt_hooks.installer.shared_files import SharedFiles, refuse_broken_files
from tt_hooks.installer.uninstall import plan_removal
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.own_hook import OwnHook
from tt_hooks.manifests.render import json_bytes, plugin_manifest
from tt_hooks.manifests.skill import MARK, skill_text
from tt_hooks.manifests.translation import Caveat, Translation

_SWITCHES = (Id.HOOKS_DISABLED, Id.POLICY_BLOCKS_HOOKS)


@dataclass
class HostInstall:
    host: Host
    install_target: InstallTarget
    hooks: list[Hook]
    declared: Translation
    """The hooks in the user's config."""
    positions: list[Position] = field(default_factory=list)
    unreviewed: dict[Position, Hook] = field(default_factory=dict)
    """What the host will skip until someone trusts it."""
    answer: Answer | None = None
    trust_confirmed: bool | None = None
    load_confirmed: bool | None = None
    """Whether the host's own list has the hooks, where that is asked apart from their trust."""
    load_remark: str = ""
    """Why it does not, or why it could not be asked."""
    obstacles: list[Finding] = field(default_factory=list)
    """What keeps the host from loading the hooks: a setting, a policy, or a program that does not start."""


@dataclass
class Install:
    plan: Plan
    hosts: list[HostInstall]
    caveats: list[Caveat]
    receipt: Receipt


def plan_install(
    environment: Environment, hosts: Sequence[Host], *, with_status_line: bool = False, after: Plan | None = None
) -> Install:
    plan = after.copy() if after else Plan()
    plan.rely_on(environment.data_folder / FILE_NAME, Owner.PRIVATE)
    receipt = Receipt.load(environment.data_folder)
    interpreter = runtime_copy.choose_interpreter(environment, receipt)
    own_hook = runtime_copy.own_hook_for(environment, interpreter)
    runtime_copy.plan_copy(plan, environment, interpreter)
    declarations = load_config(environment.config_file).hooks
    installs = [
        _plan_host(plan, receipt, environment, host, own_hook, declarations, with_status_line) for host in hosts
    ]
    created = (str(folder) for change in plan.visible if change.new for folder in missing_folders(change.path))
    receipt.folders = sorted({*receipt.folders, *created})
    receipt.switch_to(str(interpreter))
    plan.put(environment.data_folder / FILE_NAME, receipt.to_bytes(), Owner.PRIVATE)
    caveats = [caveat for target in installs for caveat in target.declared.caveats]
    return Install(plan, installs, [*declared.missing_scripts(declarations), *caveats], receipt)


def plan_trust(planned: Install, environment: Environment) -> None:
    """Adds trust for the unreviewed hooks as the plan holds them, whatever the config may declare by now."""
    for target in planned.hosts:
        if target.unreviewed:
            file = target.install_target.hooks_file
            shared = SharedFiles(planned.plan, planned.receipt, target.host, file, ownership.installed_name)
            shared.trust(target.unreviewed)
            target.unreviewed = shared.untrusted(target.unreviewed)
    planned.plan.put(environment.data_folder / FILE_NAME, planned.receipt.to_bytes(), Owner.PRIVATE)


def prove(planned: Install, environment: Environment) -> None:
    for target in planned.hosts:
        _prove(target, environment)


def _plan_host(
    plan: Plan,
    receipt: Receipt,
    environment: Environment,
    host: Host,
    own_hook: OwnHook,
    declarations: Sequence[Declaration],
    with_status_line: bool,
) -> HostInstall:
    loaded = host.load()
    install_target = _choose_target(host, loaded, receipt)
    if (
        host.hook_format.windows_uses_powershell
        and not environment.platform.is_posix
        and (path := own_hook.unquotable_on_windows)
    ):
        hint = "Set TT_HOME to a folder, and install with a Python, whose path has no % in it."
        raise TtError(f"{host.title} cannot be given {path}: cmd would expand the % in it.", hint=hint)
    users = declared.user_hooks(environment, declarations, host, is_plugin=install_target.plugin_manifest is not None)
    target = HostInstall(host, install_target, own_hook.hooks(host), users)
    hooks, owner_of = [*target.hooks, *users.hooks.values()], ownership.installed_name
    plan_removal(plan, receipt, environment, host, keep=install_target)
    name = install_target.folder.name
    if install_target.owns_hooks_file:
        plan.put(install_target.hooks_file, json_bytes(host.hook_format.document(hooks)), Owner.TT)
    else:
        refuse_broken_files(loaded, [install_target.hooks_file, *([host.trust.file] if host.trust else [])], owner_of)
        shared = SharedFiles(plan, receipt, host, install_target.hooks_file, owner_of)
        registered = shared.register(hooks)
        target.positions, target.unreviewed = list(registered), shared.untrusted(registered)
    if install_target.plugin_manifest:
        manifest = plugin_manifest(name, __version__, f"Records what agents read. {MARK}.", "tt-hooks")
        plan.put(install_target.plugin_manifest, json_bytes(manifest), Owner.TT)
    skill = skill_text(name, own_command(environment), environment.platform.is_posix)
    plan.put(install_target.skill_file, skill.encode(), Owner.TT)
    settings = host.status_line_file
    if settings and (with_status_line or status_line.is_outdated(host.status_line_key, settings, own_hook)):
        refuse_broken_files(loaded, [settings], owner_of)
        SharedFiles(plan, receipt, host, settings, owner_of).wire_status_line(own_hook)
    if (key := ownership.install_key(host, environment)) not in receipt.installs:
        receipt.installs.append(key)
    return target


def _choose_target(host: Host, loaded: LoadedHooks, receipt: Receipt) -> InstallTarget:
    plugins = {hook.source.plugin for hook in loaded.hooks if hook.source.plugin}
    for name in ownership.NAMES:
        install_target = host.choose_target(name)
        # Of two plugins with one name, a host loads only one.
        has_namesake = any(
            plugin.id.startswith(f"{name}@") and plugin.root != install_target.folder for plugin in plugins
        )
        if not (install_target.plugin_manifest and has_namesake) and not ownership.is_taken(
            host, install_target.folder, receipt
        ):
            return install_target
    raise TtError("another skill or plugin has this name", file=install_target.folder, hint="Rename it.")


def _prove(target: HostInstall, environment: Environment) -> None:
    host, file = target.host, target.install_target.hooks_file
    loaded = host.load()
    own = [hook for hook in loaded.hooks if hook.source.path == file and ownership.is_own(hook)]
    target.answer = probe(own[0], host, environment) if own else Answer(None, f"{host.title} would not load the file")
    if target.answer.python is None:
        reason = f"The hook for {host.title} did not answer: {target.answer.problem}."
        raise TtError(reason, hint="Every change was taken back.")
    dropped = {hook.dropped_by for hook in own}
    target.obstacles = [found for found in loaded.findings if found.id in _SWITCHES and found.id in dropped]
    if fault := host.installation.fault(host.name, always_start=True):
        target.obstacles.append(fault)
    elif host.trust and not target.unreviewed:
        target.trust_confirmed = host.trust.confirm(file, target.positions)
    elif not target.obstacles:
        _confirm_loading(target, loaded)


def _confirm_loading(target: HostInstall, loaded: LoadedHooks) -> None:
    lister = target.host.lister()
    try:
        listing = lister.ask_about_install(target.install_target, loaded) if lister else None
    except NoListingError as error:
        target.load_remark = str(error)
        return
    if listing and any(hook.active for hook in listing.keys):
        target.load_remark = next(iter(listing.dropped().values()), "")
        target.load_confirmed = not target.load_remark
