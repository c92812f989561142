"""The verdicts of tt test against the real hosts, on generated answers about commands that only leave a marker."""

import json
import random
import re
import shlex

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, handler, posix_only, trust_everything
from tt_hooks.hosts.fake_model import Shell, Write

pytestmark = [posix_only, pytest.mark.slow]
HOSTS = ("claude", "codex")

# Each hook looks up what to do about the marker in its payload.
DISPATCH = r"""
case=$(sed -n 's/.*marker-\([0-9]*\).*/\1/p')
[ -f "$HOME/answers/$case.$1" ] || exit 0
. "$HOME/answers/$case.$1"
"""
HOOKS = {
    "first": {},
    "second": {},
    "background": {"async": True},
    "closed": {"onFailure": "block", "timeout": 3},
    "hasty": {"timeout": 3},
}


def outputs(event):
    """REASON and CONTEXT are replaced by words that name the case and the hook."""

    def specific(**fields):
        return {"hookSpecificOutput": {"hookEventName": event, **fields}}

    deny = specific(permissionDecision="deny", permissionDecisionReason="REASON")
    block = {"decision": "block", "reason": "REASON"}
    context = specific(additionalContext="CONTEXT")
    objects = [
        *({}, deny, block, context, block | context, deny | {"decision": "approve"}, deny | {"extra": 1}),
        *(
            block | {"extra": 1},
            block | {"suppressOutput": True},
            block | {"systemMessage": "hi"},
            block | {"reason": ""},
        ),
        *({"decision": "block"}, {"decision": "deny", "reason": "REASON"}, {"decision": "approve"}),
        *(block | {"continue": True}, block | {"continue": "yes"}, block | {"systemMessage": None}, {"block": True}),
        *({"permissionDecision": "deny"}, block | {"permissionDecision": "deny"}, {"additionalContext": "CONTEXT"}),
        {"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "REASON"}},
        {"hookSpecificOutput": deny["hookSpecificOutput"] | {"hookEventName": "Stop"}},
        {"hookSpecificOutput": deny["hookSpecificOutput"] | {"additionalContext": "CONTEXT"}},
        {"hookSpecificOutput": deny["hookSpecificOutput"] | {"updatedInput": {"command": "true"}}},
        *(specific(permissionDecision=word) for word in ("deny", "allow", "block", "ask")),
        specific(permissionDecision="ask", permissionDecisionReason="REASON"),
        specific(permissionDecision="allow", additionalContext="CONTEXT"),
        block | specific(permissionDecision="allow"),
        block | specific(permissionDecision="ask"),
        block | {"hookSpecificOutput": {"additionalContext": "CONTEXT"}},
        specific(decision="block", reason="REASON"),
    ]
    denial = json.dumps(deny if event == "PreToolUse" else block)
    texts = ["", "CONTEXT", "[CONTEXT]", "{broken", f"noise\n{denial}", f"{denial}\nnoise", f"{denial}\n{denial}"]
    texts += [
        f"\n  {denial}\n",
        f"\ufeff{denial}",
        f"[{denial}]",
        denial.replace('"', "'"),
        json.dumps(block, indent=2),
    ]
    return [*map(json.dumps, objects), *texts, f'{{"async": true}}\n{denial}']


def answer(stdout="", stderr="", ending="exit 0"):
    return f"printf %s {shlex.quote(stdout)}; printf %s {shlex.quote(stderr)} >&2; {ending}\n"


def generated(event, seed, mixed):
    """Every output alone, then random ones with random statuses from several hooks at once."""
    chance, printed = random.Random(seed), outputs(event)
    endings = [*["exit 0"] * 4, "exit 1", "exit 2", "exit 2", "exit 3", "exit 127"]
    cases = [{"first": answer(stdout)} for stdout in printed]
    cases += [{"first": answer(stdout, "REASON", "exit 2")} for stdout in printed[-2:]]
    cases += [{name: answer("", "REASON", "exit 2")} for name in HOOKS]
    cases += [{"first": answer("REASON", "", "exit 2")}, {"first": answer("", "REASON", "kill -9 $$")}]
    cases += [{name: answer(printed[1], "REASON", "exec sleep 9")} for name in ("hasty", "closed")]
    for _ in range(mixed):
        names = chance.sample(list(HOOKS)[:4], chance.choice([1, 1, 1, 2, 3]))
        cases.append(
            {
                name: answer(chance.choice(printed), chance.choice(["", "REASON"]), chance.choice(endings))
                for name in names
            }
        )
    return cases


def lay_out(machine, host, event, cases):
    handlers = [handler(f'. "$HOME/{name}.sh"', **fields) for name, fields in HOOKS.items()]
    for name in HOOKS:
        machine.write(f"home/{name}.sh", DISPATCH.replace("$1", name))
    register(machine, host, {event: [group(*handlers)]})
    for number, case in enumerate(cases):
        for name, script in case.items():
            worded = script.replace("REASON", f"reason-{number}-{name}").replace("CONTEXT", f"context-{number}-{name}")
            machine.write(f"home/answers/{number}.{name}", worded)


def register(machine, host, hooks):
    machine.write(CODEX_HOOKS if host == "codex" else CLAUDE_SETTINGS, {"hooks": hooks})
    machine.trust_project(host)
    if host == "codex":
        trust_everything(machine)


def predictions(machine, host, actions):
    tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in action.items()) for action in actions)
    machine.write("project/tt.toml", "".join(f'[[test]]\nexpect = "allow"\n{table}' for table in tables))
    done = machine.tt("test", "--json", "--yes", "--host", host, timeout=600)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["results"]


