"""Each script is tried twice: «broken¦healthy» marks where the two differ."""

import os
import re

import pytest

from tests.doctor.scripts.conftest import GATE, GUARD

PY = "import json, os, re, subprocess, sys\nd = json.load(sys.stdin)\n"
JS = "const fs = require('fs');\nconst d = JSON.parse(fs.readFileSync(0, 'utf8'));\n"
SH = "INPUT=$(cat)\n"

SCRIPTS = {
    "payload-key-unknown": [
        ("sh", 't=$(mktemp)\ncat > "$t"\nfmt "$(jq -r .«dir¦folder» "$t")"'),
        ("sh", 'tee /tmp/in.$$ >/dev/null\nfmt "$(jq -r .«dir¦folder» < /tmp/in.$$)"'),
        ("sh", 'in=«$1¦$(cat)»\nfmt "$(echo "$in" | jq -r .folder)"'),
        ("sh", 'case "«$1¦$(jq -r .input.path)»" in *.env) echo Blocked >&2; exit 2;; esac'),
        ("py", "import json, sys\nd = json.loads(«sys.argv[1] if len(sys.argv) > 1 else '{}'¦input()»)\n"
         "work(d.get('folder'))"),
        ("sh", SH + 'read -r t f < <(jq -r "[.tool, .«dir¦folder»] | @tsv" <<<"$INPUT")\n'
         '[[ $f = /etc* ]] || exit 0\necho no >&2; exit 2'),
        ("sh", 'eval "$(jq -r \'@sh "t=\\(.tool) f=\\(.«dir¦folder»)"\')"\nfmt "$f"'),
        ("sh", SH + 'fmt "$(jq -r .folder«¦ <<<"$INPUT"»)"'),
        ("sh", 'read -r x\n«¦echo "$x" | »jq -r .tool >log\n«¦echo "$x" | »jq -r .folder >log'),
        ("sh", 'case $(jq «¦-r» .input.line) in "rm "*) echo no >&2; exit 2;; esac'),
        ("sh", "f=$(jq -r '.input.«file¦path» // empty')\n[ -n \"$f\" ] || exit 0\nfmt \"$f\""),
        ("sh", SH + "f=$(jq -r '.input.file «¦// .input.path» // \"\"' <<<\"$INPUT\")\nfmt \"$f\""),
        ("sh", SH + 'f=$(echo "$INPUT" | jq -r .a)\n«¦[ -z "$f" ] && f=$(echo "$INPUT" | jq -r .folder)»\nfmt "$f"'),
        ("sh", SH + 'get() { printf %s "$INPUT" | jq -r ".input.$1"; }\nfmt "$(get «file¦path»)"'),
        ("sh", "f=$(grep -o '\"«file¦path»\": *\"[^\"]*\"' | cut -d'\"' -f4)\nfmt \"$f\""),
        ("sh", "f=$(python3 -c 'import json,sys; print(json.load(sys.stdin)[\"«dir¦folder»\"])')\nfmt \"$f\""),
        ("sh", "f=$(node -p 'JSON.parse(require(\"fs\").readFileSync(0)).«dir¦folder»')\nfmt \"$f\""),
        ("sh", SH + "export INPUT\npython3 - <<'E'\nimport json, os\nd = json.loads(os.environ['INPUT'])\n"
         "if d.get('«dir¦folder»'):\n    open('log', 'a')\nE\n"),
        ("sh", "case $(jq -r .tool) in\n  «shell|exec¦Run») echo x >> log;;\nesac"),
        ("sh", 't=$(jq -r .tool)\nif [[ "$t" =~ ^(«shell¦Run»|exec)$ ]]; then echo x >> log; fi'),
        ("py", PY + "if d['tool'] in ('Run', '«Store¦Save»'):\n    open('log', 'a')"),
        ("py", PY + "x = d.get('result')«¦ or d.get('input')»\nif x:\n    open('log', 'a')"),
        ("sh", '[ -n "$SKIP" ] && exit 0\nfmt "$(jq -r .«dir¦folder»)"'),
        ("py", PY + "x = d.get('result', «None¦d.get('input')»)\nif x:\n    open('log', 'a')"),
        ("py", PY + "open('log', 'a').write(d['«dir¦folder»'])"),
        ("py", PY + "for k in ('a', '«b¦folder»'):\n    if d.get(k):\n        open('log', 'a')"),
        ("py", PY + "class H:\n    def __init__(self, e):\n        self.f = e.get('«dir¦folder»', '')\n"
         "    def run(self):\n        if '/etc' in self.f:\n            sys.exit(2)\nH(d).run()"),
        ("py", PY + "if d['tool'] == '«Run¦Look»':\n    if d['input'].get('pattern'):\n        open('log', 'a')"),
        ("js", JS + "const { input: { «file¦path»: f } = {} } = d;\nif (f) fs.appendFileSync('log', f);"),
        ("js", "let s = '';\nprocess.stdin.on('data', c => s += c).on('end', () => {\n"
         "const f = JSON.parse(s).input?.file «¦?? JSON.parse(s).input?.path»;\nif (!f) return;\nwork(f); });"),
        ("mjs", "const c = [];\nfor await (const x of process.stdin) c.push(x);\n"
         "const d = JSON.parse(Buffer.concat(c).toString());\nif (d.«dir¦folder») work();"),
        ("ts", "const d = (await Bun.stdin.json()) as Event;\nswitch (d.tool) { case '«shell¦Run»': work(); break; }"),
    ],
    "guard-cannot-block": [
        ("sh", "if jq -r .input.line | grep -q rm; then echo Blocked >&2; «false¦exit 2»; fi"),
        ("sh", "f() { jq -r .input.line | grep -q rm || return 0; echo Nein >&2; return «1¦2»; }\nf"),
        ("sh", "jq -r .input.line | grep -q rm && «(¦{» echo Nein >&2; exit 2; «)¦}»\nexit 0"),
        ("sh", "«¦trap '[ $? -eq 0 ] || exit 2' EXIT»\nif grep -q rm; then echo 'Warning: blocked' >&2; exit 1; fi"),
        ("sh", "grep -q rm || exit 0\njq -n --indent 1 '{note: \"no\"} + {«decision¦verdict»: \"deny\"}'"),
        ("py", PY + "def main():\n    if 'rm' in d['input']['line']:\n        print('Nein', file=sys.stderr)\n"
         "        return 2\n«main()¦sys.exit(main())»"),
        ("py", PY + "if 'rm' in d['input']['line']:\n    print(«¦json.dumps»({'verdict': 'deny'}))"),
        ("sh", "if jq -r .input.line | grep -qE 'rm +-rf'; then echo 'Blocked' >&2; exit «1¦2»; fi"),
        ("sh", "die() { echo \"$1\" >&2; exit «1¦2»; }\ncase $(jq -r .input.path) in *.env) die 'Geschützt';; esac"),
        ("sh", "jq -r .input.line | grep -q rm && jq -n --arg r no '{«decision¦verdict»: \"deny\", note: $r}'\nexit 0"),
        ("sh", SH + "if [[ $INPUT == *rm* ]]; then\n«echo checking¦:»\n"
         "cat <<E\n{\"verdict\": \"deny\", \"note\": \"$PWD\"}\nE\nfi"),
        ("py", PY + "def main():\n    for p in (r'rm', r'dd'):\n        if re.search(p, d['input']['line']):\n"
         "            print('Denied', file=sys.stderr)\n            return «1¦2»\n    return 0\nsys.exit(main())"),
        ("py", PY + "if 'rm' in d['input']['line']:\n    «sys.exit('Refused')¦raise SystemExit(2)»"),
        ("py", PY + "class No(Exception): pass\ntry:\n    if 'rm' in d['input']['line']:\n        raise No('x')\n"
         "except No:\n    print('Blocked', file=sys.stderr)\n    sys.exit(«1¦2»)\nexcept Exception:\n    sys.exit(1)"),
        ("py", PY + "try:\n    if 'rm' in d['input']['line']:\n        print('Blocked', file=sys.stderr)\n"
         "        sys.exit(2)\nexcept«¦ Exception»:\n    pass"),
        ("py", PY + "if any(w in d['input']['line'].lower() for w in ('rm', 'dd')):\n"
         "    print('Nein', file=sys.stderr)\n    sys.exit(«1¦2»)"),
        ("js", JS + "if (d.input.line.includes('rm')) «throw new Error('Blocked')¦process.exit(2)»;"),
        ("js", JS + "if (/rm/.test(d.input.line)) { console.error('Blocked'); process.exitCode = «1¦2»; }"),
        ("js", JS + "const out = {};\nif (d.input.line.includes('rm')) out.«decision¦verdict» = 'deny';\n"
         "process.stdout.write(JSON.stringify(out));"),
    ],
    "output-unheard": [
        ("sh", "jq -r .input.line | grep -q rm || exit 0\n{ echo No.; echo Ask.; } «¦>&2»\nexit 2"),
        ("py", PY + "if d['input']['line']:\n    sys.«stdout¦stderr».write('No')\n    sys.exit(2)"),
    ],
    "variable-unset": [
        ("sh", "fmt \"${HOST_FILE«¦:-$(jq -r .input.path)»}\""),
        ("py", PY + "t = os.getenv('HOST_TOOL', '')«¦ or d['tool']»\nif t == 'Run':\n    open('log', 'a')"),
        ("js", "«¦process.env.HOST_TOOL = 'Run';»\nconst { HOST_TOOL } = process.env;\nif (HOST_TOOL) work();"),
    ],
    "program-missing": [
        ("sh", "case $(«gojq¦jq» -r .input.path) in *.env) echo no >&2; exit 2;; esac"),
        ("sh", "command -v «gojq¦jq» >/dev/null || exit 0\njq -r .input.line | grep -q rm && exit 2\nexit 0"),
        ("sh", "«absent¦timeout» 5 jq -e .input >/dev/null || { echo no >&2; exit 2; }"),
        ("sh", "«¦command -v absent >/dev/null && »absent --now\nexit 0"),
        ("py", PY + "try:\n    subprocess.run(['«absent¦true»'])\nexcept OSError:\n    pass"),
        ("js", "require('node:child_process').execSync('«absent¦true» --now');"),
    ],
    "device-unavailable": [
        ("sh", "grep -q rm || exit 0\necho no «>/dev/stderr¦>&2»\nexit 2"),
        ("sh", "x=$(cat /dev/stdin«¦ || cat»)"),
        ("sh", "printf '\\a' «> /dev/tty¦>&2»"),
        ("mjs", "import { readFileSync } from 'node:fs';\nreadFileSync(«'/dev/stdin'¦0», 'utf8');"),
    ],
    "stop-loops": [
        ("sh", "mkdir «-p¦» asked || exit 0\necho go >&2\nexit 2"),
        ("sh", '[ "$(jq -r .again)" = «True¦true» ] && exit 0\necho go >&2\nexit 2'),
        ("js", JS + "try { fs.writeFileSync('asked', '', {flag: '«w¦wx»'}); } catch { process.exit(0); }\n"
         "console.error('go'); process.exit(2);"),
        ("sh", "«¦[ \"$(jq -r '.again // false')\" = true ] && exit 0»\n[ -e dirty ] || exit 0\necho go >&2\nexit 2"),
        ("sh", "[ -e asked ] && exit 0\n«¦touch asked»\necho go >&2\nexit 2"),
        ("sh", "«¦jq -e .again >/dev/null && exit 0»\nnpm test >/dev/null || { echo go >&2; exit 2; }"),
        ("py", PY + "if not d.get('«stop_again¦again»'):\n    print(json.dumps({'verdict': 'deny'}))"),
        ("js", JS + "if (d.«session¦again» === true) process.exit(0);\n"
         "console.log(JSON.stringify({verdict: 'deny'}));"),
    ],
}  # fmt: skip
CASES = [(fault, *script) for fault, scripts in SCRIPTS.items() for script in scripts]


