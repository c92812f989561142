"""The patch format of the `apply_patch` tool and command."""

MAX_FILES = 1000

_HEADERS = ("Add File", "Update File", "Delete File", "Move to")


def patched_files(patch: str) -> list[str]:
    """Every file that a patch touches. Content lines start with `+`, `-` or a space, so none can pass for a header."""
    headers = [section.partition("\n")[0].partition(": ") for section in patch.split("\n*** ")[1:]]
    return [name.strip() for action, _, name in headers if action in _HEADERS][:MAX_FILES]
