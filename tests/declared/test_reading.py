"""What tt.toml means, and what a mistake in it is told."""

import pytest

from tests.declared.support import START, read
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import DEFAULT_HOSTS, all_hosts
from tt_hooks.manifests.guards import BaseFolder
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.translation import Destination, translate

HOOK = START + 'script = "guard.py"\n'


def translated(text, is_plugin=False):
    """For Codex, then for Claude Code: the hook if there is one, the caveats, and the handler."""
    for host in (each for each in all_hosts(Environment.current()) if each.name in DEFAULT_HOSTS):
        result = translate(read(text).hooks, Destination(host, Origin.PROJECT, BaseFolder.in_variable("R"), is_plugin))
        hook = next(iter(result.hooks.values()), None)
        yield hook, " ".join(caveat.text for caveat in result.caveats), hook and host.hook_format.write(hook)


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        (HOOK.replace("[[hook]]", "[[hooks]]"), 1, "Did you mean `hook`?"),
        (HOOK.replace("[[hook]]", "[hook]"), 1, "double brackets"),
        (HOOK.replace("PreToolUse", "pre_tool_use"), 3, "Did you mean `PreToolUse`?"),
        (HOOK.replace("script", "scirpt"), 4, "Did you mean `script`?"),
        (HOOK.replace('name = "guard"\n', ""), 1, "no `name`"),
        (HOOK.replace('"guard"', '"my guard"'), 2, "not a name"),
        (HOOK.replace('"guard"', "5"), 2, "needs text"),
        (HOOK + HOOK, 6, "line 1 is also called `guard`"),
        (HOOK + 'tools = [\n"edit",\n"shel"]', 7, "Did you mean `shell`?"),
        (HOOK + 'tools = ["bash"]', 5, "Did you mean `Bash`?"),
        (HOOK + 'tools = ["Bash(git *)"]', 5, "not a tool"),
        (HOOK + 'tools = "shell"', 5, "not a list"),
        (HOOK + "tools = []", 5, "is empty"),
        (HOOK.replace("PreToolUse", "Stop") + 'tools = ["shell"]', 5, "not about a tool"),
        (HOOK.replace("PreToolUse", "Stop") + 'if_missing = "block"', 5, "would loop"),
        (HOOK + 'if_missing = "blok"', 5, "Did you mean `block`?"),
        (HOOK + 'hosts = ["codx"]', 5, "Did you mean `codex`?"),
        (HOOK + "timeout = 5000", 5, "with a unit"),
        (HOOK + "timeout = true", 5, "with a unit"),
        (HOOK + 'timeout = "0s"', 5, "above zero"),
        (HOOK + "args = [1]", 5, "other than text"),
        (HOOK + 'args = ["\\u0000"]', 5, "other than text"),
        (HOOK + 'run = ["ruff"]', 5, "both"),
        (START, 1, "neither"),
        (START + 'run = ["ruff format"]', 4, "each word alone"),
        (START + 'run = ["python3 hooks/guard.py"]', 4, "each word alone"),
        (START + 'script = "../guard.py"', 4, "outside the project"),
        (START + "script = 'C:\\guard.py'", 4, "outside the project"),
        (START + 'script = "hooks\\test.py"', 4, "forward slashes"),
        (START + 'script = "$CLAUDE_PROJECT_DIR/guard.py"', 4, "holds a variable"),
        (HOOK + 'args = ["{here}/../a.toml"]', 5, "outside the project"),
        (START + 'run = [\n"sh",\n"-c",\n"cat {here}/a"]', 7, "would not be filled in"),
        (START + "script = guard.py", 4, "not valid TOML"),
        ('format = 2\nnew = "key"', 1, "Upgrade tt"),
        ('[plugin]\nname = "My Hooks"', 2, "Did you mean `my-hooks`?"),
        ('[plugin]\nversion = "1"', 2, "three parts"),
    ],
)
def test_a_mistake_gets_its_line_and_its_cause(text, line, told):
    with pytest.raises(TtError) as caught:
        read(text)
    assert told in f"{caught.value.reason} {caught.value.hint}"
    assert caught.value.line == line


def test_a_file_from_windows_reads_the_same():
    saved = "\ufeff" + (START + "script = '.\\hooks\\guard.py'\n").replace("\n", "\r\n")
    assert read(saved) == read(START + 'script = "hooks/guard.py"')


@pytest.mark.parametrize(
    ("folder", "name"), [("My Project_2", "my-project-2"), ("teamHooks", "team-hooks"), ("Žluť", "zlut")]
)
def test_a_plugin_is_named_after_its_folder(folder, name):
    plugin = read("", folder).plugin
    assert (plugin.name, plugin.version) == (name, "0.1.0")


