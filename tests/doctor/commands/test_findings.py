import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.doctor.commands.desk import Desk, alarms, needs_dash, summary
from tests.setups import posix_only
from tt_hooks.doctor.analysis.commands.places import personal_home, pinned_folder
from tt_hooks.doctor.analysis.verdicts import can_start
from tt_hooks.doctor.checks import commands, duplicates, windows
from tt_hooks.findings import MakeExecutable, SimpleRepair, UnixLineEnds

pytestmark = posix_only


@pytest.mark.parametrize(
    "command",
    [
        "tools/ok.sh",
        "sh ./tools/ok.sh",
        '"$PWD/tools/ok.sh"',
        'sh "${CLAUDE_PROJECT_DIR:-.}/tools/ok.sh"',
        "cd tools && ./ok.sh",
    ],
)
def test_a_relative_path_warns_at_the_root_and_fails_below_it(desk, command):
    assert summary(desk.findings(command, "codex", "project")) == ["warn path-relative"]
    assert summary(desk.findings(command, "codex", "project", cwd="project/docs")) == ["fail path-relative"]


def test_a_plugin_that_names_its_script_relatively_is_told_its_root(desk):
    [finding] = desk.findings("./ok.sh", scope="plugin")
    assert summary([finding]) == ["fail path-relative"]
    assert "CLAUDE_PLUGIN_ROOT" in finding.fix.text


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ('"$CLAUDE_PROJECT_DIR"/tools/ok.sh', "fail"),
        ('cd "$CLAUDE_PROJECT_DIR/tools" && ./ok.sh', "fail"),
        ('cd "$CLAUDE_PROJECT_DIR" && tools/ok.sh', "warn"),
        ('[ -f "$CLAUDE_PROJECT_DIR/tools/ok.sh" ] && sh "$CLAUDE_PROJECT_DIR/tools/ok.sh" || true', "warn"),
        ('~/hooks/ok.sh --root "$CLAUDE_PROJECT_DIR"', "warn"),
    ],
)
def test_one_hosts_variable_is_unset_on_the_other(desk, command, verdict):
    assert desk.findings(command, "claude") == []
    assert summary(desk.findings(command, "codex")) == [f"{verdict} variable-unset"]


def test_ones_own_unset_variable_matters_only_at_the_start_of_a_path(desk):
    assert summary(desk.findings('cd "$NOTES" && tools/ok.sh')) == ["warn variable-unset"]
    assert summary(desk.findings('cat "$NOTES/rules.md"')) == ["warn variable-unset"]
    assert summary(desk.findings('cat >> "$NOTES/log.txt"')) == ["warn variable-unset"]
    assert desk.findings('ls "$PREFIX/usr/bin" "$TOKEN"') == []


def test_a_plugins_data_folder_may_be_filled_later(desk):
    findings = desk.findings('cd "${CLAUDE_PLUGIN_DATA}" && sh made-later.sh', scope="plugin")
    assert summary(findings) == ["skip command-not-analysed"]


