"""Gemini CLI's files, and turns on the real program."""

import json

from tests.lab import Turn
from tt_hooks.hosts.gemini.fake_model import FLAGS, GeminiModel, provider_variables

USER = "home/.gemini/settings.json"
PROJECT = "project/.gemini/settings.json"


def group(command, matcher=None, **fields):
    return {**({} if matcher is None else {"matcher": matcher}), "hooks": [handler(command, **fields)]}


def handler(command, **fields):
    return {"type": "command", "command": command, **fields}


def trust(machine):
    machine.write("home/.gemini/trustedFolders.json", {str(machine.project): "TRUST_FOLDER"})


def extension(machine, name, hooks, manifest=None):
    folder = f"home/.gemini/extensions/{name}"
    machine.write(f"{folder}/gemini-extension.json", manifest or {"name": name, "version": "1.0.0"})
    return machine.write(f"{folder}/hooks/hooks.json", hooks)


def turn(machine, steps=(), prompt="hello", env=None, cwd=None):
    model = GeminiModel(steps, machine.project)
    with model.serving() as url:
        process = machine.run("gemini", *FLAGS, "-p", prompt, cwd=cwd, env=provider_variables(url) | (env or {}))
    assert process.returncode == 0, process.stderr
    return Turn(process, model.requests, model.outputs)


def succeed(machine, *args, **options):
    done = machine.tt(*args, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def problems(machine, *args):
    found = machine.doctor("--host", "gemini", *args)
    return [each for each in found if each["status"] in ("warn", "fail", "error") and each["id"] != "tt-not-installed"]


def commands_in(file, event):
    return [each["command"] for group in json.loads(file.read_text())["hooks"][event] for each in group["hooks"]]
