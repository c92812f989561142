"""Which marketplaces Codex's requirements let plugins come from."""

import os
import re
from typing import Any

from tt_hooks.documents import dig, table_at
from tt_hooks.hosts.codex.rules import MATCHERS
from tt_hooks.hosts.matching import MatcherError

RESTRICTION = ("marketplaces", "restrict_to_allowed_sources")
_HOST = re.compile(r"(?:\w[\w+]*://)?(?:[^/@]*@)?([^/:]*)")


def is_built_in(marketplace: str) -> bool:
    """Codex fetches these plugins itself, for a user who is signed in."""
    return marketplace.startswith("openai-")


def permits(requirements: Any, name: str, marketplace: Any) -> bool:
    if dig(requirements, *RESTRICTION) is not True or is_built_in(name):
        return True
    return any(
        _allows(rule, marketplace) for rule in table_at(requirements, "marketplaces", "allowed_sources").values()
    )


def _allows(rule: Any, marketplace: Any) -> bool:
    kind, source = dig(rule, "source"), str(dig(marketplace, "source"))
    if dig(marketplace, "source_type") == "local":
        return kind == "local" and os.path.realpath(str(dig(rule, "path"))) == os.path.realpath(source)
    if kind == "git":
        is_same = _spelt_in_full(str(dig(rule, "url"))) == _spelt_in_full(source)
        return is_same and dig(rule, "ref") in (None, dig(marketplace, "ref"))
    host = _HOST.match(source)
    if kind != "host_pattern" or not (marketplace and host):
        return False
    try:
        return MATCHERS.compile(str(dig(rule, "host_pattern")))(host[1].lower())
    except MatcherError:
        return False


def _spelt_in_full(url: str) -> str:
    url = url.rstrip("/")
    if re.fullmatch(r"[\w.-]+/[\w.-]+", url):
        url = f"https://github.com/{url}"
    return f"{url.removesuffix('.git')}.git" if url.startswith("https://github.com/") else url
