"""What later edits, to tt.toml or by hand, do to the entries and to Codex's trust in them."""

import json

import pytest

from tests.declared.support import CODEX_FILE, GUARD, groups, install_declared, review, succeeds

A, B, C = ({**GUARD, "name": name, "args": [name]} for name in "abc")
THEIRS = {"type": "command", "command": "echo theirs", "statusMessage": "theirs"}


def edit(machine, change):
    document = json.loads(machine.path(CODEX_FILE).read_bytes())
    change(document["hooks"]["PreToolUse"])
    machine.write(CODEX_FILE, document)


def trusted(machine):
    return [hook["statusMessage"].split()[0] for hook in machine.codex_hooks() if hook["trustStatus"] == "trusted"]


def test_reordering_renaming_and_removing_keep_the_trust_of_the_others(real):
    install_declared(real, A, B, C)
    edit(real, lambda listed: listed.append({"hooks": [THEIRS]}))
    review(real, "codex")
    assert "already in place" in install_declared(real, C, B, A).stdout
    install_declared(real, C, B, {**A, "name": "renamed"})
    assert trusted(real) == ["b", "c", "theirs"]
    assert "reviewed again" not in install_declared(real, C).stdout
    assert trusted(real) == ["c", "theirs"]


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize(("place", "is_moved"), [(0, False), (1, True)])
def test_a_neighbour_that_must_move_is_not_switched_off_in_silence(machine, command, place, is_moved):
    install_declared(machine, A)
    edit(machine, lambda listed: listed[0]["hooks"].insert(place, THEIRS))
    machine.write("project/tt.toml", "")
    said = succeeds(machine.tt(command, "--project", "--yes")).stdout
    assert ("reviewed again" in said) == is_moved
    assert groups(machine, CODEX_FILE)[0]["hooks"] == [THEIRS]


def test_an_edit_by_hand_fails_the_check_and_is_undone_in_place(machine):
    install_declared(machine, A, B)
    written = groups(machine, CODEX_FILE)
    edit(machine, lambda listed: listed[0]["hooks"][0].update(timeout=1))
    assert machine.tt("install", "--project", "--check").returncode == 1
    install_declared(machine, A, B)
    assert groups(machine, CODEX_FILE) == written
