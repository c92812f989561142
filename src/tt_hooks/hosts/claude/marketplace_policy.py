"""Which marketplaces Claude Code's managed policy lets plugins come from."""

import os
import re
from typing import Any

from tt_hooks.documents import dig
from tt_hooks.hosts.matching import MatcherError, MatcherRules

ALLOW_LISTS = ("strictKnownMarketplaces", "allowedMarketplaces")
BLOCK_LIST = "blockedMarketplaces"
_GIT_URL = re.compile(r"(?:\w[\w+]*://)?(?:[^/@]*@)?([^/:]+)(?::\d+)?[:/](.*?)(?:\.git)?/?")


def allows(entry: Any, origin: Any, regexes: MatcherRules) -> bool:
    """An allow list takes only the spelling that it has."""
    if dig(entry, "source") != dig(origin, "source"):
        return _fits_pattern(entry, origin, regexes)
    repository = str(dig(entry, "repo"))
    if repository.endswith("/*"):
        return str(dig(origin, "repo")).startswith(repository[:-1])
    return all(dig(entry, key) == dig(origin, key) for key in ("repo", "url", "path", "ref", "package", "name"))


def blocks(entry: Any, origin: Any, regexes: MatcherRules) -> bool:
    """A block list covers other spellings too, and every branch unless it names one."""
    blocked, place = _place(entry), _place(origin)
    if blocked is None or place is None:
        return allows(entry, origin, regexes)
    is_there = place.startswith(blocked[:-1]) if blocked.endswith("/*") else place == blocked
    narrowing = () if _is_local(entry) else ("ref", "path")
    return is_there and all(dig(entry, key) in (None, dig(origin, key)) for key in narrowing)


def _fits_pattern(entry: Any, origin: Any, regexes: MatcherRules) -> bool:
    kind = dig(entry, "source")
    if kind == "pathPattern" and _is_local(origin):
        subject = str(dig(origin, "path"))
    elif kind == "hostPattern" and not _is_local(origin) and (place := _place(origin)):
        subject = place.partition("/")[0]
    else:
        return False
    try:
        return regexes.compile(str(dig(entry, kind)))(subject)
    except MatcherError:
        return False


def _is_local(source: Any) -> bool:
    return dig(source, "source") in ("directory", "file")


def _place(source: Any) -> str | None:
    if _is_local(source):
        return os.path.normpath(str(dig(source, "path"))).lower()
    if dig(source, "source") == "github":
        return f"github.com/{dig(source, 'repo')}".lower()
    url = _GIT_URL.fullmatch(str(dig(source, "url") or "")[:2048])
    return f"{url[1]}/{url[2]}".lower() if url else None