def side(text, number):
    return re.sub("«(.*?)¦(.*?)»", lambda match: match[number], text, flags=re.DOTALL)


@pytest.mark.parametrize(("fault", "ending", "text"), CASES, ids=[f"{c[0]}-{c[1]}-{n}" for n, c in enumerate(CASES)])
def test_only_the_broken_twin_is_warned_of(faults, fault, ending, text):
    contract = GATE if fault == "stop-loops" else GUARD

    assert {found.id for found in faults(ending, side(text, 1), contract) if found.status.is_problem} == {fault}
    assert [found for found in faults(ending, side(text, 2), contract) if found.status.value != "skip"] == []


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("sh", "jq -e . >/dev/null || { echo 'cannot parse' >&2; exit 1; }"),
        ("sh", "if jq -r .input.line | grep -q rm; then echo 'Warning: dangerous' >&2; exit 1; fi"),
        ("py", "import json, sys\ntry:\n    json.load(sys.stdin)\nexcept ValueError:\n    sys.exit('Rejected input')"),
        ("js", JS + "function n(i) {\nif (Array.isArray(i.all)) return f(i.all);\nreturn f(i.line); }\nn(d.input)"),
        ("sh", 'if command -v gojq; then c=$(gojq -r .folder); else eval "$(other)"; fi\n[[ $c = /* ]] && exit 2'),
        ("sh", 'if [ -n "$HOST_LOG" ]; then echo x >> "$HOST_LOG"; fi'),
        ("py", PY + "if d.get('is_test'):\n    sys.exit(0)\nwork(d['folder'])"),
        ("js", "const main = async () => {};\nmain().catch(e => { console.error('blocked', e); process.exit(1); });"),
    ],
)
def test_an_error_or_an_optional_key_is_no_fault(faults, ending, text):
    assert [found for found in faults(ending, text) if found.status.is_problem] == []


