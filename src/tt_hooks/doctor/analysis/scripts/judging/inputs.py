"""Keys, tool names, variables and devices that a script counts on and does not get."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping

from tt_hooks.findings import Id, Status
from tt_hooks.hosts.payloads import Field, Shape

from .. import values as v
from ..values import Default, Read, When
from .contract import Fault
from .outputs import says_it_refuses
from .script import Script
from .situations import Situation, look_up

_DEFAULT_WEIGHT = 10
_MOST_NAMED = 3


def keys(script: Script) -> Iterator[Fault]:
    every_payload = [*script.contract.payloads, *script.contract.other_payloads]
    named: set[Read] = set()
    for key in script.facts.keys:
        if not named.isdisjoint(key.alternatives) or any(
            look_up(payload, key.path) is not Field.ABSENT for payload in every_payload
        ):
            continue
        if _is_sent(script, key) or _has_fallback(script, key) or not script.reaching(key.when):
            continue
        if _is_only_a_step(script, key) or key.path[-1] == script.contract.repeat_key:
            continue
        named.add(key)
        name = ".".join(part for part in key.path if part != v.ANYWHERE)
        yield Fault(
            Id.PAYLOAD_KEY_UNKNOWN,
            _status(script, key),
            key.at,
            f"reads `{name}`, which {script.host} never sends here",
            _key_advice(script, key),
            name,
        )


def _key_advice(script: Script, key: Read) -> str:
    wanted = key.path[-1]
    sent = [(name, inner) for payload in script.contract.payloads for name, inner in payload.items()]
    if nested := [f"{name}.{wanted}" for name, inner in sent if isinstance(inner, Mapping) and wanted in inner]:
        return f"Read {_listed(nested)}."
    siblings = [inner for name, inner in sent if name == key.path[0] and isinstance(inner, Mapping)]
    names = [name for inner in siblings for name in inner] or [name for name, _ in sent]
    if close := difflib.get_close_matches(wanted, names, n=1, cutoff=0.8):
        return f"Did you mean {_listed(close)}?"
    return f"Read one that is sent: {', '.join(sorted(set(names)))}."


def _listed(names: list[str]) -> str:
    return " or ".join(f"`{name}`" for name in list(dict.fromkeys(names))[:_MOST_NAMED])


def second_reads(script: Script) -> Iterator[Fault]:
    for at, when in script.facts.second_reads:
        if script.reaching(when):
            cause = "reads stdin a second time, and finds it empty"
            yield Fault(Id.PAYLOAD_KEY_UNKNOWN, Status.WARN, at, cause, "Read it once, into a variable, and use that.")


def quoted_keys(script: Script) -> Iterator[Fault]:
    for compared in script.facts.comparisons:
        start = v.spelling(compared.pattern)
        if compared.printed_as != "json" or compared.relation not in ("equals", "glob"):
            continue
        is_text = any(
            look_up(case.payload, compared.path) is not Field.ABSENT for case in script.reaching(compared.when)
        )
        if is_text and start[:1].isalpha() and start.lower() not in ("true", "false", "null"):
            cause = f"compares `{'.'.join(compared.path)}` while it still has its JSON quotes, so it never matches"
            yield Fault(Id.PAYLOAD_KEY_UNKNOWN, Status.WARN, compared.at, cause, "Use `jq -r`.")


def argument(script: Script, with_argument: Script) -> Iterator[Fault]:
    """A script that reads the payload, or refuses, only when it is given an argument."""
    places = [key.at for key in with_argument.facts.keys if _is_sent(with_argument, key)]
    if script.contract.is_guard and not any(ending.status for _, ending in script.endings()):
        refusals = ((case, ending) for case, ending in with_argument.endings() if ending.status)
        places += (end.at for case, end in refusals if end.at and says_it_refuses(with_argument.said(case, end)))
    for at in places[:1]:
        cause = f"expects its input as an argument, which {script.host} never passes"
        yield Fault(Id.PAYLOAD_KEY_UNKNOWN, Status.WARN, at, cause, "Read the JSON on stdin.")


def tools(script: Script) -> Iterator[Fault]:
    contract, path = script.contract, (script.contract.tool_key or "",)
    compared = [c for c in script.facts.comparisons if c.path == path and c.pattern not in ("null", "unknown")]
    if not compared or not script.reaching(compared[0].when):
        return

    def is_awaited(name: Shape) -> bool:
        return isinstance(name, str) and any(v.matches(name, c.relation, c.pattern) is not False for c in compared)

    sent = [look_up(payload, path) for payload in (*contract.payloads, *contract.other_payloads)]
    names = [glob for c in compared for glob in v.regex_as_globs(v.spelling(c.pattern)) or [str(c.pattern)]]
    names = list(dict.fromkeys(name.strip("*") for name in names))
    named = [case for case in script.situations if isinstance(look_up(case.payload, path), str)]
    is_open = len(named) < len(script.situations)
    if not named or (is_open and any(c.relation == "contains" for c in compared)):
        return
    if any(map(is_awaited, sent)) or any(map(contract.is_tool, names)):
        names = [name for name in names if (real := contract.aliases.get(name)) in sent and not is_awaited(real or "")]
    elif not _is_missed(script, {key for key in script.facts.keys if key.path == path}, named):
        return
    if names and Field.ABSENT not in sent:
        cause = f"waits for the tool {_listed(names)}, which {script.host} never names"
        meant = [contract.aliases[name] for name in names if name in contract.aliases]
        advice = f"Compare with {_listed(meant or [name for name in sent if isinstance(name, str)])}."
        yield Fault(Id.PAYLOAD_KEY_UNKNOWN, Status.WARN, compared[0].at, cause, advice)


def variables(script: Script) -> Iterator[Fault]:
    for variable in script.facts.variables:
        name = variable.variable or ""
        if (
            not script.contract.is_expected(name)
            or _has_fallback(script, variable)
            or not script.reaching(variable.when)
        ):
            continue
        is_optional = script.contract.is_set_elsewhere(name) and variable.decisions and not variable.is_needed
        status = Status.INFO if is_optional else _status(script, variable)
        if status is Status.WARN or variable.default is Default.NONE:
            yield Fault(
                Id.VARIABLE_UNSET, status, variable.at, f"reads ${name}, which {script.host} does not set", subject=name
            )


def devices(script: Script) -> Iterator[Fault]:
    for access in script.facts.accesses:
        if access.path not in script.contract.missing_devices or not script.reaching(access.when):
            continue
        others = [o.at for o in script.facts.accesses if o.path in ("0", "-") and access.mode == "read"]
        others += [o.at for o in script.facts.outputs if access.path == "/dev/tty" and not script.is_certain(o.when)]
        if not any(at.file == access.at.file and 0 <= at.line - access.at.line <= v.NEARBY for at in others):
            cause = f"opens {access.path}, which fails under this host"
            yield Fault(
                Id.DEVICE_UNAVAILABLE,
                Status.WARN,
                access.at,
                cause,
                "Read descriptor 0 instead."
                if access.path == "/dev/stdin"
                else "Write to descriptor 1 or 2 instead, as in `>&2`.",
            )


def _is_sent(script: Script, read: Read) -> bool:
    if read.variable:
        return False
    if any(read.path[:length] in script.facts.supplied for length in range(len(read.path) + 1)):
        return True
    return any(case.allows(read.when) and case.field(read) is not Field.ABSENT for case in script.situations)


def _has_fallback(script: Script, read: Read) -> bool:
    return read.default is Default.COMPUTED or any(_stands_in(script, other, read) for other in read.alternatives)


def _stands_in(script: Script, other: Read, read: Read) -> bool:
    if other.variable:
        return not read.variable and not script.contract.is_expected(other.variable)
    is_its_parent = not read.variable and read.path[: len(other.path)] == other.path
    return not is_its_parent and other.path != (script.contract.repeat_key,) and _is_sent(script, other)


def _status(script: Script, read: Read) -> Status:
    decides = any(not any(_stands_in(script, other, read) for other in v.reads_in(o)) for o in read.decisions)
    if (read.is_needed and read.default is Default.NONE) or (decides and _is_missed(script, {read}, script.situations)):
        return Status.WARN
    return Status.INFO


def _is_only_a_step(script: Script, key: Read) -> bool:
    """Whether the script goes on to a key inside it, which is then the one to judge."""
    return any(other.path[:-1] == key.path and script.reaching(other.when) for other in script.facts.keys)


def _is_missed(script: Script, missing: set[Read], cases: list[Situation]) -> bool:
    """Whether a refusal, or most of what follows the look at these, is never reached for want of them."""

    def hangs_on_them(when: When) -> bool:
        return any(not missing.isdisjoint(test.origins) for test in when)

    refusals = [end.when for end in script.facts.endings if end.at and end.status == script.contract.blocking_status]
    for when in refusals:
        if hangs_on_them(when[-2:]) and not any(case.allows(when) for case in cases):
            return True
    calls = Counter(script.facts.calls)
    # What a default leads to may well be the work that was meant.
    weight = _DEFAULT_WEIGHT if any(read.default for read in missing) else 1
    balance = 0
    for when in filter(hangs_on_them, calls):
        balance += calls[when] * (-weight if any(case.reaches(when) for case in cases) else 1)
    return balance > 0
