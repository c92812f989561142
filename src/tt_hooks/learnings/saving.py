"""Writes a new note. It is one new file and needs no lock, so that it works where only the checkout is writable."""

import json
import re
import secrets
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from tt_hooks import git
from tt_hooks.changes.atomic import missing_folders
from tt_hooks.changes.privileges import hand_over, refuse_root_at
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.learnings.caller import Caller
from tt_hooks.learnings.places import missing, path_in_project
from tt_hooks.learnings.secrecy import line_of_secret
from tt_hooks.learnings.store import is_set_up, library_of, make_personal_folder, personal_folder, team_folder
from tt_hooks.runtime import note_folders, storage
from tt_hooks.runtime.learnings.front_matter import NoteError
from tt_hooks.runtime.learnings.library import Library
from tt_hooks.runtime.learnings.note import FORMAT, MAX_BYTES, Note, id_for

MAX_TITLE = 200

_MAX_SLUG = 48


@dataclass(frozen=True)
class Draft:
    title: str
    touches: Sequence[str] = ()
    replaces: str | None = None
    standing: bool | None = None
    personal: bool = False
    tokens: int | None = None


class Writer:
    """Checks a draft's heading at once, so that nobody types a body in vain."""

    def __init__(self, caller: Caller, draft: Draft) -> None:
        environment, library = caller.environment, library_of(caller.environment)
        title = " ".join(draft.title.split())
        if not 0 < len(title) <= MAX_TITLE:
            raise TtError(f"A title takes 1 to {MAX_TITLE} characters.", hint="Say the lesson in one line.")
        _refuse_secret("\n".join([title, *draft.touches]), "The title or a path")
        versions = _versions(library, draft.replaces) if draft.replaces else []
        old = versions[-1] if versions else None
        touches = [path_in_project(environment, touch) for touch in draft.touches] or (old.touches if old else [])
        session = id_for(caller.session, 8).removeprefix("l-") if caller.host else None
        # Each token of a session is the cost of one note at most.
        claimed = sum(note.cost or 0 for note in library.notes.values() if note.session == session)
        tokens = draft.tokens if draft.tokens is not None else caller.spent_tokens() - claimed
        self._environment = environment
        self._team_folder = None if draft.personal else team_folder(environment)
        # The random part keeps two branches from ever adding the same name.
        self._name = f"{date.today()}-{_slug(title)}-{secrets.token_hex(3)}.md"
        self._fields = {
            "title": title,
            "id": id_for(self._name, 8),
            "author": git.answer(environment, "config", "user.name"),
            "date": str(date.today()),
            "touches": list(dict.fromkeys(touches)),
            "replaces": [note.id for note in versions] if len(versions) > 1 else old and old.id,
            "standing": old and old.standing if draft.standing is None else draft.standing,
            "cost": {"tokens": tokens} if tokens > 0 else None,
            "session": session if tokens > 0 else None,
            "format": FORMAT,
        }

    def save(self, body: str) -> Note:
        body = body.replace("\r\n", "\n").strip("\n").rstrip()
        if not body:
            raise TtError("The note has no text, so nothing was saved.", hint="Give a few lines on standard input.")
        # JSON's values are YAML's too.
        head = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in self._fields.items() if value]
        content = "\n".join(["---", *head, "---", "", body, ""]).encode(errors="replace")
        refuse_too_long(content)
        _refuse_secret(body, "Line {} of the note")
        folder = self._team_folder.as_posix() if self._team_folder else personal_folder(self._environment).as_posix()
        try:
            note = Note(f"{folder}/{self._name}", content.decode())
        except NoteError as error:
            raise TtError(f"The note was not saved: {error}.") from None
        if self._team_folder:
            self._write_for_team(self._team_folder, content)
        else:
            self._write_for_user(content)
        return note

    def _write_for_team(self, folder: Path, content: bytes) -> None:
        refuse_root_at(folder)
        path = folder / self._name
        new_folders = missing_folders(path)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with storage.Replacement(str(path), 0o666) as file:
                file.write(content)
            hand_over(*new_folders, path)
        except OSError as error:
            hint = "Nothing was saved. A read-only sandbox cannot save notes; one that may edit the project can."
            raise TtError(f"it cannot be written ({error.strerror})", file=folder, hint=hint) from None

    def _write_for_user(self, content: bytes) -> None:
        data, folder = self._environment.data_folder, personal_folder(self._environment)
        try:
            make_personal_folder(self._environment)
            storage.replace(content, str(data), *folder.relative_to(data).parts, self._name)
        except OSError as error:
            reason = f"personal notes are kept in your home, which cannot be written here ({error.strerror or error})"
            hint = "Nothing was saved. Run this outside the sandbox, or leave out --personal to save to the repository."
            raise TtError(reason, file=folder, hint=hint) from None


def confirmation(environment: Environment, draft: Draft, note: Note) -> list[str]:
    """What to tell whoever saved it. The hook looks for the start of the first line."""
    if draft.personal:
        lines = [f"Saved [{note.id}] for you alone, in {note.path}"]
    else:
        name = f"{note_folders.TEAM}/{note.name}"
        lines = [f"Saved [{note.id}] in {name}"]
        if git.answer(environment, "check-ignore", name):
            lines.append("git ignores that file, so teammates will not get it.")
        elif environment.project.is_repository:
            lines.append("Commit it with your change.")
        if not is_set_up(environment):
            lines.append("This project is not set up for learnings. `tt init` tells its agents of them.")
    with suppress(TtError):  # The note is saved, whether or not git can list the files.
        lines += [f"No file matches {place} yet." for _, place in missing(environment, [note])]
    return lines


def refuse_too_long(content: bytes) -> None:
    if len(content) > MAX_BYTES:
        raise TtError(f"A note may have {MAX_BYTES // 1024} KiB at most.", hint="Keep it to what a teammate must know.")


def _versions(library: Library, name: str) -> list[Note]:
    """An earlier correction is replaced too, or agents would get both."""
    if note := library.named(name):
        return library.versions(note)
    raise TtError(f"There is no note {name} to replace.", hint="`tt ask WORDS` shows each note's id.")


def _refuse_secret(text: str, place: str) -> None:
    if line := line_of_secret(text):
        hint = "Notes are shared and given to models. Say where the secret is kept instead, as in $API_KEY."
        raise TtError(f"{place.format(line)} seems to hold a secret, so nothing was saved.", hint=hint)


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:_MAX_SLUG].strip("-") or "note"
