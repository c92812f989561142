"""tt note"""

import sys
from pathlib import Path
from typing import Any

import click

from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.documents import read_bytes
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.learnings.caller import Caller
from tt_hooks.learnings.saving import Draft, Writer, confirmation, refuse_too_long
from tt_hooks.platform import piped_text, search_path
from tt_hooks.runtime.learnings.front_matter import NoteError
from tt_hooks.runtime.learnings.note import MAX_BYTES, MAX_TOKENS, Note, decode


@tt_command("note")
@click.option("--title", required=True, help="The lesson, in one line.")
@click.option(
    "--file", type=click.Path(path_type=Path), metavar="FILE", help="Take the text from this file: UTF-8 or UTF-16."
)
@click.option("--touches", multiple=True, metavar="PATH", help="A file, folder or glob it concerns. May be repeated.")
@click.option("--replaces", metavar="ID", help="The note that this one corrects. Its paths and standing carry over.")
@click.option("--standing/--no-standing", default=None, help="Give it to every session at its start.")
@click.option("--personal", is_flag=True, help="Keep it in your home, for your own agents only.")
@click.option("--tokens", type=click.IntRange(0, MAX_TOKENS), metavar="N", help="What it cost to find out.")
@json_option
def command(environment: Environment, console: Console, file: Path | None, **heading: Any) -> bool:
    """Save a learning. Its text comes from standard input, from --file, or from your editor.

    \b
    Example:
      echo "Floats drift by a cent." | tt note --title "Money is integer cents" --touches src/money.ts
    """
    caller, draft = Caller.of_shell(environment), Draft(**heading)
    writer = Writer(caller, draft)
    if file:
        note = writer.save(_from_file(file))
    elif console.is_interactive:
        note = _from_editor(console, writer)
    else:
        note = writer.save(_from_stdin(environment))
    marker = caller.record_note(note)
    for line in filter(None, (marker, *confirmation(environment, draft, note))):
        console.say(line)
    console.json(ok=True, saved=note.id, id=note.id, path=note.path, tokens=note.cost, receipt=marker)
    return True


def _from_stdin(environment: Environment) -> str:
    text = _decoded(sys.stdin.buffer.read(MAX_BYTES + 1)) if sys.stdin else ""
    if not environment.platform.is_posix and (damage := piped_text.damage_in(text, piped_text.calling_shell())):
        hint = "Put the text in a UTF-8 file and pass --file FILE, which takes it as it is."
        raise TtError(f"The text {damage}, so nothing was saved.", hint=hint)
    return text


def _from_file(file: Path) -> str:
    content = read_bytes(file)
    if content is None:
        raise TtError("there is no such file, so nothing was saved", file=file)
    return _decoded(content)


def _decoded(content: bytes) -> str:
    refuse_too_long(content)
    try:
        return decode(content)
    except NoteError as error:
        raise TtError(f"Line {error.line} of the text is not UTF-8, so nothing was saved.") from None


def _from_editor(console: Console, writer: Writer) -> Note:
    text = ""
    while True:
        with search_path.absolute_only():
            text = click.edit(text, extension=".md", require_save=False) or ""
        try:
            return writer.save(text)
        except TtError as error:
            if not text.strip() or not console.ask(f"{console.safe(str(error))} Edit it again?"):
                raise
