"""Asks `codex app-server` which hooks it loads."""

import json
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import tomlkit

from tt_hooks.documents import dig
from tt_hooks.environment import Environment
from tt_hooks.platform import search_path
from tt_hooks.platform.processes import started

_SECONDS = 10


def list_hooks(environment: Environment, binary: Path, scratch: Path, state: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Codex's own listing for a scratch folder with these trust records; empty when it gives no answer."""
    config = {"hooks": {"state": state}, "analytics": {"enabled": False}}
    (scratch / "config.toml").write_text(tomlkit.dumps(config), encoding="utf-8")
    # With plugins on, it would sync a marketplace over the network.
    command = [str(binary), "--disable", "plugins", "app-server"]
    variables = {**environment.variables, "CODEX_HOME": str(scratch)}
    return dig(ask_for_hooks(environment, command, variables, scratch, scratch), "hooks") or []


def ask_for_hooks(
    environment: Environment, command: Sequence[str], variables: Mapping[str, str], scratch: Path, about: Path
) -> Any:
    """The hooks, warnings and errors for one folder; None when the server gives no answer."""
    requests = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tt", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(about)]}},
    )
    try:
        with started(environment.platform, command, search_path.for_child(variables), scratch) as server:
            assert server.stdin
            assert server.stdout
            threading.Thread(target=_discard, args=[server.stderr], daemon=True).start()
            deadline = threading.Timer(_SECONDS, environment.platform.end_process_family, [server.pid])
            deadline.start()
            try:
                # Its input stays open: at an early end of file it drops the reply.
                server.stdin.write("".join(json.dumps(request) + "\n" for request in requests).encode())
                replies = (reply for reply in map(json.loads, server.stdout) if dig(reply, "id") == 2)
                return dig(next(replies, None), "result", "data", 0)
            finally:
                deadline.cancel()
    except (OSError, ValueError):
        return None


def _discard(log: IO[bytes]) -> None:
    """A full pipe would stall the server."""
    with suppress(OSError, ValueError):
        while log.read(65536):
            pass
