"""Whatever the layout and the order, no hook is lost or doubled."""

import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.setups import group
from tt_hooks.hosts.model import Scope
from tt_hooks.switching.edited_file import EditedFile

GROUPS = st.lists(
    st.tuples(st.sampled_from(["Bash", "Edit"]), st.lists(st.sampled_from("abc"), min_size=1, max_size=3)),
    min_size=1,
    max_size=4,
)


def listed(content):
    groups = json.loads(content)["hooks"].get("PreToolUse", [])
    return {
        ("hooks", "PreToolUse", number, "hooks", index): (entry["matcher"], handler["command"])
        for number, entry in enumerate(groups)
        for index, handler in enumerate(entry["hooks"])
    }


def with_some_off(groups, indent, data):
    events = {"PreToolUse": [group(*commands, matcher=matcher) for matcher, commands in groups]}
    original = json.dumps({"hooks": events}, indent=indent).encode()
    file = EditedFile("claude-code", Path("settings.json"), Scope.USER, original)
    for _ in range(data.draw(st.integers(1, len(listed(original))))):
        on = listed(file.content())
        keys = data.draw(st.sampled_from(sorted(on)))
        file.parked.append(file.keys_in_original(keys))
        del on[keys]
        assert list(listed(file.content()).values()) == list(on.values())
    return file


@settings(max_examples=150, deadline=None)
@given(GROUPS, st.sampled_from([None, 2, "\t"]), st.data())
def test_hooks_come_back_into_a_file_that_others_have_rewritten(groups, indent, data):
    file = with_some_off(groups, indent, data)
    rewritten = json.loads(file.content())
    items = rewritten["hooks"].setdefault("PreToolUse", [])
    items.insert(data.draw(st.integers(0, len(items))), group("new", matcher="Bash"))
    followed = file.following(json.dumps(rewritten, indent=4).encode())
    assert json.loads(followed.content()) == rewritten
    before, after = listed(file.original), listed(followed.original)
    assert sorted(after.values()) == sorted([*before.values(), ("Bash", "new")])
    assert sorted(after[keys] for keys in followed.parked) == sorted(before[keys] for keys in file.parked)
