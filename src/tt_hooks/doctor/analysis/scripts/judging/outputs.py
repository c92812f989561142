"""Exits and answers that the host does not take as they are meant."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from tt_hooks.findings import Id, Status

from .. import values as v
from ..facts import Ending, Output
from ..values import Place, Source
from .contract import Fault
from .script import Script
from .situations import PLACEHOLDER, Situation

_REFUSING = re.compile(
    r"\b(block(ed|ing)?|den(y|ied)|refus\w+|reject\w*|forbid\w*|prohibit\w*|disallow\w*|protected|prevented|dangerous"
    r"|not (allowed|permitted)|never|do not|don't|must not|cannot (edit|modify|commit|push|write|delete))\b|🚫|⛔|🛑",
    re.IGNORECASE,
)
_MERELY_WARNING = re.compile(r"\bwarn(ing)?\b", re.IGNORECASE)
_REFUSED = re.compile(r"\b(blocked|denied|refused)\b", re.IGNORECASE)
_DISCLAIMING = re.compile(r"\b(non-?blocking|not block\w*|be blocked|usage)\b", re.IGNORECASE)
_MEND = "Correct the JSON, and print nothing else on stdout."
_REFUSE_SO = "Deny in the form that it takes, or exit 2 with the reason on stderr."
_UNKNOWN_VALUE = re.compile(rf'"(\w{{1,60}})": ?"?{PLACEHOLDER}"?\s*[,}}]')
_LIKE_AN_ANSWER = re.compile(
    r"decision|reason|context|message|output|block|allow|deny|retry|continue|prompt|text|content", re.IGNORECASE
)
_ERRING = re.compile(r"error|invalid|fail|could not|unable|missing|not found|unknown|unexpected", re.IGNORECASE)
_ADVISING = re.compile(
    r"\b(warn(ing)?|remind\w*|remember|consider|please|should|must|suggest\w*|recommend\w*|tip|hint|make sure|ensure"
    r"|don't|do not|avoid|prefer|instead|belongs?)\b|(^|[:.] )(run|use|fix|review|update|add)\b|⚠",
    re.IGNORECASE | re.MULTILINE,
)


def exits(script: Script) -> Iterator[Fault]:
    contract, blocking = script.contract, script.contract.blocking_status
    for case, ending in script.endings():
        if not ending.at or not ending.status or contract.any_failure_blocks:
            continue
        if ending.status == blocking:
            yield from _blocking_exit(script, case, ending, ending.at)
        elif contract.is_guard and (_is_usual_refusal(script, case, ending) or _means_to_refuse(script, case, ending)):
            cause = f"refuses with status {ending.status}, which blocks nothing on {script.host}"
            advice = f"Exit {blocking}, with the reason on stderr." if blocking else "Print the denial as JSON."
            # Beside a refusal that works, another status may well be chosen on purpose.
            is_meant = ending.status == 2 or says_it_refuses(script.said(case, ending))
            is_certain = is_meant and not next(script.refusals(case), None)
            yield Fault(Id.GUARD_CANNOT_BLOCK, Status.FAIL if is_certain else Status.WARN, ending.at, cause, advice)


def says_it_refuses(said: list[tuple[Output, str]]) -> bool:
    words = " ".join(text for _, text in said)
    return bool(_REFUSING.search(words)) and not _only_warns(words)


def _only_warns(words: str) -> bool:
    return bool(_DISCLAIMING.search(words) or (_MERELY_WARNING.search(words) and not _REFUSED.search(words)))


def _is_usual_refusal(script: Script, case: Situation, ending: Ending) -> bool:
    """Status 2 is meant to block, also on an event that takes only JSON."""
    return ending.status == 2 and not any(
        script.answer(text).refuses for _, text in script.said(case, ending, "stdout")
    )


def _blocking_exit(script: Script, case: Situation, ending: Ending, at: Place) -> Iterator[Fault]:
    contract, advice = script.contract, "Print the reason on stderr."
    if contract.is_async:
        if contract.is_guard:
            cause = f"refuses, but {script.host} does not wait for it"
            yield Fault(Id.GUARD_CANNOT_BLOCK, Status.FAIL, at, cause, "Do not run it in the background.")
        return
    if script.said(case, ending, "stderr") or any(gap.hides_code for gap in script.gaps):
        return
    if contract.needs_reason:
        cause = f"exits {ending.status} with nothing on stderr, which blocks nothing on {script.host}"
        yield Fault(Id.GUARD_CANNOT_BLOCK, Status.FAIL, at, cause, advice)
        return
    for output, text in script.said(case, ending, "stdout")[-1:]:
        if not script.answer(text).refuses:
            cause = f"prints its reason on stdout, and with status {ending.status} {script.host} reads only stderr"
            yield Fault(Id.OUTPUT_UNHEARD, Status.WARN, output.at, cause, advice)


def _means_to_refuse(script: Script, case: Situation, ending: Ending) -> bool:
    calm = [other for other in script.facts.endings if other.status == 0]
    usual = {output for other in calm for output, _ in script.said(case, other)}
    words = [text for output, text in script.said(case, ending) if output not in usual]
    if any(script.answer(text).refuses for text in words):
        return not script.contract.reads_after_failure
    tests = case.undecided(ending.when)
    if not (tests or ending.when) or _only_warns(" ".join(words)):
        return False
    if _REFUSING.search(" ".join(words)):
        return True
    if _ERRING.search(" ".join(words)) or any(
        e.status == script.contract.blocking_status for e in script.facts.endings
    ):
        return False
    # In any language: it looks into what the agent wants to do, says something, and fails.
    return bool(words) and any(map(_looks_at_content, case.undecided(ending.when[-2:])))


def _looks_at_content(test: v.Value) -> bool:
    is_about_presence = isinstance(test, v.Input) or (isinstance(test, v.Match) and test.relation == "type")
    if is_about_presence or not test.origins.isdisjoint((Source.FILE, Source.UNREAD)):
        return False
    return any(read.path for read in v.reads_in(test.origins))


def lost_refusals(script: Script) -> Iterator[Fault]:
    """A status that a bare `except`, a `|| true` or a subshell takes away."""
    facts, blocking = script.facts, script.contract.blocking_status
    if not script.contract.is_guard or any(ending.status in (None, blocking) for ending in facts.endings):
        return
    if any(next(script.refusals(case), None) for case in script.situations):
        return
    for status, at, when in facts.exits:
        for case in script.reaching(when) if status == blocking else ():
            words = " ".join(text for out in facts.outputs if out.when == when for text in case.samples(out.text))
            is_a_verdict = words and not _ERRING.search(words) and not _only_warns(words)
            if _REFUSING.search(words) or (is_a_verdict and any(map(_looks_at_content, case.undecided(when[-2:])))):
                yield Fault(
                    Id.GUARD_CANNOT_BLOCK,
                    Status.FAIL,
                    at,
                    f"refuses with status {blocking}, but that is lost before it reaches {script.host}",
                    "Let it through: look for `|| true`, a pipe, a subshell, a bare `except` or an unused result.",
                )


def answers(script: Script) -> Iterator[Fault]:
    if script.contract.is_async:
        return
    seen = set()
    for case, ending in script.endings():
        said = [] if ending.status else script.said(case, ending, "stdout")
        if any(text.lstrip().startswith("{") and script.parsed(text) is None for _, text in said):
            continue
        for index, (output, text) in enumerate(said):
            if (output, text) not in seen and case.reaches(output.when):
                seen.add((output, text))
                before = said[:index] if text.lstrip().startswith("{") else []
                earlier = [line for o, line in before if o is not output and set(o.when) <= set(output.when)]
                yield from _defect(script, output, text, earlier)


def unserialised(script: Script) -> Iterator[Fault]:
    for output in script.facts.outputs:
        printed = v.trimmed(output.text)
        if output.stream != "stdout" or not isinstance(printed, v.Unserialised):
            continue
        texts = [text for case in script.reaching(output.when) for text in case.samples(v.Json(printed.content))]
        if any(script.answer(text).refuses for text in texts):
            cause = f"prints its refusal as an object of its own language, which {script.host} cannot read"
            id, status = (
                (Id.GUARD_CANNOT_BLOCK, Status.FAIL) if script.contract.is_guard else (Id.OUTPUT_INVALID, Status.WARN)
            )
            yield Fault(id, status, output.at, cause, "Turn it into JSON, with `json.dumps` or `JSON.stringify`.")


def _defect(script: Script, output: Output, text: str, earlier: list[str]) -> Iterator[Fault]:
    parsed, defect = script.parsed(text), script.answer(text).defect
    noise = next((line for line in earlier if line.replace(PLACEHOLDER, "").strip()), None)
    if parsed and noise and not defect:
        defect = script.contract.read_answer(f"{noise}\n{json.dumps(parsed)}").defect
    if defect and parsed and _is_due_to_a_guess(script, text, parsed):
        return
    if defect and parsed and _is_only_ignored(script, parsed):
        cause = f"prints JSON with keys of its own, which {script.host} ignores"
        yield Fault(
            Id.OUTPUT_INVALID,
            Status.INFO,
            output.at,
            cause,
            "If it is meant to be read, use the keys of a hook's answer.",
        )
    elif defect and script.contract.is_guard and re.search(r'": "(deny|block|ask)"', json.dumps(parsed)):
        yield Fault(
            Id.GUARD_CANNOT_BLOCK,
            Status.FAIL,
            output.at,
            f"prints a refusal that {script.host} discards: {defect}",
            _MEND if noise else _REFUSE_SO,
        )
    elif defect:
        yield Fault(
            Id.OUTPUT_INVALID,
            Status.WARN,
            output.at,
            f"prints an answer that {script.host} does not take: {defect}",
            _MEND,
        )


def _is_due_to_a_guess(script: Script, text: str, answer: dict[str, object]) -> bool:
    """Whether the defect goes, or changes, with a key whose value is not known and was filled in."""
    read_answer, examples = script.contract.read_answer, script.contract.examples
    guessed = [key for key in _UNKNOWN_VALUE.findall(text) if key in examples and key != script.contract.event_key]
    return any(read_answer(json.dumps(_without(answer, key))).defect != script.answer(text).defect for key in guessed)


def _without(data: object, key: str) -> object:
    if not isinstance(data, dict):
        return data
    return {name: _without(item, key) for name, item in data.items() if name != key}


def _is_only_ignored(script: Script, answer: dict[str, object]) -> bool:
    """Whether its keys do no harm beside a valid one, and do not look like an attempt to be heard."""
    if any(map(_LIKE_AN_ANSWER.search, answer)):
        return False
    valid = ({key: example, **answer} for key, example in script.contract.examples.items())
    return any(not script.contract.read_answer(json.dumps(each)).defect for each in valid)


def advice(script: Script) -> Iterator[Fault]:
    if not script.contract.takes_context:
        return
    for case, ending in script.endings():
        for output, text in script.said(case, ending) if ending.status == 0 else ():
            is_heard = output.stream == "stdout" and script.contract.hears_plain_text
            if is_heard or text.lstrip().startswith(("{", '"')) or not _ADVISING.search(text):
                continue
            if case.reaches(output.when) and not script.contract.is_async:
                cause = f"prints advice as plain text on {output.stream}, which the model never gets here"
                yield Fault(
                    Id.OUTPUT_UNHEARD,
                    Status.INFO,
                    output.at,
                    cause,
                    "If it is meant for the model, put it in a JSON answer.",
                )
                return


def loops(script: Script) -> Iterator[Fault]:
    key = script.contract.repeat_key
    if key is None or script.contract.is_async or any(gap.hides_code for gap in script.gaps):
        return
    keeps_state = any(
        access.mode != "read" and not (access.path or "").startswith("/dev/") for access in script.facts.accesses
    )
    for payload in script.contract.payloads:
        case = Situation({**payload, key: True})
        for at, when, choices in script.refusals(case):
            origins = v.origins_of(case.undecided(when + choices))
            sees_key = any(not r.variable and r.path[-1:] in ((), (key,)) for r in v.reads_in(origins))
            if case.reaches(when) and not sees_key and not (keeps_state and Source.FILE in origins):
                yield Fault(
                    Id.STOP_LOOPS,
                    Status.WARN,
                    at,
                    f"asks the agent to go on even when `{key}` is true",
                    f"Exit 0 when `{key}` is true.",
                )


def path(script: Script) -> Iterator[Fault]:
    if not script.contract.needs_path or any(gap.hides_code for gap in script.gaps):
        return
    texts = [text for case, ending in script.endings() for _, text in script.said(case, ending, "stdout")]
    if not any(PLACEHOLDER in text or "/" in text for text in texts):
        at = Place(next(iter(script.facts.files), None), 1)
        yield Fault(
            Id.WORKTREE_HOOK_NO_PATH,
            Status.WARN,
            at,
            "prints no path, so no worktree can be made",
            "Make the worktree and print its path, or use another event.",
        )