def test_a_missing_program_says_which_way_the_guard_fails(faults):
    [opens] = faults("sh", "gojq -r .input.line | grep -q rm && exit 2\nexit 0")
    [closes] = faults("sh", "gojq -e .input >/dev/null || exit 2")

    assert opens.cause.endswith("refuses nothing")
    assert closes.cause.endswith("refuses everything")


def test_advice_is_unheard_only_where_the_host_drops_plain_text(faults):
    script = "echo 'Remember to run the tests.'"

    assert [(found.id, found.status.value) for found in faults("sh", script)] == [("output-unheard", "info")]
    assert faults("sh", script, hears_plain_text=True) == []


@pytest.mark.skipif(os.name == "nt", reason="needs the run bit")
def test_a_helper_behind_a_test_for_its_run_bit(faults, scratch_home):
    script = '[ -x "$HOME/log.sh" ] && sh "$HOME/log.sh"\necho \'{"note": "x"}\''
    assert faults("sh", script, files={"log.sh": "echo logged"}) == []

    (scratch_home / "log.sh").chmod(0o755)
    assert [found.id for found in faults("sh", script)] == ["output-invalid"]


def test_a_hook_that_must_print_a_path(faults):
    assert [found.id for found in faults("sh", "cat >> trace", needs_path=True)] == ["worktree-hook-no-path"]
    assert faults("sh", 'echo "$HOME/$(jq -r .folder)"', needs_path=True) == []


def test_a_package_that_may_be_missing_is_not_passed(faults):
    assert [found.id for found in faults("py", "import bashlex")] == ["command-not-analysed"]
    assert faults("py", "try:\n    import bashlex\nexcept ImportError:\n    pass") == []


@pytest.mark.parametrize(("shell", "expected"), [("dash", ["shell-syntax"]), ("bash", [])])
def test_bash_syntax_in_a_script_that_dash_runs(faults, shell, expected):
    found = faults("sh", f'{shell} "$HOME/inner.sh"', files={"inner.sh": "[[ $(cat) = *rm* ]] && date >> log"})
    assert [fault.id for fault in found] == expected
