"""Codex runs a hook only if a hash of its definition is on record under its position."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.documents import KeyPath, read_toml, table_at
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Position, TrustStore
from tt_hooks.hosts.codex.rules import DEFAULT_CONTEXT_TOKENS, EVENTS, MCP_CONTEXT_LIMIT_SINCE, ON_FAILURE_SINCE
from tt_hooks.hosts.limits import SIMPLIFY, Deadline
from tt_hooks.hosts.model import RegisteredHook, Scope, Source

STATE_KEYS = ("hooks", "state")
_BLOCK = 1 << 20


class CodexTrust(TrustStore):
    how_to_review = "Start Codex, type /hooks, and trust it there."

    def __init__(self, environment: Environment, folder: Path, binary: Path | None, version: Version) -> None:
        self.file = folder / "config.toml"
        self._environment = environment
        self._binary = binary
        self._version = version

    def keys(self, hooks_file: Path, position: Position) -> KeyPath:
        return (*STATE_KEYS, state_key(str(hooks_file), position))

    def record(self, event: str, matcher: str | None, handler: Mapping[str, Any]) -> dict[str, Any]:
        definition: dict[str, Any] = {"event_name": _snake_case(event), "hooks": [self._normalised(event, handler)]}
        if matcher is not None and EVENTS[event].subjects is not None:
            definition["matcher"] = matcher
        text = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
        return {"trusted_hash": "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()}

    def confirm(self, hooks_file: Path, positions: Sequence[Position]) -> bool | None:
        """Listing hooks leaves megabytes of databases in Codex's folder, so it is asked about a copy."""
        from tt_hooks.hosts.codex.server import list_hooks

        if self._binary is None:
            return None
        config = read_toml(self.file)
        import tempfile

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            copy = Path(scratch).resolve() / hooks_file.name
            copy.write_bytes(hooks_file.read_bytes())
            records = {
                state_key(str(copy), position): table_at(config and config.data, *self.keys(hooks_file, position))
                for position in positions
            }
            listed = list_hooks(self._environment, self._binary, copy.parent, records)
        if not listed:
            return None
        return records.keys() <= {hook["key"] for hook in listed if hook["trustStatus"] == "trusted"}

    def _normalised(self, event: str, handler: Mapping[str, Any]) -> dict[str, Any]:
        fields = {"type": handler["type"], "timeout": effective_timeout(event, handler)}
        fields["statusMessage"] = handler.get("statusMessage")
        if handler["type"] == "command":
            fields["command"] = command_here(self._environment, handler)
            fields["async"] = handler.get("async", False)
        else:
            fields |= {
                "server": handler["server"],
                "tool": handler["tool"],
                "input": _as_hashed(handler.get("input", {})),
            }
        has_limit = handler["type"] == "command" or self._version >= MCP_CONTEXT_LIMIT_SINCE
        if (
            has_limit
            and EVENTS[event].takes_context
            and handler.get("additionalContextLimit") != DEFAULT_CONTEXT_TOKENS
        ):
            fields["additionalContextLimit"] = handler.get("additionalContextLimit")
        if self._version >= ON_FAILURE_SINCE:
            fields["onFailure"] = handler.get("onFailure")
        return {name: value for name, value in fields.items() if value is not None}


def state_key(prefix: str, position: Position) -> str:
    event, group, handler = position
    return f"{prefix}:{_snake_case(event)}:{group}:{handler}"


def command_here(environment: Environment, handler: Mapping[str, Any]) -> Any:
    for_windows = handler.get("commandWindows", handler.get("command_windows"))
    return handler.get("command") if environment.platform.is_posix or for_windows is None else for_windows


def effective_timeout(event: str, handler: Mapping[str, Any]) -> int:
    rules, given = EVENTS[event], handler.get("timeout")
    timeout = max(rules.default_timeout if given is None else given, 1)
    return int(min(timeout, rules.timeout_cap or timeout))


