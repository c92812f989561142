"""Answers the doctor's probe, once every module of the runtime has proved that it loads."""

import sys

from . import hosts, jsontext, system


def answer(host: str, nonce: str) -> None:
    sys.dont_write_bytecode = True
    # Named here and not listed from disk, so that a missing file is noticed.
    from . import comments, patches, rules, status_line, switches, toml  # noqa: F401
    from .learnings import command_markers, delivery, housekeeping, library, nested, nudge, ranking, wording  # noqa: F401
    from .shell import cmdlets, launchers, outcomes  # noqa: F401

    # A host that is not registered gets no answer, since each of its events would fail.
    for name in (host, *hosts.ADAPTERS):
        for helper in hosts.adapter_of(name).HELPERS:
            hosts.load(helper)
    version = ".".join(map(str, sys.version_info[:3]))
    system.say(jsontext.encode({"probe": nonce, "python": version}))
