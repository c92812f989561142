"""Plans the edits to a host's own files, in a way that can be taken back byte for byte."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.documents import Document, KeyPath, dig, parse_json, parse_toml
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.documents.toml_editor import TomlEditor
from tt_hooks.errors import TtError
from tt_hooks.findings import Id
from tt_hooks.hosts.base import Host, Position
from tt_hooks.hosts.formats import Hook
from tt_hooks.hosts.model import LoadedHooks
from tt_hooks.installer import status_line, trust_file
from tt_hooks.installer.hooks_file import OwnerOf, PositionChanges, entries_of, sync
from tt_hooks.installer.receipt import Receipt, SharedFile
from tt_hooks.manifests.own_hook import OwnHook


class SharedFiles:
    """One hooks file, and the file that holds its trust records if the host keeps any."""

    def __init__(
        self, plan: Plan, receipt: Receipt, host: Host, path: Path, owner_of: OwnerOf, *, minds_trust: bool = True
    ) -> None:
        self._plan = plan
        self._receipt = receipt
        self._host = host
        self._path = path
        self._owner_of = owner_of
        self._store = host.trust if minds_trust else None

    def register(self, hooks: Sequence[Hook]) -> dict[Position, Hook]:
        document = self._parsed(self._plan.read(self._path))
        _require_shape(document, (hook.event for hook in hooks))
        editor = JsonEditor(document)
        containers: list[KeyPath] = [("hooks",), *(("hooks", hook.event) for hook in hooks)]
        had = []
        if not entries_of(self._host, editor.data, self._owner_of):
            had = [keys for keys in containers if dig(editor.data, *keys) is not None]
        position_changes = sync(editor, self._host, hooks, self._owner_of, self._entry(self._path).had)
        self._put(self._path, editor.to_bytes(), had)
        self._follow(position_changes, self._put)
        by_name = {(hook.event, hook.name): hook for hook in hooks}
        entries = entries_of(self._host, editor.data, self._owner_of)
        return {position: by_name[position[0], name] for position, name in entries.items()}

    def wire_status_line(self, own_hook: OwnHook) -> None:
        editor = self._editor(self._plan.read(self._path))
        status_line.wire(self._host.status_line_key, editor, own_hook, self._path)
        self._put(self._path, editor.to_bytes())

    def has_status_line(self) -> bool:
        return status_line.is_wired(self._host.status_line_key, self._editor(self._plan.read(self._path)).data)

    def untrusted(self, hooks: dict[Position, Hook]) -> dict[Position, Hook]:
        store = self._store
        if store is None:
            return {}
        data = parse_toml(store.file, self._plan.read(store.file) or b"").data
        return {
            position: hook
            for position, hook in hooks.items()
            if not trust_file.is_trusted(data, store, self._path, position, self._record(hook))
        }

    def trust(self, hooks: dict[Position, Hook]) -> None:
        if store := self._store:
            editor = TomlEditor(parse_toml(store.file, self._plan.read(store.file) or b""))
            for position, hook in hooks.items():
                trust_file.grant(editor, store, self._path, position, self._record(hook))
            self._put(store.file, editor.to_bytes())

    def unregister(self) -> None:
        entry, current = self._entry(self._path), self._plan.read(self._path)
        position_changes = sync(self._editor(current), self._host, [], self._owner_of, entry.had)
        original = entry.rewound(current)
        editor = self._editor(original)
        had_status_line = status_line.is_wired(self._host.status_line_key, editor.data)
        status_line.unwire(self._host.status_line_key, editor)
        if sync(editor, self._host, [], self._owner_of, entry.had).removed or had_status_line:
            original = editor.to_bytes() if editor.data or entry.existed else None
        self._give_back(self._path, original)
        if store := self._store:
            self._give_back(store.file, self._entry(store.file).rewound(self._plan.read(store.file)))
            existed = self._entry(store.file).existed
            self._follow(
                position_changes, lambda path, new: self._give_back(path, new if new.strip() or existed else None)
            )
            self._receipt.files.pop(str(store.file), None)
        self._receipt.files.pop(str(self._path), None)

    def _follow(self, position_changes: PositionChanges, put: Callable[[Path, bytes], None]) -> None:
        store = self._store
        if store and position_changes.removed and (current := self._plan.read(store.file)):
            editor = TomlEditor(parse_toml(store.file, current))
            trust_file.follow(editor, store, self._path, position_changes)
            if editor.to_bytes() != current:
                put(store.file, editor.to_bytes())

    def _put(self, path: Path, new: bytes, containers: Sequence[KeyPath] = ()) -> None:
        old = self._plan.read(path)
        if new != old:
            first = SharedFile(old is not None, [list(keys) for keys in containers])
            self._receipt.files.setdefault(str(path), first).note(old, new)
            self._plan.put(path, new, Owner.USER)

    def _give_back(self, path: Path, original: bytes | None) -> None:
        if original is None and os.path.islink(path):
            # The file has since moved into the user's dotfiles, and their link must keep a target.
            original = b"{}\n" if path == self._path else b""
        self._plan.put(path, original, Owner.USER)

    def _entry(self, path: Path) -> SharedFile:
        return self._receipt.files.get(str(path), SharedFile())

    def _editor(self, content: bytes | None) -> JsonEditor:
        return JsonEditor(self._parsed(content))

    def _parsed(self, content: bytes | None) -> Document:
        return parse_json(self._path, content or b"", comments=self._host.hook_format.takes_comments)

    def _record(self, hook: Hook) -> dict[str, object]:
        assert self._store
        return self._store.record(hook.event, hook.matcher, self._host.hook_format.write(hook))


def refuse_broken_files(loaded: LoadedHooks, needed: Collection[Path], owner_of: OwnerOf) -> None:
    """Hooks added to a file that the host throws away would never run."""
    for found in loaded.findings:
        if found.id not in (Id.CONFIG_UNPARSEABLE, Id.CONFIG_REJECTED) or not found.file or found.file not in needed:
            continue
        if found.id == Id.CONFIG_REJECTED and found.file.suffix == ".json":
            in_file = (hook for hook in loaded.hooks if hook.source.path == found.file)
            if any(owner_of(hook) for hook in in_file if found.keys[: len(hook.keys)] == hook.keys):
                continue
        advice = found.fix.text if found.fix else ""
        raise TtError(found.message, file=found.file, line=found.line, hint=f"{advice} Nothing was changed.")


def _require_shape(document: Document, events: Iterable[str]) -> None:
    """A host may pass over a wrong shape, but tt could add to it only by overwriting it."""
    shapes: dict[KeyPath, type] = {(): dict, ("hooks",): dict, **{("hooks", event): list for event in events}}
    for keys, shape in shapes.items():
        found = dig(document.data, *keys)
        if not isinstance(found, shape) and (found is not None or not keys):
            reason = f"{f'`{keys[-1]}`' if keys else 'it'} is not {'a list' if shape is list else 'an object'}"
            raise TtError(reason, file=document.path, line=document.line(*keys), hint="Nothing was changed.")
