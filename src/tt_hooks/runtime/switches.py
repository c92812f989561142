"""The user's on and off switches, read from config.toml at every event."""

from . import system
from .text import decode

CAPTURE_KINDS = ("prompt", "read", "search", "edit", "command", "skill", "agent")

_MAX_BYTES = 100_000


def switched_off(config: str, table: str) -> frozenset[str]:
    """The keys that are `false` in a top-level table of the file at `config`, which need not exist."""
    text, _, _ = decode(system.read(config, _MAX_BYTES))
    if "false" not in text:
        return frozenset()
    from .toml import false_keys

    return frozenset([key[1] for key in false_keys(text) if len(key) == 2 and key[0] == table])
