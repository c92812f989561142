"""Answers the doctor's probe, once every module of the runtime has proved that it loads."""

import sys

from . import jsontext, system


def answer(nonce: str) -> None:
    sys.dont_write_bytecode = True
    # Named here and not listed from disk, so that a missing file is noticed.
    from . import patches, shelves, toml  # noqa: F401
    from .adapters import claude, codex, codex_skills, mcp  # noqa: F401
    from .notes import library  # noqa: F401
    from .shell import cmdlets  # noqa: F401

    version = ".".join(map(str, sys.version_info[:3]))
    system.os.write(1, jsontext.encode({"probe": nonce, "python": version}).encode() + b"\n")
