"""Where Claude Code's settings are, which file decides each one, and those that switch hooks off."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from packaging.version import Version

from tt_hooks.documents import dig
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.claude import marketplace_policy
from tt_hooks.hosts.claude.rules import (
    IGNORES_PROJECT_MODES_SINCE,
    NAME,
    NEWEST_TESTED,
    ROOT_LOCAL_SETTINGS_SINCE,
    SAFE_MODE_SINCE,
    USER_SWITCH_WINS_SINCE,
    matchers,
)
from tt_hooks.hosts.model import RegisteredHook, Scope, Source


def policy_files(environment: Environment) -> list[Path]:
    folder = Path(
        environment.platform.pick(
            linux="/etc/claude-code",
            macos="/Library/Application Support/ClaudeCode",
            windows=r"C:\Program Files\ClaudeCode",
        )
    )
    return [folder / "managed-settings.json", *sorted((folder / "managed-settings.d").glob("[!.]*.json"))]


def settings_files(environment: Environment, folder: Path, version: Version) -> dict[Path, Scope]:
    """Lowest precedence first."""
    files = {folder / "settings.json": Scope.USER}
    files.setdefault(environment.cwd / ".claude" / "settings.json", Scope.PROJECT)
    main = Path(environment.project.main)
    shares_local = version >= ROOT_LOCAL_SETTINGS_SINCE and environment.platform.is_posix and main != environment.home
    for checkout in (environment.cwd, main) if shares_local else (environment.cwd,):
        files[checkout / ".claude" / "settings.local.json"] = Scope.LOCAL
    return files | dict.fromkeys(policy_files(environment), Scope.MANAGED)


class Layers(NamedTuple):
    """The settings files that Claude Code accepted, lowest precedence first."""

    sources: list[Source]

    def only(self, scopes: Iterable[Scope]) -> "Layers":
        return Layers([source for source in self.sources if source.scope in scopes])

    def decider(self, *keys: str) -> Source | None:
        return next((source for source in reversed(self.sources) if dig(source.document.data, *keys) is not None), None)

    def value(self, *keys: str) -> Any:
        source = self.decider(*keys)
        return source and dig(source.document.data, *keys)


FOLDER_MARKETPLACE = "skills-dir"
_FOLDER_ORIGIN = {"source": FOLDER_MARKETPLACE}

Switch = tuple[Callable[[RegisteredHook], bool], Finding]
"""Which hooks it costs, and how to say so."""


def switches(
    layers: Layers, origins: Mapping[str, Any], variables: Mapping[str, str], version: Version
) -> Iterator[Switch]:
    """`origins` has each marketplace's source, by its name."""
    yield from _policies(layers.only([Scope.MANAGED]), {**origins, FOLDER_MARKETPLACE: _FOLDER_ORIGIN})
    # A repository's `false` cannot undo the user's `true`; their own local settings can.
    personal = layers.only([Scope.USER, Scope.LOCAL]) if version >= USER_SWITCH_WINS_SINCE else layers
    deciders = (layers.decider("disableAllHooks"), personal.decider("disableAllHooks"))
    source = next((source for source in deciders if source and source.document.data["disableAllHooks"] is True), None)
    if source and layers.only([Scope.MANAGED]).value("disableAllHooks") is None:
        message = f"Claude Code silently skips hooks: `disableAllHooks` is true in the {source.scope.value} settings."
        fix = Fix("Remove that line if hooks should run.")
        yield _is_unmanaged, source.finding(Id.HOOKS_DISABLED, Status.WARN, ("disableAllHooks",), message, fix)
    own = layers.only([Scope.USER, Scope.MANAGED]) if version >= IGNORES_PROJECT_MODES_SINCE else layers
    modes: dict[str, Callable[[RegisteredHook], bool]] = {"CLAUDE_CODE_SIMPLE": _any}
    if version >= SAFE_MODE_SINCE:
        modes["CLAUDE_CODE_SAFE_MODE"] = _is_unmanaged
    for name, costs in modes.items():
        source = own.decider("env", name)
        if str(own.value("env", name) if source else variables.get(name)).lower() in ("1", "true", "yes", "on"):
            message, fix = (
                f"Claude Code silently skips hooks: {name} is set.",
                Fix(f"Unset {name} if hooks should run."),
            )
            in_file = source and source.finding(Id.HOOKS_DISABLED, Status.WARN, ("env", name), message, fix)
            yield costs, in_file or Finding(Id.HOOKS_DISABLED, Status.WARN, message, fix, NAME)


def forbids_folder_plugins(policy: Layers) -> bool:
    return _forbidding_key(policy, _FOLDER_ORIGIN) is not None


def _forbidding_key(policy: Layers, origin: Any) -> str | None:
    for key in (marketplace_policy.BLOCK_LIST, *marketplace_policy.ALLOW_LISTS):
        lists = [found for source in policy.sources if isinstance(found := dig(source.document.data, key), list)]
        is_block_list = key == marketplace_policy.BLOCK_LIST
        covers = marketplace_policy.blocks if is_block_list else marketplace_policy.allows
        is_listed = any(covers(entry, origin, matchers(NEWEST_TESTED)) for found in lists for entry in found)
        if lists and is_listed == is_block_list:
            return key
    return None


def _policies(policy: Layers, origins: Mapping[str, Any]) -> Iterator[Switch]:
    def blocked(key: str, lost: str) -> Finding:
        source = policy.decider(key)
        assert source
        message = f"Claude Code silently skips {lost}: managed policy sets `{key}`."
        return source.finding(
            Id.POLICY_BLOCKS_HOOKS, Status.FAIL, (key,), message, Fix("Ask whoever manages this machine.")
        )

    def is_unapproved(hook: RegisteredHook) -> bool:
        plugin = hook.source.plugin
        approved = plugin and not _in_folder_plugin(hook) and policy.value("enabledPlugins", plugin.id) is True
        return _is_unmanaged(hook) and not approved

    def is_outside_marketplaces(hook: RegisteredHook) -> bool:
        return _in_folder_plugin(hook) if hook.source.plugin else _is_unmanaged(hook)

    if policy.value("disableAllHooks") is True:
        yield _any, blocked("disableAllHooks", "every hook")
    if policy.value("allowManagedHooksOnly") is True:
        yield is_unapproved, blocked("allowManagedHooksOnly", "all but managed hooks")
    locked = policy.value("strictPluginOnlyCustomization")
    if locked is True or (isinstance(locked, list) and "hooks" in locked):
        yield is_outside_marketplaces, blocked("strictPluginOnlyCustomization", "hooks from outside a marketplace")
    for name, origin in origins.items():
        if key := _forbidding_key(policy, origin):
            lost = "plugins in the skills folder" if name == FOLDER_MARKETPLACE else f"plugins from marketplace {name}"
            yield partial(_is_from, name), blocked(key, lost)


def _any(hook: RegisteredHook) -> bool:
    return True


def _is_unmanaged(hook: RegisteredHook) -> bool:
    return hook.source.scope is not Scope.MANAGED


def _in_folder_plugin(hook: RegisteredHook) -> bool:
    return _is_from(FOLDER_MARKETPLACE, hook)


def _is_from(marketplace: str, hook: RegisteredHook) -> bool:
    return hook.source.plugin is not None and hook.source.plugin.id.endswith(f"@{marketplace}")
