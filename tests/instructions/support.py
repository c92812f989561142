import json


def rows(machine, host, *args, cwd=None):
    """What `tt instructions` lists, by the lab's name for each file."""
    done = machine.tt("instructions", "--json", "--host", host, *args, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return {_name(row["path"]): row for row in json.loads(done.stdout)["files"]}


def _name(path):
    return path.replace("\\", "/").replace("~/project/", "project/", 1).replace("~/", "home/", 1)
