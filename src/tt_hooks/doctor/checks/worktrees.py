"""Hooks that the main checkout has and a linked worktree lacks, because git does not track their file."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status


def check(context: HostContext) -> Iterator[Finding]:
    environment, loaded = context.environment, context.loaded
    main = Path(environment.project.main)
    if main == environment.root:
        return
    seen = {hook.source.path for hook in loaded.hooks} | {found.file for found in loaded.findings}
    known = {(hook.event, hook.matcher, hook.text) for hook in loaded.hooks}
    for hook in context.host.at(replace(environment, cwd=main)).load_project().hooks:
        file = hook.source.path
        if hook.dropped_by or file in seen or (hook.event, hook.matcher, hook.text) in known:
            continue
        seen.add(file)
        # A tracked file that is absent here is this branch's own choice.
        is_absent = file.is_relative_to(main) and not os.path.lexists(environment.root / file.relative_to(main))
        if is_absent and not context.analyser.system.tracks(file):
            message = (
                f"{context.host.title} runs none of this file's hooks here: "
                "git does not track it, so this linked worktree has no copy."
            )
            fix = Fix(f"Commit it, or copy it to {environment.root / file.relative_to(main)}.")
            yield replace(hook.finding(Id.FILE_NOT_READ, Status.WARN, message, fix), keys=())
