"""Whether the interpreter that hooks run on is still there."""

import os
import platform
import sys
from collections.abc import Iterator

from tt_hooks.doctor.context import MachineContext
from tt_hooks.findings import REINSTALL, Finding, Id, Status
from tt_hooks.installer.runtime_copy import installed_interpreters


def check(machine: MachineContext) -> Iterator[Finding]:
    evidence: tuple[str, ...] = (f"tt itself runs on Python {platform.python_version()} at {sys.executable}",)
    installed = [subject for subject in machine.subjects if subject.has_tt and not subject.other_data_folder]
    if not installed:
        return
    named = installed_interpreters(machine.environment, installed[0].receipt)
    answers = (subject.answer(hook) for subject in installed for hook in subject.own_hooks)
    versions = sorted({answer.python for answer in answers if answer and answer.python})
    if named and not os.path.exists(named[0]):
        message = f"The Python that hooks run on, {named[0]}, is gone."
        yield Finding(Id.PYTHON, Status.FAIL, message, REINSTALL, evidence=evidence)
    elif versions:
        evidence += tuple(f"hooks run on {path}" for path in named[:1])
        yield Finding(Id.PYTHON, Status.OK, f"Hooks run on Python {' and '.join(versions)}.", evidence=evidence)
    else:
        yield Finding(Id.PYTHON, Status.SKIP, "No hook answered, so its Python was not checked.", evidence=evidence)