def play(machine, host, steps):
    flags = ["--max-turns", "1000"] if host == "claude" else ["-s", "danger-full-access"]
    turn = machine.turn(host, steps, flags=flags, timeout=600)
    assert len(turn.outputs) == len(steps), turn.process.stderr
    return turn


def contexts_in(text, number):
    """What a background hook says arrives later, or is lost with the session."""
    return {name for name in HOOKS if name != "background" and f"context-{number}-{name}" in text}


def predicted_contexts(result, number):
    return contexts_in(json.dumps([hook["context"] for hook in result["hooks"]]), number)


def assert_agreement(cases, predicted, seen, details):
    rows = zip(cases, predicted, seen, details, strict=True)
    wrong = [f"{case}\n  tt {ours}, host {real}: {detail[:300]!r}" for case, ours, real, detail in rows if ours != real]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("host", HOSTS)
def test_before_a_tool(real, host):
    cases = generated("PreToolUse", seed=3, mixed=50)
    lay_out(real, host, "PreToolUse", cases)
    commands = [f"touch marker-{number}" for number in range(len(cases))]
    results = predictions(real, host, [{"shell": command} for command in commands])
    assert not list(real.project.glob("marker-*"))
    turn = play(real, host, [Shell(command) for command in commands])
    # Claude Code quotes the output that it rejects, which is not context.
    told = re.sub(r"The hook's output was: (\\.|[^\"\\])*", "", json.dumps(turn.requests[-1]))
    # With nobody to ask, a question stops the command too.
    predicted = [(result["outcome"] == "allow", predicted_contexts(result, n)) for n, result in enumerate(results)]
    seen = [(real.path(f"project/marker-{n}").exists(), contexts_in(told, n)) for n in range(len(cases))]
    assert {ran for ran, _ in seen} == {True, False}
    assert_agreement(cases, predicted, seen, turn.outputs)
    for result, output in zip(results, turn.outputs, strict=True):
        reasons = [hook["reason"] for hook in result["hooks"] if hook["outcome"] == result["outcome"] != "allow"]
        if reasons and all(reasons) and not any(hook["error"] for hook in result["hooks"]):
            assert any(reason in output for reason in reasons), (reasons, output)


@pytest.mark.parametrize("host", HOSTS)
def test_after_a_tool(real, host):
    cases = generated("PostToolUse", seed=2, mixed=0)[:-2]
    lay_out(real, host, "PostToolUse", cases)
    commands = [f"touch marker-{number}" for number in range(len(cases))]
    results = predictions(real, host, [{"shell": command, "event": "PostToolUse"} for command in commands])
    turn = play(real, host, [Shell(command) for command in commands])
    told = json.dumps(turn.requests[-1])

    def words(text, number):
        kinds = (f"{kind}-{number}-first" for kind in ("reason", "context"))
        return {word for word in kinds if word in text}

    said = [json.dumps([(hook["reason"], hook["context"]) for hook in result["hooks"]]) for result in results]
    predicted = [words(text, number) for number, text in enumerate(said)]
    assert_agreement(cases, predicted, [words(told, number) for number in range(len(cases))], turn.outputs)


@pytest.mark.parametrize("host", HOSTS)
def test_a_prompt(real, host):
    """A blocked prompt ends its turn, so these are few."""
    stop = json.dumps({"continue": False, "stopReason": "REASON"})
    block = json.dumps({"decision": "block", "reason": "REASON"})
    answers = [answer("CONTEXT"), answer(stop), answer(block, "", "exit 1"), answer("", "", "exit 2"), answer(block)]
    cases = [{"first": script} for script in answers]
    lay_out(real, host, "UserPromptSubmit", cases)
    prompts = [f"marker-{number}" for number in range(len(cases))]
    results = predictions(real, host, [{"prompt": prompt} for prompt in prompts])
    turns = [real.turn(host, prompt=prompt) for prompt in prompts]
    predicted = [(result["outcome"] == "allow", predicted_contexts(result, n)) for n, result in enumerate(results)]
    seen = [(bool(turn.requests), contexts_in(json.dumps(turn.requests), n)) for n, turn in enumerate(turns)]
    assert_agreement(cases, predicted, seen, [turn.process.stdout for turn in turns])