def content_hash(root: Path, deadline: Deadline) -> str:
    """Newer versions also pin every name and byte of a plugin. Raises TimeoutError."""
    digest = hashlib.sha256(b"codex-plugin-bundle-v1")

    def add_sized(data: bytes) -> None:
        digest.update(len(data).to_bytes(8, "little") + data)

    def keep_time() -> None:
        if deadline.has_passed:
            raise TimeoutError

    def add_file(path: Path) -> None:
        size = path.stat().st_size
        digest.update(size.to_bytes(8, "little"))
        with path.open("rb") as file:
            for start in range(0, size, _BLOCK):
                keep_time()
                digest.update(file.read(min(_BLOCK, size - start)))

    def add(path: Path) -> None:
        keep_time()
        add_sized(b"" if path == root else os.fsencode(path.relative_to(root).as_posix()))
        if path.is_dir() and not path.is_symlink():
            digest.update(b"directory")
            for child in sorted(path.iterdir(), key=lambda child: os.fsencode(child.name)):
                if child.name not in ("__pycache__", ".venv") and child.suffix not in (".pyc", ".egg-info"):
                    add(child)
        elif path.is_file():
            digest.update(b"file")
            add_file(path)

    add(root)
    return "sha256:" + digest.hexdigest()


def _as_hashed(value: Any) -> Any:
    """Codex passes a tool's input through TOML, where its JSON library spells a number as a table."""
    if isinstance(value, dict):
        return {key: _as_hashed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_as_hashed, value))
    return {"$serde_json::private::Number": str(value)} if type(value) in (int, float) else value


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()


_TOO_LARGE = "too large"


def review(
    hooks: list[RegisteredHook], state: Mapping[str, Any], trust: CodexTrust, pins_contents: bool
) -> Iterator[Finding]:
    """Marks each hook that Codex will not run, and says why."""
    recorded = {(key.rsplit(":", 2)[0], str(table_at(state, key).get("trusted_hash"))): key for key in state}
    contents = cache(partial(_contents, deadline=Deadline()))
    reviewed = [
        (hook, key_of(hook), trust.record(hook.event, hook.matcher, hook.handler)["trusted_hash"])
        for hook in hooks
        if not hook.dropped_by and hook.source.scope is not Scope.MANAGED
    ]
    in_use = {key for _, key, digest in reviewed if table_at(state, key).get("trusted_hash") == digest}
    for hook, key, digest in reviewed:
        record, plugin = table_at(state, key), hook.source.plugin
        earlier = recorded.get((key.rsplit(":", 2)[0], digest))
        if record.get("enabled") is False:
            hook.drop(Id.HOOKS_DISABLED)
            message = f"This {hook.event} hook is switched off by `enabled = false` in {trust.file}."
            yield hook.finding(
                Id.HOOKS_DISABLED,
                Status.WARN,
                message,
                Fix("Switch it on with `tt hooks on`, or under /hooks in Codex."),
            )
            continue
        if key in in_use:
            pinned = record.get("trusted_content_hash")
            if not (plugin and pins_contents and pinned and pinned != contents(plugin.root)):
                continue
            if contents(plugin.root) == _TOO_LARGE:
                message = f"The plugin's files were not compared with those that were reviewed: {Deadline.reason}."
                yield hook.finding(Id.NOT_ANALYSED, Status.WARN, message, SIMPLIFY)
                continue
            id, cause = Id.HOOK_MODIFIED, "the plugin's files have changed since it was reviewed"
        elif earlier and earlier not in in_use:
            id, cause = Id.TRUST_SHIFTED, "it was reviewed at another position, and an entry above it came or went"
        elif "trusted_hash" in record:
            id, cause = Id.HOOK_MODIFIED, "another definition was reviewed at this position"
        else:
            id, cause = Id.HOOK_UNTRUSTED, "it was never reviewed"
        hook.distrusted_by = id
        message = f"Codex silently skips this {hook.event} hook: {cause}."
        yield hook.finding(id, Status.FAIL, message, Fix(trust.how_to_review), (f"{key} is {digest}",))


def _contents(root: Path, deadline: Deadline) -> str | None:
    try:
        return content_hash(root, deadline)
    except (TimeoutError, RecursionError):
        return _TOO_LARGE
    except OSError:
        return None


def key_of(hook: RegisteredHook) -> str:
    return state_key(_prefix_of(hook.source), (hook.event, int(hook.keys[-3]), int(hook.keys[-1])))


def _prefix_of(source: Source) -> str:
    if source.plugin is None:
        return str(source.path)
    if len(source.keys) > 1:
        index = source.keys[1] if isinstance(source.keys[1], int) else 0
        return f"{source.plugin.id}:plugin.json#hooks[{index}]"
    return f"{source.plugin.id}:{source.path.relative_to(source.plugin.root).as_posix()}"
