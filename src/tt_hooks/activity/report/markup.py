"""Builds HTML in which a plain string is always text."""

from collections.abc import Iterable
from html import escape

from tt_hooks.redaction import printable


class Html(str):
    """Markup that is trusted as it is."""

    __slots__ = ()


Content = str | Iterable["Content"] | None


def tag(name: str, *children: Content, **attributes: str | None) -> Html:
    """`name` may carry classes, as in `span.dim.small`. In an attribute's name, `_` stands for `-`."""
    element, *classes = name.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    spelt = "".join(f' {key.replace("_", "-")}="{_text(value)}"' for key, value in given.items() if value is not None)
    return Html(f"<{element}{spelt}>{_joined(children)}</{element}>")


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else _text(content)
    return "".join(map(_joined, content or ()))


def _text(text: str) -> str:
    return escape(printable(text))
