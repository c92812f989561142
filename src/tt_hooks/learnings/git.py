"""The few questions that learnings put to git."""

import subprocess

from tt_hooks.errors import TtError
from tt_hooks.platform import Environment


def git(environment: Environment, *arguments: str, stdin: str = "") -> str:
    """The output. Status 1 is how git says "none", so only a higher one raises TtError."""
    program = environment.platform.find_program("git", environment.variables)
    if not program:
        raise TtError("git was not found.", hint="Install it, or put it on PATH.")
    command = [str(program), "--no-optional-locks", "-c", "core.quotePath=false", *arguments]
    done = subprocess.run(command, cwd=environment.root, input=stdin.encode(), capture_output=True)
    if done.returncode > 1:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise TtError(f"git {arguments[0]} failed: {reason}")
    return done.stdout.decode(errors="replace")


def answer(environment: Environment, *arguments: str) -> str:
    """One line that is nice to know; empty if git cannot tell."""
    try:
        return git(environment, *arguments).strip()
    except TtError:
        return ""
