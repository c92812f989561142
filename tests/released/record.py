"""Records what a release stores and prints: python -m tests.released.record PYTHON_OF_THE_RELEASE FOLDER

A recording is never edited or made again. A later release gets a folder of its own.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from tests.lab.machine import Machine
from tests.lab.variables import system_path
from tests.released import stored, use


def record(machine):
    use.prepare(machine)
    outputs = use.first_day(machine)
    files = stored.take(machine)
    template = stored.to_template(machine, files)
    assert stored.from_template(machine, template) == files, "the template does not give back what was written"
    outputs |= use.reports(machine)
    commands = re.findall(r"(?m)^  (\w+)  ", machine.tt("--help").stdout.partition("Commands:")[2])
    ids = machine.run(machine.tt_argv[0], "-c", "from tt_hooks.doctor.ids import IDS; print(*IDS)").stdout.split()
    interface = {
        "flags": {command: use.flags(machine, command) for command in commands},
        "ids": ids,
        "shapes": {line: use.shape(output) for line, output in outputs.items()},
    }
    return {"stored": {"files": template, "events": outputs["events"]}, "interface": interface}


def main(python, folder):
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as mirrors:
        machine = Machine(Path(root), "user", system_path(Path(mirrors)), {})
        machine.tt_argv = (python, "-m", "tt_hooks")
        for name, content in record(machine).items():
            Path(folder, f"{name}.json").write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