@pytest.mark.parametrize("host", HOSTS)
def test_a_stop(real, host):
    """Each answer that makes the agent go on brings the next, so one turn plays several."""
    block = {"decision": "block", "reason": "REASON"}
    context = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "CONTEXT"}}
    printed = [block, context, block | {"extra": 1}, {"decision": "block"}, block | {"continue": False}]
    scripts = [answer("", "REASON", "exit 2"), answer(json.dumps(block), "", "exit 1"), answer("", "", "exit 2")]
    scripts += [answer(json.dumps(each)) for each in printed]
    counting = 'n=$(cat ~/next); echo $((n + 1)) > ~/next; [ -f ~/"stop-$n" ] || exit 0; . ~/"stop-$n"'
    register(real, host, {"Stop": [group(counting)]})
    for number, script in enumerate(scripts):
        real.write(f"home/stop-{number}", script)
    counter = real.write("home/next", "0")
    predicted = [result["outcome"] for result in predictions(real, host, [{"event": "Stop"}] * len(scripts))]
    seen = []
    while len(seen) < len(scripts):
        counter.write_text(str(len(seen)))
        seen += [*["block"] * (len(real.turn(host).requests) - 1), "allow"]
    assert_agreement(scripts, predicted, seen[: len(scripts)], scripts)


@pytest.mark.parametrize("host", HOSTS)
def test_an_answer_that_ends_the_turn(real, host):
    lay_out(real, host, "PreToolUse", [{"first": answer(json.dumps({"continue": False, "stopReason": "REASON"}))}])
    [result] = predictions(real, host, [{"shell": "touch marker-0"}])
    real.turn(host, [Shell("touch marker-0")])
    assert (result["outcome"] == "allow") == real.path("project/marker-0").exists()


def test_which_calls_meet_an_if(real):
    rules = ["Bash(touch *)", "Bash(touch:*)", "Bash(echo a)", "Bash(* b)", "Bash", "Write(*.txt)", "Write(docs/**)"]
    rules += ["Edit(*.txt)", "Write(/c.txt)", "Write(**/d/*.md)"]
    commands = ["touch a", "echo a && touch b", "A=1 touch c", "echo 'x; touch d'", "echo a", "echo $(touch e)"]
    commands += ["echo a | cat", "echo $HOME", "/usr/bin/touch f", "nohup touch g", "for i in 1; do echo b; done"]
    files = ["c.txt", "docs/d/e.md", "docs/c.txt", "x/docs/f.md"]
    log = 'printf "%s\\n" "$(cat)" >> "$HOME/saw-{}"'
    handlers = [handler(log.format(number), **{"if": rule}) for number, rule in enumerate(rules)]
    register(real, "claude", {"PreToolUse": [group(*handlers)]})

    def seen():
        logs = {rule: real.path(f"home/saw-{number}") for number, rule in enumerate(rules)}
        found = set()
        for rule, file in logs.items():
            for line in file.read_text().splitlines() if file.exists() else ():
                given = json.loads(line)["tool_input"]
                found.add((rule, given.get("command") or given["file_path"]))
            file.unlink(missing_ok=True)
        return found

    predictions(real, "claude", [*({"shell": command} for command in commands), *({"edit": file} for file in files)])
    predicted = seen()
    play(real, "claude", [*map(Shell, commands), *(Write(file, "x") for file in files)])
    real_calls = seen()
    assert real_calls
    assert predicted == real_calls


@pytest.mark.parametrize("host", HOSTS)
def test_a_hook_is_started_as_the_host_starts_it(real, host):
    probe = """
    exec 3>>"$HOME/started"
    for n in 0 1 2; do [ -S /dev/fd/$n ] && echo "socket $n" >&3; done
    cat > "$HOME/payload"
    wc -l < "$HOME/payload" >&3
    echo "$PWD ${CLAUDE_PROJECT_DIR-} ${CLAUDE_CODE_SESSION_ID:+session} ${CLAUDE_ENV_FILE:+file}" >&3
    """
    real.write("home/probe.sh", probe)
    register(real, host, {event: [group('sh "$HOME/probe.sh"')] for event in ("SessionStart", "PreToolUse")})

    def seen():
        facts = real.path("home/started").read_text(), set(json.loads(real.path("home/payload").read_text()))
        real.path("home/started").unlink()
        return facts

    predictions(real, host, [{"event": "SessionStart"}, {"shell": "true"}])
    predicted = seen()
    play(real, host, [Shell("true")])
    assert predicted == seen()
