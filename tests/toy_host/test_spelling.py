"""Only a host's own folder and its runtime modules spell its events, fields and tools."""

import ast
import re
from pathlib import Path

import tt_hooks
from tt_hooks.hosts import HOST_TYPES

SOURCE = Path(tt_hooks.__file__).parent
FIELDS = """
    asyncRewake onFailure statusMessage commandWindows statusLine hookSpecificOutput additionalContext
    permissionDecision hook_event_name tool_input tool_name tool_response stop_hook_active transcript_path
""".split()  # noqa: SIM905
# The same words in another meaning: in tt.toml, in tt's probe, in another tool's logs, and as a program's name.
OWN_WORDS = {
    "manifests/declaration.py": {name for kind in HOST_TYPES for name in kind.hook_format.events},
    "manifests/tools.py": {"mcp__"},
    "installer/probe.py": {"hook_event_name"},
    "runtime/hook.py": {"hook_event_name"},
    "activity/importing/trigger_tree.py": {"Bash"},
    "runtime/shell/outcomes.py": {"apply_patch"},
    "runtime/shell/programs.py": {"apply_patch"},
}


def shared_files():
    for file in sorted(SOURCE.rglob("*.py")):
        name = file.relative_to(SOURCE).as_posix()
        if not re.match(r"hosts/\w+/|runtime/hosts/(?!__init__)", name):
            yield name, ast.parse(file.read_text(encoding="utf-8"))


def hosts_words():
    formats = [kind.hook_format for kind in HOST_TYPES]
    return {*FIELDS, *(word for each in formats for word in (*each.events, *each.matchers.tools))}


def spelt_in(tree):
    """A name that is also an English word or a shell, such as Stop or PowerShell, counts only where it stands alone."""
    words = hosts_words()
    distinct = {word for word in words if re.search("[a-z][A-Z_]", word)} - {"PowerShell"}
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            found |= distinct.intersection(re.findall(r"\w+", node.value))
            found |= words.intersection([node.value]) - {"PowerShell", "replace", "glob"}
            found.update(re.findall("mcp__", node.value))
    return found


def test_the_search_finds_what_it_is_for():
    code = 'if event == "Stop" or tool.startswith("mcp__"): say(f"Set `onFailure` on {x}. Read it.")'
    assert spelt_in(ast.parse(code)) == {"Stop", "mcp__", "onFailure"}


def test_shared_code_spells_no_hosts_words():
    found = {name: spelt_in(tree) - OWN_WORDS.get(name, set()) for name, tree in shared_files()}
    assert {name: words for name, words in found.items() if words} == {}


def test_only_hosts_reads_a_raw_handler():
    readers = {
        name
        for name, tree in shared_files()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr == "handler" and not name.startswith("hosts/")
    }
    assert readers == set()
