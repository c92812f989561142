"""Works out `test`, `[` and `[[`."""

from collections.abc import Sequence

from tt_hooks.doctor.analysis.commands import dash
from tt_hooks.doctor.analysis.commands.budget import MOST_WORDS, OverBudgetError
from tt_hooks.doctor.analysis.commands.files import Files
from tt_hooks.doctor.analysis.commands.model import Exit, State, Word, record
from tt_hooks.platform.shells import Dialect

_FILE_TESTS = ("-e", "-f", "-r", "-s", "-d", "-x")


def evaluate(words: Sequence[Word], files: Files, state: State) -> Exit:
    if len(words) > MOST_WORDS:
        raise OverBudgetError(f"it has a test of more than {MOST_WORDS:,} words")
    texts = [word.text for word in words]
    if state.dialect is Dialect.DASH and "==" in texts[1:-1]:
        record(files.trace, state, dash.bashism("=="))
        return 2
    for index, text in enumerate(texts[:-1]):
        if text in _FILE_TESTS and files.report_split(words[index + 1 :], state):
            return 2
    holds = _holds(words, files, state)
    files.trace.branches |= holds is None
    return None if holds is None else int(not holds)


def _holds(words: Sequence[Word], files: Files, state: State) -> bool | None:
    texts = [word.text for word in words]
    for operators, decisive in ((("-o", "||"), True), (("-a", "&&"), False)):
        at = next((index for index in range(1, len(texts) - 1) if texts[index] in operators), None)
        if at is not None and "(" not in texts:
            sides = [_holds(words[:at], files, state), _holds(words[at + 1 :], files, state)]
            if decisive in sides:
                return decisive
            return None if None in sides else not decisive
    if texts[:1] == ["!"]:
        inner = _holds(words[1:], files, state)
        return None if inner is None else not inner
    if len(words) == 2 and texts[0] in _FILE_TESTS:
        return _file_test(texts[0], words[1], files, state)
    return _string_test(words, files) if all(word.known for word in words) else None


def _string_test(words: Sequence[Word], files: Files) -> bool | None:
    texts = [word.text for word in words]
    if len(words) == 1 or (len(words) == 2 and texts[0] in ("-n", "-z")):
        files.trace.expected_unset.update(words[-1].unset)
        return bool(texts[-1]) != (len(words) == 2 and texts[0] == "-z")
    if len(words) == 3 and texts[1] in ("=", "==", "!="):
        return (texts[0] == texts[2]) != (texts[1] == "!=")
    return None


def _file_test(operator: str, operand: Word, files: Files, state: State) -> bool | None:
    place, system = files.locate(operand, state), files.system
    if not place.known or state.may_have_changed(place.text):
        return None
    tests = {"-f": system.is_file, "-d": system.is_folder, "-x": system.is_executable}
    holds = tests.get(operator, system.exists)(place.text)
    files.trace.probe_failed |= not holds
    files.trace.probed_unset.update(place.unset)
    return holds
