"""The files that the release wrote, with the scratch folder's name, and every hash of it, taken out and put back."""

import hashlib
import json
import os
import re
import sys

_TRUST = re.compile(r'(?<=hooks\.json:)(\w+):(\d+):(\d+)("\]\ntrusted_hash = "sha256:)\w+')
_KEY_PRIME = 0x9E3779B97F4A7C55
_RECEIPT = "home/.local/share/tt-hooks/receipt.json"


def take(machine):
    """By name, all but git's files and the copy of the runtime."""
    files = {}
    for path in sorted(machine.home.rglob("*")):
        name = f"home/{path.relative_to(machine.home).as_posix()}"
        if path.is_file() and not path.is_symlink() and not re.search(r"/\.git/|/v-|/catalogs/|\.gitconfig", name):
            files[name] = path.read_text(encoding="utf-8")
    return files


def to_template(machine, files):
    text = json.dumps(files)
    for placeholder, value in _values(machine).items():
        text = text.replace(value, placeholder)
    return json.loads(text)


def from_template(machine, template):
    text = json.dumps(template)
    for placeholder, value in _values(machine).items():
        text = text.replace(placeholder, value)
    files = json.loads(text)
    hooks = json.loads(files["home/.codex/hooks.json"])["hooks"]
    config = "home/.codex/config.toml"
    files[config] = _TRUST.sub(lambda found: _trusted(hooks, *found.groups()), files[config])
    stored = json.loads(files[_RECEIPT])
    for path, entry in stored["receipt"]["files"].items():
        entry["after"] = _sha256(files["home" + path.removeprefix(str(machine.home))])
    stored["checksum"] = _sha256(json.dumps(stored["receipt"], sort_keys=True))
    files[_RECEIPT] = json.dumps(stored, indent=2) + "\n"
    return files


def lay_out(machine, template):
    for name, text in from_template(machine, template).items():
        machine.write(name, text)
    machine.path("data/python3").symlink_to(_python())


def _values(machine):
    digest = int.from_bytes(str(machine.project).encode(), "big") % _KEY_PRIME
    return {
        "@HOME@": str(machine.home),
        "@KEY@": f"project-{digest:016x}",
        "@SCRIPTS@": os.path.dirname(machine.tt_argv[0]),
        "@PYTHON@": _python(),
    }


def _python():
    real = os.path.realpath(sys._base_executable)
    unversioned = os.path.join(os.path.dirname(real), "python3")
    return unversioned if os.path.realpath(unversioned) == real else real


def _trusted(hooks, event, group_number, hook_number, between):
    group = hooks[event.title().replace("_", "")][int(group_number)]
    hook = {"async": False} | group["hooks"][int(hook_number)]
    del hook["commandWindows"]
    definition = {**group, "event_name": event, "hooks": [hook]}
    digest = _sha256(json.dumps(definition, sort_keys=True, separators=(",", ":")))
    return f"{event}:{group_number}:{hook_number}{between}{digest}"


def _sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()
