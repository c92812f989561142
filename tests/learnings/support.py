import json
import shlex


def saved(machine, title, *options, body="It is so.", **more):
    done = machine.tt("note", "--title", title, *options, "--json", stdin=body, **more)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["id"]


def saved_tokens(machine, session):
    return json.loads(machine.tt("statusline", "--json", stdin=json.dumps({"session_id": session})).stdout)[
        "saved_tokens"
    ]


def tt_in_shell(machine):
    return shlex.join(machine.tt_argv)


def set_up(machine, *options):
    for command in (["install", "--trust", *options], ["init"]):
        done = machine.tt(*command, "--yes")
        assert done.returncode == 0, done.stdout + done.stderr
    return machine
