"""One line for Claude Code's status bar: whether the hooks work, and what notes have saved this session."""

import time

from . import health, hosts, journal, jsontext, system
from .hosts.claude_state import token_price
from .learnings.delivery_log import account_of
from .payload import Payload
from .project import find_project
from .storage import timestamp

OK, FAILING, SILENT = "ok", "failing", "silent"

_HEALTH = {OK: "hooks ok", FAILING: "hooks failing, run tt doctor", SILENT: "no hook has fired"}
_RECENT_SECONDS = 600


class StatusLine:
    def __init__(self, payload: Payload, data: str) -> None:
        self.session = payload.text("session_id")
        account = account_of(data, self.session)
        self.health = _health(payload, data)
        self.notes = len(account.savings)
        self.saved_tokens = account.saved_tokens
        price = token_price(payload) if self.saved_tokens else None
        self.saved_dollars = self.saved_tokens * price if self.saved_tokens and price else None

    def __str__(self) -> str:
        parts = [f"tt: {_HEALTH[self.health]}"]
        if self.notes:
            parts.append(f"{self.notes} note{'s' * (self.notes > 1)}")
        if self.saved_tokens:
            dollars = f" (~${self.saved_dollars:,.2f})" if self.saved_dollars and self.saved_dollars >= 0.005 else ""
            parts.append(f"est. {_rounded(self.saved_tokens)} tokens{dollars} saved")
        return " | ".join(parts)


def _health(payload: Payload, data: str) -> str:
    session, key = payload.text("session_id"), find_project(payload.folder).key
    labels = (*hosts.labels(hosts.CLAUDE_CODE), hosts.CODEX)
    host = next((label for label in labels if journal.exists(data, key, label, session)), None) or next(
        (label for label in labels if journal.project_of(data, label, session)), None
    )
    if _failed_lately(data, host or hosts.label(hosts.CLAUDE_CODE)):
        return FAILING
    return OK if host else SILENT


def _failed_lately(data: str, host: str) -> bool:
    lines = system.read(f"{data}/{health.FOLDER}/{health.FAILURES}", 2048, from_end=True).splitlines()
    failures = [Payload(jsontext.decode(line)) for line in lines]
    since = timestamp(time.time_ns() - _RECENT_SECONDS * 10**9)
    return any(failure.text("host") == host and failure.text("time") > since for failure in failures)


def _rounded(tokens: int) -> str:
    if tokens < 1000:
        return str(tokens)
    return f"{tokens / 1000:.1f}k" if tokens < 999_950 else f"{tokens / 1_000_000:.1f}M"
