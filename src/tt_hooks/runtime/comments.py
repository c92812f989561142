"""Comments in JSON, which some hosts allow in their settings."""

_TEXT = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)"


def blanked(text: str) -> str:
    """With spaces for the comments, so that everything else keeps its line and offset."""
    if "//" not in text and "/*" not in text:
        return text
    import re

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else re.sub(r"[^\r\n]", " ", found[0])

    # Text that is never closed is taken whole, or each of its quotes would start another search to the end.
    return re.sub(f"{_TEXT}?|{_COMMENT}", blank, text)
