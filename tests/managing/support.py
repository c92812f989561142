import json


def hooks(machine, *arguments, status=0, **options):
    done = machine.tt("hooks", *arguments, "--json", **options)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def change(machine, *arguments, **options):
    return hooks(machine, *arguments, "--yes", **options)


def off_by_name(machine):
    return {(hook["host"], hook["name"]): hook["off"] for hook in hooks(machine)["hooks"]}


def changes(machine, *arguments, **options):
    return {hook["name"]: hook["change"] for hook in hooks(machine, "diff", *arguments, **options)["hooks"]}
