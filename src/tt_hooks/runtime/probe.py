"""Answers the doctor's probe, once every module of the runtime has proved that it loads."""

import sys

from . import jsontext, system


def answer(nonce: str) -> None:
    sys.dont_write_bytecode = True
    # Named here and not listed from disk, so that a missing file is noticed.
    from . import patches, status_line, toml  # noqa: F401
    from .adapters import claude, claude_projects, claude_state, codex, codex_rollout, codex_skills, codex_state, mcp  # noqa: F401
    from .notes import delivery, housekeeping, library, nudge, ranking, receipts, wording  # noqa: F401
    from .shell import cmdlets  # noqa: F401

    version = ".".join(map(str, sys.version_info[:3]))
    system.say(jsontext.encode({"probe": nonce, "python": version}))
