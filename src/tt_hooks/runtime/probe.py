"""Answers the doctor's probe, once every module of the runtime has proved that it loads."""

import sys

from . import jsontext, system


def answer(nonce: str) -> None:
    sys.dont_write_bytecode = True
    # Named here and not listed from disk, so that a missing file is noticed.
    from . import patches, status_line, toml  # noqa: F401
    from .hosts import (
        claude,  # noqa: F401
        claude_projects,  # noqa: F401
        claude_state,  # noqa: F401
        codex,  # noqa: F401
        codex_rollout,  # noqa: F401
        codex_skills,  # noqa: F401
        codex_state,  # noqa: F401
        mcp,  # noqa: F401
    )
    from .learnings import (
        command_markers,  # noqa: F401
        delivery,  # noqa: F401
        housekeeping,  # noqa: F401
        library,  # noqa: F401
        nudge,  # noqa: F401
        ranking,  # noqa: F401
        wording,  # noqa: F401
    )
    from .shell import cmdlets  # noqa: F401

    version = ".".join(map(str, sys.version_info[:3]))
    system.say(jsontext.encode({"probe": nonce, "python": version}))
