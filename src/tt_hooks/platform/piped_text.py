"""Tells when a Windows shell has damaged text on its way through a pipe."""

import re
from contextlib import suppress

_WINDOWS_POWERSHELL = "powershell.exe"
_LAUNCHERS = re.compile(r"(?:tt|tt-hooks|py|python[\d.]*|uvx?|pipx|cmd)\.exe")
_CODE_AND_URLS = re.compile(r"`[^`]*`|://\S+")
_LOST_LETTER = re.compile(r"\?[A-Za-z]|[A-Za-z]\?\?|\?\?\?")
_CODE_PAGES = ("cp1252", "mbcs", "oem")


def damage_in(text: str, shell: str) -> str | None:
    """What is wrong with text that this program piped, as the end of a sentence that starts with "The text"."""
    if not text.isascii():
        return "was read in the wrong encoding before it was piped" if _was_misread(text) else None
    # Windows PowerShell pipes ASCII, with a ? for all else. Nothing tells its "caf?" from a question.
    if shell == _WINDOWS_POWERSHELL and "?" in text:
        return "has a ?, which Windows PowerShell pipes in place of any character outside ASCII"
    if _LOST_LETTER.search(_CODE_AND_URLS.sub("", text)):
        return "has ? in place of letters, as after a pipe that carries only ASCII"
    return None


def calling_shell() -> str:
    """The name of the program that started tt, behind any launchers. Empty where that cannot be told."""
    import psutil

    with suppress(psutil.Error, OSError):
        for parent in psutil.Process().parents():
            if not _LAUNCHERS.fullmatch(name := str(parent.name()).lower()):
                return name
    return ""


def _was_misread(text: str) -> bool:
    """UTF-8 that was taken for a code page turns back into UTF-8, which other text hardly ever does."""
    for code_page in _CODE_PAGES:
        with suppress(UnicodeError, LookupError):
            text.encode(code_page).decode()
            return True
    return "\ufffd" in text
