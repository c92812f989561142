"""`--cross-check`: holds tt's model of each host against the installed host's own list of hooks."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.listing import Listing, NoListingError
from tt_hooks.wording import count

_TRUST_THE_HOST = Fix("The host is right. Please report this as a rule that tt lacks.")


def ask_hosts(contexts: Sequence[HostContext]) -> list[Finding]:
    with ThreadPoolExecutor() as pool:
        return [found for findings in pool.map(_ask, contexts) for found in findings]


def _ask(context: HostContext) -> list[Finding]:
    title, lister = context.host.title, context.host.lister()
    try:
        if lister is None:
            raise NoListingError("it has no list of hooks")
        if context.in_sandbox:
            raise NoListingError("tt is inside an agent's sandbox; run this in your own terminal")
        listing = lister.ask(context.loaded)
    except NoListingError as error:
        return [context.finding(Id.CROSS_CHECK, Status.SKIP, f"{title}'s own list was not compared: {error}.")]
    findings = list(_differences(context, listing))
    outcome = f"differs from tt's in {count(len(findings), 'hook')}"
    if not findings:
        outcome = f"agrees with tt's on {count(len(listing.keys), 'hook')}"
    message = " ".join([f"{title}'s own list {outcome}.", *lister.side_effects(context.loaded)])
    findings.append(context.finding(Id.CROSS_CHECK, Status.INFO if findings else Status.OK, message))
    findings += (context.finding(Id.CROSS_CHECK, Status.SKIP, f"Not compared: {part}.") for part in listing.left_out)
    return findings


def _differences(context: HostContext, listing: Listing) -> Iterator[Finding]:
    title = context.host.title
    for hook, reason in listing.dropped().items():
        message = f"{title} itself says that it will not run this hook: {reason}."
        yield hook.finding(
            Id.HOST_DISAGREES, Status.FAIL, message, Fix(f"Correct that, or look under /hooks in {title}.")
        )
    expected = {key for hook, key in listing.keys.items() if hook.active}
    known = {key: hook for hook, key in listing.keys.items()}
    for row in listing.hooks:
        if row.key not in known:
            message = f"{title} lists a hook on {row.event} that tt did not find, and so did not check."
            yield Finding(
                Id.HOST_DISAGREES, Status.WARN, message, _TRUST_THE_HOST, context.host.name, row.file, hook=row.text
            )
        elif row.key not in expected and not row.held_back:
            hook = known[row.key]
            message = (
                f"{title} loads this hook, although tt says that it does not ({hook.dropped_by or hook.distrusted_by})."
            )
            yield hook.finding(Id.HOST_DISAGREES, Status.WARN, message, _TRUST_THE_HOST)
