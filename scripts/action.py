"""The steps of action.yml, for a Python that has tt installed. All run, and a check that fails fails the job."""

import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

from tt_hooks.documents import read_toml
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.installer.own_command import own_command
from tt_hooks.installer.project_files import find_project_file

# GitHub drops a whole summary that passes 1 MiB.
LONGEST_SECTION = 100_000


def switch(name: str) -> bool:
    value = os.environ[f"INPUT_{name.upper()}"]
    if value not in ("true", "false"):
        sys.exit(f"The input `{name}` must be true or false, not {value!r}.")
    return value == "true"


def tt(*arguments: str) -> "subprocess.CompletedProcess[str]":
    command = [*own_command(Environment.current()), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        print(text, file=file)


def fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def passes(*arguments: str, markdown: bool = False) -> bool:
    """Runs a step, and adds it to the log and the summary."""
    title, done = f"tt {' '.join(arguments)}", tt(*arguments)
    said = (done.stdout + done.stderr)[:LONGEST_SECTION]
    print(f"$ {title}\n{said}", flush=True)
    plain = f"### {title}: {'failed' if done.returncode else 'passed'}\n\n{fenced(said)}"
    append("GITHUB_STEP_SUMMARY", f"{(markdown and tt(*arguments, '--markdown').stdout) or plain}\n")
    return done.returncode == 0


def review(base: str) -> None:
    """Advice only, so it fails no job."""
    done = tt("check", f"--base={base}", "--markdown")
    print(f"$ tt check --base {base} --markdown\n{done.stdout}{done.stderr}", flush=True)
    refusal = f"### tt check: the branch was not reviewed\n\n{fenced(done.stderr[:LONGEST_SECTION])}"
    append("GITHUB_STEP_SUMMARY", f"{refusal if done.returncode else done.stdout}\n")


def declared_tables() -> set[str]:
    """The kinds of table in tt.toml. One that does not parse counts as having hooks, so that the check reports it."""
    file = find_project_file(Environment.current())
    try:
        document = file and read_toml(file, any_encoding=True)
    except TtError:
        return {"hook"}
    return set(document.data) if document else set()


def main() -> bool:
    doctor = ["doctor", "--project", *(["--strict"] if switch("strict") else [])]
    wants_tests, tables = switch("tests"), declared_tables()
    results = []
    if "hook" in tables:
        results.append(passes("install", "--project", "--check"))
    results.append(passes(*doctor, markdown=True))
    if sarif := tt(*doctor, "--sarif").stdout:
        file = Path(os.environ["RUNNER_TEMP"], f"tt-{secrets.token_hex(4)}.sarif")
        file.write_text(sarif, encoding="utf-8")
        append("GITHUB_OUTPUT", f"sarif={file}")
    # Before the tests, whose hooks may write files.
    if base := os.environ.get("INPUT_BASE"):
        review(base)
    if wants_tests and "test" in tables:
        results.append(passes("test", "--project", "--yes"))
    return all(results)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    # The log quotes the repository, and the runner would obey a line that starts with ::.
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        if not os.path.isdir(folder := os.environ["INPUT_PATH"]):
            sys.exit(f"The input `path` names no folder: {folder!r}")
        os.chdir(folder)
        sys.exit(0 if main() else 1)
    finally:
        print(f"::{token}::")