@pytest.mark.parametrize(
    ("run", "runner", "script"),
    [
        ('"ruff", "format"', ("ruff",), None),
        ('"uv", "run", "hooks/a.py", "-x"', ("uv", "run"), "hooks/a.py"),
        ('"./bin/check", "a.py"', (), "bin/check"),
        ('"sh", "-c", "python3 a.py"', ("sh",), None),
        ('"/usr/bin/python3", "a.py"', ("/usr/bin/python3",), "a.py"),
        ('"bash", "-lc", "python3 a.py"', ("bash",), None),
        ('"python3", "{here}/a.py"', ("python3", "-X", "utf8"), "a.py"),
        ('"bash", "hooks/check"', ("bash",), "hooks/check"),
        ('"poetry", "run", "python", "hooks/a.py"', ("poetry", "run", "python"), "hooks/a.py"),
        ('"env", "A=1", "python3", "a.py"', ("env", "A=1", "python3"), "a.py"),
        ('"npx", "tsx", "a.ts"', ("npx", "tsx"), "a.ts"),
        ('"npx", "prettier", "--write", "src/a.js"', ("npx",), None),
        ('"node", "--require", "dotenv.js", "a.js"', ("node", "--require", "dotenv.js"), "a.js"),
        ('"docker", "run", "image", "python", "a.py"', ("docker",), None),
        ('"echo", "edited src/a.py"', ("echo",), None),
    ],
)
def test_a_script_in_run_is_found_from_the_project(run, runner, script):
    [hook] = read(f"{START}run = [{run}]").hooks
    assert (hook.runner, hook.script) == (runner, script)


@pytest.mark.parametrize(
    ("work", "script", "args", "files"),
    [
        ('run = ["uv", "run"]\nargs = ["a.py", "b.py"]', "a.py", ("b.py",), ()),
        ('run = ["python3", "-m", "lint"]\nargs = ["a.py"]', None, ("-m", "lint", "a.py"), ()),
        ('run = [".venv/bin/python", "./a.py"]', ".venv/bin/python", ("{here}/a.py",), ("a.py",)),
        ("run = ['ruff', '--config={here}\\c\\a.toml']", None, ("--config={here}/c/a.toml",), ("c/a.toml",)),
        ('script = "a.py"\nargs = ["{here}", "./b", "{there}/c"]', "a.py", ("{here}/.", "./b", "{there}/c"), ()),
    ],
)
def test_which_arguments_are_paths_from_the_project(work, script, args, files):
    [hook] = read(START + work).hooks
    assert (hook.script, hook.args, hook.files) == (script, args, files)


@pytest.mark.parametrize(
    ("tools", "codex", "claude"),
    [
        ('"shell"', "Bash", "Bash|PowerShell"),
        ('"edit", "Write"', "apply_patch|Write", "Edit|Write|MultiEdit|NotebookEdit"),
        ('"shell", "mcp"', "^(Bash|mcp__.*)$", "^(Bash|PowerShell|mcp__.*|.*-.*)$"),
        ('"mcp__my-db"', "^(mcp__my_db__.*)$", "^(mcp__my-db__.*|my-db-.*)$"),
        ('"mcp__db__query"', "mcp__db__query", "^(mcp__db__query|db-query)$"),
    ],
)
def test_tools_become_each_hosts_matcher(tools, codex, claude):
    assert [hook.matcher for hook, _, _ in translated(f"{HOOK}tools = [{tools}]")] == [codex, claude]


@pytest.mark.parametrize(
    ("text", "is_written", "told"),
    [
        (HOOK + 'tools = ["read"]', False, "Left out: it has no `read` tool; it does that with Bash."),
        (HOOK + 'tools = ["shell", "WebFetch"]', True, "Partly covered: it has no `WebFetch` tool."),
        (HOOK + 'tools = ["Teleport"]', True, "knows no tool called `Teleport`"),
        (HOOK.replace("PreToolUse", "Notification"), False, "no Notification event"),
        (HOOK.replace("PreToolUse", "SessionEnd") + 'timeout = "1m"', True, "is 3 s, not 60"),
        (HOOK + 'timeout = "1500ms"', True, "is 2 s, not 1.5"),
        (HOOK.replace(".py", ".sh"), True, "Git Bash"),
        (START + 'run = ["npx", "a&b"]', True, "cmd will interpret"),
    ],
)
def test_what_codex_cannot_do_is_reported(text, is_written, told):
    (hook, notes, _), _ = translated(text)
    assert told in notes
    assert bool(hook) == is_written


def test_a_plugin_has_less_time_at_the_end_of_a_session():
    text = HOOK.replace("PreToolUse", "SessionEnd") + "timeout = 10"
    assert [list(translated(text, is_plugin))[1][0].timeout for is_plugin in (False, True)] == [10, 1]


@pytest.mark.parametrize(
    ("work", "is_exec", "windows_needs"),
    [
        ('script = "a.py"', True, "`python3`"),
        ('run = ["python3", "a.py"]', True, "`python3`"),
        ('script = "a.mjs"', True, None),
        ('run = ["ruff", "format"]', True, None),
        ('run = ["npx", "prettier"]', False, "Git Bash"),
        ('script = "a.js"\nif_missing = "block"', False, "Git Bash"),
    ],
)
def test_claude_gets_exec_form_where_that_is_enough(work, is_exec, windows_needs):
    _, (_, notes, handler) = translated(START + work)
    assert ("args" in handler) == is_exec
    assert windows_needs in notes if windows_needs else not notes
