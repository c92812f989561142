import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tt_hooks.doctor.analysis.scripts import read

CHECK = "\n\nif [ -n \"$(jq -r '.dir // empty')\" ]; then touch seen; fi\n"


@pytest.mark.parametrize(
    ("ending", "text", "name", "library"),
    [
        ("sh", '. "$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/lib.sh"', "lib.sh", CHECK),
        ("sh", 'exec sh "${UNSET:-.}/lib.sh" "$@"', "lib.sh", CHECK),
        ("py", "import subprocess\nsubprocess.run(['bash', 'lib.sh'])", "lib.sh", CHECK),
        ("py", "from lib import go\ngo()", "lib.py",
         "import json, sys\ndef go():\n  if json.load(sys.stdin)['dir']: f()"),
        ("js", "require('./lib').go(JSON.parse(require('fs').readFileSync(0)))", "lib.js",
         "\n\nexports.go = d => d.dir && f()"),
        ("ts", "import { go } from './lib.js'\ngo(await Bun.stdin.json())", "lib.ts",
         "\n\nexport const go = (d: E) => d.dir && f()"),
    ],
)  # fmt: skip
def test_a_fault_is_placed_in_the_file_that_has_it(faults, scratch_home, ending, text, name, library):
    [fault] = faults(ending, text, files={name: library})

    assert (fault.id, fault.at) == ("payload-key-unknown", (str(scratch_home / name), 3))


def test_inline_code_keeps_the_lines_of_its_file(faults):
    [fault] = faults("sh", "\npython3 -c '\nimport json, sys\nif json.load(sys.stdin)[\"dir\"]: f()'")

    assert fault.at.line == 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(faults, encoding):
    assert faults("sh", CHECK.replace("\n", "\r\n").encode(encoding)) == faults("sh", CHECK) != []


def test_scripts_can_be_read_in_threads(setting):
    commands = [f"echo {number}\n" + "x=$(jq .a)\n" * 100 for number in range(16)]

    with ThreadPoolExecutor(8) as pool:
        assert all(facts.keys for facts in pool.map(lambda command: read(command, setting), commands))


def test_nothing_is_executed(faults, scratch_home):
    faults("sh", f"touch {scratch_home}/ran; python3 -c \"open('{scratch_home}/ran', 'w')\"")

    assert not (scratch_home / "ran").exists()


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("sh", "some-tool --hook"),
        ("sh", 'eval "$(some-tool init)"'),
        ("sh", 'bash "$0"; bash "$0"'),
        ("sh", "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; f{n + 1}; }}\n" for n in range(18)) + "f0"),
        ("sh", "echo " + "$(" * 3000 + "x" + ")" * 3000),
        ("sh", "#" * 500_000),
        ("sh", "echo hi\n" * 12_000),
        ("py", "import json, sys\nd = json.load(sys.stdin)\nx = 0\n" + "x = x or d.get('k')\n" * 900),
        ("py", "def broken(:"),
        ("py", "x = " + "1 + " * 20_000 + "1"),
        ("py", "import json, sys, elsewhere\nelsewhere.check(json.load(sys.stdin))"),
        ("js", "const = ;"),
        ("js", "x = " + "[" * 5000 + "]" * 5000),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_followed_is_said_and_not_judged(faults, ending, text):
    assert [(fault.id, fault.status.value) for fault in faults(ending, text)] == [("command-not-analysed", "skip")]


@pytest.mark.parametrize(("ending", "start", "step"), [("sh", "x=ab", "x=$x$x"), ("py", "x = [1]", "x = [*x, *x] + x")])
def test_a_value_that_doubles_stays_small(faults, ending, start, step):
    assert faults(ending, "\n".join([start, *[step] * 200])) == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_not_opened(scratch_home, setting):
    os.mkfifo(scratch_home / "pipe.sh")

    assert "could not be read" in read(["bash", "pipe.sh"], setting).gaps[0].reason


TOKENS = r"""
if then fi else case in esac for do done while ( ) { } [ ] [[ ]] ; ;; | || && ! = == , . : $x ${x:-y} $( " '
< > >&2 <<E E x 1 jq -r .a echo printf exit read source def return try except import from class => const new
print sys.exit json.load(sys.stdin) process.stdin require open x.get x.on
"""


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["sh", "py", "js", "ts"]), st.lists(st.sampled_from([*TOKENS.split(), "\n"]), max_size=12))
def test_any_text_gives_faults_with_a_place(faults, ending, tokens):
    assert all(fault.at.line >= 1 for fault in faults(ending, " ".join(tokens)))
