"""Code that runs a hook's work and gives its answer in the form that the host acts on.

A script denies with exit 2 and a reason on stderr. One host ignores that, another drops the reason, and a third quotes
the whole command before it. Each takes a denial in JSON as it is.
"""

from tt_hooks.hosts.formats import Answers
from tt_hooks.manifests.program import NODE, PYTHON
from tt_hooks.platform.shells import posix_word

EXEC_RELAYS = {
    # Without -I, the session's folder could supply these modules. Python exits 2 on a script that it cannot read.
    PYTHON: (
        "-I",
        "-S",
        "-c",
        "import os, subprocess, sys; _, denial, *words = sys.argv; "
        "os.path.isfile(words[0]) and os.access(words[0], os.R_OK) or sys.exit(); "
        "done = subprocess.run([sys.executable, '-X', 'utf8', *words], capture_output=True); "
        "reason = done.stderr.decode(errors='replace').strip(); "
        "denies = done.returncode == 2 and (reason or not done.stdout.startswith(b'{')); "
        "text = denies and __import__('json').dumps(reason or 'Denied by ' + os.path.basename(words[0]))[1:-1]; "
        "sys.stdout.buffer.write((denial % text).encode() if denies else done.stdout); "
        "sys.stderr.buffer.write(done.stderr); sys.exit(done.returncode)",
    ),
    NODE: (
        "-e",
        "const [, denial, ...words] = process.argv; if (!require('fs').existsSync(words[0])) process.exit(); "
        "const done = require('child_process').spawnSync(process.execPath, words, "
        "{ stdio: ['inherit', 'pipe', 'pipe'], maxBuffer: Infinity }); "
        "const reason = String(done.stderr).trim(); "
        "const denies = done.status === 2 && (reason || !String(done.stdout).startsWith('{')); "
        "const text = JSON.stringify(reason || 'Denied by ' + require('path').basename(words[0])).slice(1, -1); "
        "process.stdout.write(denies ? denial.replace('%s', () => text) : done.stdout); "
        "process.stderr.write(done.stderr); process.exitCode = done.status === null ? 1 : done.status",
        "--",
    ),
}
"""For a host that heeds exit 2. After these words come the denial, the script and its arguments."""

HIDDEN_STATUS = "tt: hidden exit status "
"""Starts the last line on stderr where a failure must reach the host as exit 0. The status follows."""

_AS_JSON = r"""LC_ALL=C sed 's/["\\]/\\&/g; $!s/$/\\n/' | LC_ALL=C tr '\t' ' ' | LC_ALL=C tr -d '[:cntrl:]'"""
_OUTPUT = 'printf %s "$tt_output"'
_REFUSES = '"decision": *"(deny|block)"|"continue": *false'
# Only a well-formed string, since it goes into other JSON as it is.
_REASON = r'"(permissionDecisionReason|reason|message)": *"([^"\\[:cntrl:]]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*"'


def posix_relay(command: str, answers: Answers, default_reason: str) -> str:
    if answers.denial:
        steps = _denying(command, answers, answers.denial, default_reason)
    else:
        steps = [f"tt_output=$({command})", "tt_status=$?"]
    if answers.question:
        asks = f"{_OUTPUT} | grep -Eq {posix_word(answers.ignored_questions)}"
        asks += f" && ! {_OUTPUT} | grep -Eq {posix_word(_REFUSES)}"
        steps.append(f"if {asks}; then {_with_its_reason(answers.question, default_reason)}; exit 0; fi")
    if answers.context:
        as_context = _printing(answers.context, "$tt_output")
        steps.append(f"case $tt_status:$tt_output in (0:|0:'{{'*) ;; (0:*) {as_context}; exit 0;; esac")
    if answers.top_level_key:
        steps.append(_lifting(answers.top_level_key, answers.envelope_key))
    steps.append(_OUTPUT)
    if answers.warning_status:
        steps.append(f"[ $tt_status = 0 ] || exit {answers.warning_status}")
    elif answers.denies_on_failure:
        steps.append(f"[ $tt_status = 0 ] || printf '\\n{HIDDEN_STATUS}%s' $tt_status >&2")
    return "; ".join([*steps, "exit 0" if answers.denies_on_failure else "exit $tt_status"])


def _denying(command: str, answers: Answers, denial: str, default_reason: str) -> list[str]:
    """The denial is added to the output as its last line, since anything printed before it would void it."""
    work = [
        "exec 3>&1",
        f"tt_reason=$({{ {command}; }} 2>&1 >&3 3>&-)",
        "tt_status=$?",
        'printf %s "$tt_reason" >&2',
        f'[ -n "$tt_reason" ] || tt_reason={posix_word(default_reason)}',
        f"[ $tt_status != 2 ] || {{ echo; {_printing(denial, '$tt_reason')}; }}",
        "exit $tt_status",
    ]
    steps = [f"tt_output=$({'; '.join(work)})", "tt_status=$?"]
    ours, status = f"{_OUTPUT} | tail -n 1", answers.denial_status
    if answers.ignores_exit_2 or answers.json_outranks_status:
        steps.append(f"[ $tt_status != 2 ] || {{ {ours}; exit {status}; }}")
    else:
        # Without a reason on stderr, JSON of its own may hold one.
        its_own, unexplained = f"{_OUTPUT} | sed '$d'", f"2:'{{'*{posix_word(default_reason)}*"
        steps.append(f"case $tt_status:$tt_output in ({unexplained}) {its_own}; exit 2;; (2:*) {ours}; exit 2;; esac")
    if answers.ignored_denials:
        found = f"{_OUTPUT} | grep -Eq {posix_word(answers.ignored_denials)}"
        steps.append(f"if {found}; then {_with_its_reason(denial, default_reason)}; exit {status}; fi")
    return steps


def _with_its_reason(template: str, default_reason: str) -> str:
    """Prints the template with the reason that stands in the work's own JSON."""
    member = f"{_OUTPUT} | LC_ALL=C grep -Eo {posix_word(_REASON)} | head -n 1"
    texts = ' "$tt_text"' * template.count("%s")
    return (
        f"""tt_text=$({member} | LC_ALL=C sed 's/^[^:]*: *"//; s/"$//'); """
        f'[ -n "$tt_text" ] || tt_text={posix_word(default_reason)}; printf {posix_word(template)}{texts}'
    )


def _lifting(key: str, envelope: str) -> str:
    member = posix_word(rf'"{key}": *"([^"\\]|\\.)*"')
    copy = f"""tt_output={{$({_OUTPUT} | grep -Eo {member} | head -n 1),$({_OUTPUT} | sed '1s/^{{//')"""
    return f"""case $tt_output in ('{{'*'"{envelope}"'*'"{key}"'*) {copy};; esac"""


def _printing(template: str, variable: str) -> str:
    return f'tt_text=$(printf %s "{variable}" | {_AS_JSON}); printf {posix_word(template)} "$tt_text"'


def first_posix_relay(command: str, denial: str) -> str:
    as_json = r"""printf %s "$tt_reason" | tr '\001-\037' ' ' | sed 's/["\\]/\\&/g'"""
    return (
        f"{{ tt_reason=$({{ {command}; }} 2>&1 >&3); tt_status=$?; }} 3>&1; "
        '[ $tt_status = 2 ] || { printf %s "$tt_reason" >&2; exit $tt_status; }; '
        f'printf {posix_word(denial)} "$({as_json})"'
    )
