"""One line for a host's status bar: whether the hooks work, and what notes have saved this session."""

import time

from . import health, hosts, journal, jsontext, system
from .learnings.delivery_log import delivered_to
from .payload import Payload
from .project import find_project
from .storage import timestamp

OK, FAILING, SILENT = "ok", "failing", "silent"

_HEALTH = {OK: "own hooks ok", FAILING: "own hooks failing, run tt doctor", SILENT: "no hook has fired"}
_RECENT_SECONDS = 600
_MAX_TRANSCRIPT_BYTES = 32 * 1024 * 1024


class StatusLine:
    def __init__(self, payload: Payload, data: str) -> None:
        adapter = hosts.adapter_of(hosts.STATUS_LINE_HOST)(payload)
        self.session = adapter.session()
        delivered = delivered_to(data, self.session)
        self._own_health = _health(adapter, data)
        counted = adapter.failed_runs(_MAX_TRANSCRIPT_BYTES)
        self._is_whole = bool(counted and counted[1])
        self.failures = counted[0] if counted else None
        """Of anyone's hooks, as the host recorded them. None where there is no record to read."""
        self.health = FAILING if self.failures else self._own_health
        self.notes = len(delivered.savings)
        self.saved_tokens = delivered.saved_tokens
        price = adapter.token_price() if self.saved_tokens else None
        self.saved_dollars = self.saved_tokens * price if self.saved_tokens and price else None

    def __str__(self) -> str:
        parts = [] if self.failures and self._own_health == OK else [_HEALTH[self._own_health]]
        if self.failures:
            amount = str(self.failures) if self._is_whole else f"{self.failures}+"
            parts.append(f"{amount} hook failure{'' if amount == '1' else 's'}, run tt log --failed")
        if self.notes:
            parts.append("1 note" if self.notes == 1 else f"{self.notes} notes")
        if self.saved_tokens:
            dollars = f" (~${self.saved_dollars:,.2f})" if self.saved_dollars and self.saved_dollars >= 0.005 else ""
            parts.append(f"est. {_rounded(self.saved_tokens)} tokens{dollars} saved")
        return "tt: " + " | ".join(parts)


def _health(adapter: hosts.Adapter, data: str) -> str:
    label = _recorded_as(adapter, data)
    if _failed_lately(data, label or adapter.label()):
        return FAILING
    return OK if label else SILENT


def _recorded_as(adapter: hosts.Adapter, data: str) -> str | None:
    """The label of the session's journal. `tt statusline` may be asked about any host's session."""
    session, key = adapter.session(), find_project(adapter.folder()).key
    labels: list[str] = []
    for host in hosts.ADAPTERS:
        for label in hosts.labels(host):
            if journal.exists(data, key, label, session):
                return label
            labels.append(label)
    return next((label for label in labels if journal.project_of(data, label, session)), None)


def _failed_lately(data: str, host: str) -> bool:
    lines = system.read(f"{data}/{health.FOLDER}/{health.FAILURES}", 2048, from_end=True).splitlines()
    failures = [Payload(jsontext.decode(line)) for line in lines]
    since = timestamp(time.time_ns() - _RECENT_SECONDS * 10**9)
    return any(failure.text("host") == host and failure.text("time") > since for failure in failures)


def _rounded(tokens: int) -> str:
    if tokens < 1000:
        return str(tokens)
    return f"{tokens / 1000:.1f}k" if tokens < 999_950 else f"{tokens / 1_000_000:.1f}M"
