"""Gives each hook a name and an owner, and finds hooks by either.

A name comes from what the hook runs and never from its position. It is unique on its host, and a hook that two hosts
share has the same name on both.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.installer.ownership import is_own
from tt_hooks.manifests.labels import Origin
from tt_hooks.redaction import mask_secrets
from tt_hooks.spelling import nearest
from tt_hooks.wording import listed

TT = "tt"
DECLARING_FILES = {Origin.PROJECT: "tt.toml", Origin.USER: "tt-config"}
_LONGEST_STEM = 32
_SAYS_NOTHING = ("index", "main", "cli", "run", "hook", "hooks", "dist", "build", "bin", "src", "lib", "scripts")


def name_hooks(hooks: Sequence[RegisteredHook], environment: Environment, host_folders: list[Path]) -> None:
    """For the hooks of one host. A declared hook keeps its name; the rest get the shortest form that is unique."""
    others = []
    for hook in hooks:
        if given := _given_name(hook):
            hook.name, hook.owner = given
        else:
            others.append(hook)
    if others:
        _name_by_command(others, environment, host_folders)
    declared = {hook.name: hook for hook in reversed(hooks) if hook.owner in DECLARING_FILES.values()}
    forms = {hook: _forms(hook) for hook in hooks}
    uses = Counter(form for its_own in forms.values() for form in its_own)
    copies: Counter[str] = Counter()
    for hook, its_own in forms.items():
        if declared.get(hook.name) is not hook:
            hook.name = next((form for form in its_own if uses[form] == 1), its_own[-1])
        copies[hook.name] += 1
        if copies[hook.name] > 1:
            hook.name += f"-{copies[hook.name]}"


def select(hooks: Iterable[RegisteredHook], wanted: str) -> list[RegisteredHook]:
    """Those with this name, on any host, and those of this owner. A longer form of a name always works."""
    known = list(hooks)
    if chosen := [hook for hook in known if wanted in (hook.name, hook.owner, _plugin_id(hook))]:
        return chosen
    alike = [hook for hook in known if wanted in _forms(hook)]
    if alike and len(alike) == len({hook.source.host for hook in alike}):
        return alike
    if alike:
        names = listed([f"`{name}`" for name in dict.fromkeys(hook.name for hook in alike)])
        raise TtError(f"Several hooks go by `{wanted}`.", hint=f"Choose among {names}.")
    meant = nearest(wanted, [name for hook in known for name in (hook.name, hook.owner) if name])
    hint = f"Did you mean `{meant}`?" if meant else "`tt hooks` lists the names and owners."
    raise TtError(f"No hook or owner is called `{wanted}`.", hint=hint)


def _plugin_id(hook: RegisteredHook) -> str | None:
    return hook.source.plugin.id if hook.source.plugin else None


def _forms(hook: RegisteredHook) -> list[str]:
    """`guard`, `guard:Stop` and `guard:Stop:3fa9`."""
    stem, source = hook.name.partition(":")[0], hook.source
    definition = (source.scope.value, _plugin_id(hook), source.within, hook.matcher, hook.condition, hook.text)
    digest = zlib.crc32(ascii(definition).encode()) & 0xFFFF
    with_event = f"{stem}:{_slug(hook.event)}"
    return [stem, with_event, f"{with_event}:{digest:04x}"]


def _plugin_name(hook: RegisteredHook) -> str | None:
    return (_plugin_id(hook) or "").partition("@")[0] or None


def _given_name(hook: RegisteredHook) -> tuple[str, str | None] | None:
    """With its owner, for a hook that tt wrote."""
    if is_own(hook):
        return TT, TT
    for origin, file in DECLARING_FILES.items():
        if label := origin.label_of(hook):
            is_from_plugin = hook.source.plugin and not origin.claims(hook)
            return _slug(label.partition(" ")[0], len(label)), _plugin_name(hook) if is_from_plugin else file
    return None


def _name_by_command(hooks: list[RegisteredHook], environment: Environment, host_folders: list[Path]) -> None:
    # Late, since a machine with only tt's hooks has no use for its patterns.
    from tt_hooks.doctor.origins import hook_programs, package_of, start_of

    starts = {hook: start for hook in hooks if (start := start_of(hook))}
    programs = hook_programs(starts)
    packages = {start: package_of(start, environment, host_folders) for start in set(starts.values())}
    for hook in hooks:
        hook.name, hook.owner = _slug(hook.kind), _plugin_name(hook)
        if start := starts.get(hook):
            owner = hook.owner or packages[start] or programs.get(start.word)
            hook.owner = owner and mask_secrets(owner)
            hook.name = _stem(hook, start.word, start.subcommands)


def _stem(hook: RegisteredHook, path: str, subcommands: Sequence[str]) -> str:
    file = re.sub(r"(?<=.)\.\w{1,4}$", "", path.rpartition("/")[2])
    if file.strip("_") in _SAYS_NOTHING and hook.owner:
        file = hook.owner.rpartition("/")[2]
    # Only the whole command shows which of its words is a secret.
    masked = mask_secrets(hook.text) if subcommands else ""
    return _slug("-".join([file, *(word for word in subcommands if word in masked and word not in _SAYS_NOTHING)]))


def _slug(text: str, longest: int = _LONGEST_STEM) -> str:
    """Needs no quotes in any shell."""
    return re.sub(r"[^\w.]+", "-", mask_secrets(text))[:longest].strip("-.") or "hook"