@pytest.mark.parametrize("name", ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"])
def test_claude_code_refuses_a_plugins_placeholder_in_settings_without_blocking(real, name):
    desk = Desk(real)
    [finding] = desk.findings(f'~/hooks/ok.sh; python3 "${{{name}}}/gone.py"', event="UserPromptSubmit")
    assert summary([finding]) == ["fail variable-unset"]
    assert finding.message.endswith("fails to do its work.")
    assert real.claude().requests
    assert not real.path("home/fired").exists()


def test_a_variable_that_no_host_sets(desk):
    assert summary(desk.findings('cat "$CLAUDE_FILE_PATHS"')) == ["warn variable-unset"]
    assert desk.findings('FILE_PATH=$(cat); cat "$FILE_PATH"') == []


@pytest.mark.parametrize(
    ("command", "args", "expected"),
    [
        ("sh", ["${CLAUDE_PROJECT_DIR}/tools/ok.sh"], []),
        ("sh", ["-c", '"$HOME/hooks/ok.sh"'], []),
        ("python3", ["~/hooks/job.py"], ["fail variable-unset"]),
        ("sh", ["$CLAUDE_PROJECT_DIR/tools/ok.sh"], ["fail variable-unset"]),
        ("${HOME}/hooks/ok.sh", [], ["fail variable-unset"]),
        ("python3 -I", ["@HOME@/hooks/job.py"], ["fail program-missing"]),
    ],
)
def test_exec_form(spaced, command, args, expected):
    assert summary(spaced.findings({"command": command, "args": args})) == expected


@pytest.mark.parametrize(
    ("runner", "takes_script"),
    [
        ("uv run --with a --no-project", True),
        ("uv run --script", True),
        ("uv --quiet run python -u", True),
        ("npx -y tsx", True),
        ("pnpm exec tsx", True),
        ("bun run", True),
        ("bun", True),
        ("deno run -A --config c.json", True),
        ("node --no-warnings --import tsx", True),
        ("pwsh -NoProfile -ExecutionPolicy Bypass -File", True),
        ("ruby -w", True),
        ("uv run ruff check", False),
        ("uv run -m tool", False),
        ("uvx tool@latest", False),
        ("npx prettier --write", False),
        ("pnpm lint", False),
        ("bun run lint", False),
        ("deno fmt", False),
        ("node -e 1", False),
        ("pwsh -Command Get-Item", False),
    ],
)
def test_runners(desk, runner, takes_script):
    desk.machine.write("home/bin/" + runner.split()[0], "#!/bin/sh\n", 0o755)
    desk.machine.env["PATH"] += f":{desk.machine.home}/bin"
    assert desk.findings(f"{runner} ~/hooks/job.py") == []
    assert summary(desk.findings(f"{runner} ~/gone.py")) == ["fail script-missing"] * takes_script


@pytest.mark.parametrize(
    "command",
    [
        '"$(cat ~/which-script)"',
        'eval "$(cat ~/env)"; no-such-tool',
        ". ~/hooks/plain.sh && no-such-tool",
        "bash -lc no-such-tool",
        "go() { no-such-tool; }; go",
        "echo " + "a" * 30_000,
        "( " * 900 + "true" + " )" * 900,
    ],
    ids=lambda command: command[:20],
)
def test_what_cannot_be_judged_is_skipped(desk, command):
    assert summary(desk.findings(command, "codex")) == ["skip command-not-analysed"]
    subject = desk.subject("codex")
    assert can_start(subject, subject.foreign_hooks[0]) is None


def test_can_start(desk):
    desk.register("~/hooks/ok.sh", "~/gone.sh", "[ -x ~/gone.sh ] && ~/gone.sh")
    subject = desk.subject()
    assert [can_start(subject, hook) for hook in subject.foreign_hooks] == [True, False, True]


def test_a_fault_on_a_conditional_path_is_a_warning(desk):
    assert summary(desk.findings("grep -q py && no-such-formatter")) == ["warn program-missing"]


@pytest.mark.parametrize("host", ["claude", "codex"])
@pytest.mark.parametrize("command", ["python3 ~/gone.py 2>/dev/null", "~/gone.sh 2>&1 || { echo no >&2; exit 2; }"])
def test_whether_a_silent_exit_2_blocks_is_as_the_real_host_has_it(real, host, command):
    [finding] = Desk(real).findings(command, host, event="UserPromptSubmit")
    real.trust_codex_hooks()
    assert ("every prompt is blocked" in finding.message) == (not real.turn(host).requests)


def test_crlf_below_a_clean_first_line(desk):
    desk.machine.write("home/s", "#!/usr/bin/env bash\nif true; then\r\n  :\r\nfi\r\n", 0o755)
    assert summary(desk.findings("~/s")) == ["fail script-crlf"]
    assert desk.run()[0] == 2


def test_an_async_hook_blocks_nothing(desk):
    [finding] = desk.findings({"command": "python3 ~/gone.py", "async": True})
    assert finding.message.endswith("fails to do its work.")


@needs_dash
def test_ampersand_redirection_matters_under_dash_only_where_its_status_is_read(desk):
    assert alarms(desk.findings("command -v sh &>/dev/null && ~/hooks/ok.sh")) == ["warn shell-syntax"]
    assert alarms(desk.findings("~/hooks/ok.sh &>/dev/null &")) == []


def test_repairs_to_a_script(desk):
    hooks = desk.machine.home / "hooks"
    assert desk.findings("~/hooks/plain.sh")[0].fix.repair == MakeExecutable(hooks / "plain.sh")
    assert desk.findings("~/hooks/crlf.sh")[0].fix.repair == UnixLineEnds(hooks / "crlf.sh")


def test_quoting_keeps_a_placeholder(spaced):
    [finding] = spaced.findings("sh ${CLAUDE_PLUGIN_ROOT}/ok.sh now", scope="plugin")
    assert finding.fix.repair.value == 'sh "${CLAUDE_PLUGIN_ROOT}/ok.sh" now'


@pytest.mark.parametrize(
    ("command", "repair"),
    [
        ("python3 ~/.oldtool/main.py", SimpleRepair.REMOVE_HOOK),
        ("python3 ~/hooks/jobs.py", None),
        ("python3 ~/hooks/old/job.py", None),
        ("python3 ~/.oldtool/main.py; ~/hooks/ok.sh", None),
        ("python3 ~/tool/dist/main.py", None),
        ('python3 "$CLAUDE_PROJECT_DIR/in-other-projects.py"', None),
        ("python3 in-other-projects.py", None),
    ],
)
def test_only_a_dead_entry_is_offered_for_removal(desk, command, repair):
    [finding] = desk.findings(command)
    assert (finding.id, finding.fix.repair) == ("script-missing", repair)


@pytest.mark.parametrize(
    ("path", "is_pinned"),
    [
        ("/h/.nvm/versions/node/v20.11.1/bin/node", True),
        ("/opt/homebrew/Cellar/node/22.1.0_1/bin/node", True),
        ("/h/.cache/uv/archive-v0/Ab1/bin/python", True),
        ("/h/.npm/_npx/0a1b/node_modules/x/a.js", True),
        ("/h/.claude/plugins/cache/team/notes/1.0.0/a.sh", True),
        (r"C:\Users\a\AppData\Roaming\nvm\v20.1.0\node.exe", True),
        ("/opt/homebrew/opt/python@3.12/bin/python3.12", False),
        ("/h/.pyenv/shims/python", False),
        ("/h/.local/share/mise/installs/node/latest/bin/node", False),
        ("/h/.local/share/uv/tools/x/bin/python", False),
        ("/h/tools/v1.2/a.sh", False),
    ],
)
def test_pinned_folders(path, is_pinned):
    assert bool(pinned_folder(path)) == is_pinned


def test_a_version_is_pinned_only_where_the_hook_spells_it(desk):
    folder = desk.machine.write("home/.nvm/versions/node/v20.1.0/bin/tool", "#!/bin/sh\n", 0o755).parent
    desk.machine.env |= {"NVM_BIN": str(folder), "PATH": f"{folder}:{desk.machine.env['PATH']}"}
    assert summary(desk.findings(f"{folder}/tool")) == ["warn path-version-pinned"]
    assert desk.findings('"$NVM_BIN/tool"; tool') == []
    desk.machine.write("home/own", f"#!{folder}/tool\n", 0o755)
    assert summary(desk.findings("~/own")) == ["warn path-version-pinned"]


def test_a_home_path_matters_only_in_a_tracked_file(desk):
    assert desk.findings("@HOME@/hooks/ok.sh", scope="project") == []
    desk.machine.git("add", ".claude")
    assert summary(desk.findings("@HOME@/hooks/ok.sh", scope="project")) == ["warn path-not-portable"]
    assert desk.findings('"$HOME/hooks/ok.sh"; grep -q /home/ann/', scope="project") == []
    assert personal_home("/home/linuxbrew/.linuxbrew/bin/jq", desk.machine.home) is None


def test_nothing_of_the_hook_or_the_repository_is_run(desk):
    machine = desk.machine
    machine.write("project/tools/bash", '#!/bin/sh\necho >> "' + str(machine.home) + '/fired"\n', 0o755)
    spy = machine.project / "tools/bash"
    desk.register(f"{spy} -c 'if'", f"{{ echo $({spy}) `{spy}`; }}", f"cat <({spy})", scope="project")
    machine.git("add", ".claude")
    machine.git("config", "core.fsmonitor", str(spy))
    assert "warn path-not-portable" in summary(commands.check(desk.subject()))
    assert not machine.path("home/fired").exists()


FRAGMENTS = (
    *("if ", "then ", "fi", "else ", "case ", " in ", "esac", "for ", "do ", "done", "[ ", " ]", "[[ ", " ]]", "! "),
    *("env ", "sh -c ", "cd ", "exec ", "exit ", "export ", "xargs ", "uv run ", "python3 ", "git -C ", "-f ", ". "),
    *("$A", "${A:-", "A=", "$(", "<<E\n", "~/hooks/ok.sh", "&&", "||", "#c\n", *" \"'`\\(){};&|<>$\n\0é/-"),
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=10))
def test_any_text_gives_findings_with_a_next_step(desk, fragments):
    desk.register("".join(fragments), scope="project")
    subject = desk.subject()
    for module in (commands, duplicates, windows):
        assert all(finding.fix.text for finding in module.check(subject))


@pytest.mark.parametrize("text", ["import os\n", "\ufeff#!/usr/bin/env python3\n"])
def test_a_script_whose_first_line_names_no_interpreter(desk, text):
    desk.machine.write("home/hooks/direct.py", text, 0o755)
    assert summary(desk.findings("~/hooks/direct.py")) == ["fail program-missing"]


def test_a_hook_that_fails_closed_blocks_on_any_failure(desk):
    [found] = desk.findings({"command": "no-such-program", "onFailure": "block"})
    assert "every matching tool call is blocked" in found.message


@pytest.mark.parametrize(("host", "blocks"), [("claude", False), ("codex", True)])
def test_a_missing_script_blocks_a_stop_only_on_codex(desk, host, blocks):
    [finding] = desk.findings("python3 ~/gone.py", host=host, event="Stop")
    assert ("exits 2" in finding.message) == blocks
