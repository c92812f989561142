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
    """For the hooks of one host. Each gets the shortest form of its name that no other hook has."""
    for hook in hooks:
        hook.name, hook.owner = _stem_and_owner(hook, environment, host_folders)
    forms = {hook: _forms(hook) for hook in hooks}
    uses = Counter(form for its_own in forms.values() for form in its_own)
    copies: Counter[str] = Counter()
    for hook, its_own in forms.items():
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


def _stem_and_owner(hook: RegisteredHook, environment: Environment, host_folders: list[Path]) -> tuple[str, str | None]:
    if is_own(hook):
        return TT, TT
    plugin = (_plugin_id(hook) or "").partition("@")[0] or None
    for origin, file in DECLARING_FILES.items():
        if label := origin.label_of(hook):
            return _slug(label.partition(" ")[0]), file if origin.claims(hook) else plugin
    # Late, since a machine with only tt's hooks has no use for its patterns.
    from tt_hooks.doctor.origins import package_of, start_of

    start = start_of(hook)
    if start is None:
        return _slug(hook.kind), plugin
    owner = plugin or package_of(start, environment, host_folders)
    file = re.sub(r"(?<=.)\.\w{1,4}$", "", start.word.rpartition("/")[2])
    if file.strip("_") in _SAYS_NOTHING and owner:
        file = owner.rpartition("/")[2]
    words = [file, *(word for word in start.subcommands if word not in _SAYS_NOTHING)]
    # Only the whole command shows which of its words is a secret.
    masked = mask_secrets(hook.text)
    return _slug("-".join([words[0], *(word for word in words[1:] if word in masked)])), owner


def _slug(text: str) -> str:
    """Needs no quotes in any shell."""
    return re.sub(r"[^\w.]+", "-", mask_secrets(text))[:_LONGEST_STEM].strip("-.") or "hook"
