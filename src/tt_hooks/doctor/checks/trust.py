"""Whether the host has tt's hooks on record as reviewed, each by its own hash."""

from collections.abc import Iterator

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status

_CAUSES: dict[str, str] = {
    Id.HOOK_MODIFIED: "another definition was reviewed at its position",
    Id.TRUST_SHIFTED: "an entry above it came or went since it was reviewed",
}


def check(subject: HostContext) -> Iterator[Finding]:
    host, store = subject.host, subject.host.trust
    if store is None:
        return
    loaded = [hook for hook in subject.own_hooks if not hook.dropped_by]
    if not loaded:
        yield subject.finding(Id.TRUST, Status.SKIP, "None of tt's hooks is loaded, so trust was not checked.")
    elif all(hook.active for hook in loaded):
        hashes = (
            f"{hook.event} {' '.join(store.record(hook.event, hook.matcher, hook.handler).values())}" for hook in loaded
        )
        yield subject.finding(Id.TRUST, Status.OK, f"All {len(loaded)} are trusted, each by its hash.", None, *hashes)
    for hook in loaded:
        if hook.distrusted_by:
            cause = _CAUSES.get(hook.distrusted_by, "it was never reviewed")
            fix = Fix(f"{store.how_to_review} Or, in your own terminal:", "tt install --trust")
            yield hook.finding(
                Id.TRUST, Status.FAIL, f"{host.title} silently skips tt's {hook.event} hook: {cause}.", fix
            )
