"""Reads what a hook's command and the scripts behind it do, without executing any of it."""

from collections.abc import Callable, Sequence

from . import loader, programs
from . import values as v
from .facts import Ending, Facts, Gap, Setting
from .interpreter import Interpreter
from .machine import Code, TooLongError

__all__ = ["Facts", "Setting", "read"]


def read(command: str | Sequence[str], setting: Setting) -> Facts:
    """`command` is a line for a POSIX shell, or a program and its arguments."""
    m = Interpreter(setting)
    try:
        if isinstance(command, str):
            _follow(m, lambda: loader.run_text(m, Code("shell", None), command))
        else:
            _follow(m, lambda: programs.start(m, [v.Known(word) for word in command]))
    except (TooLongError, RecursionError):
        m.facts.is_cut_short = True
        m.facts.gaps.append(Gap("it is too long or too tangled to follow to its end", v.Place(None, 1)))
    return m.facts


def _follow(m: Interpreter, start: Callable[[], v.Value]) -> None:
    for state, status in m.run_to_end(start):
        for condition, arm in v.arms_of(status):
            when = state.when + condition
            known = set(when)
            outputs = [output for output in state.outputs if not any(test.negation in known for test in output.when)]
            m.spend(len(state.outputs) * (1 + len(when) // 10))
            code = v.text_of(arm)
            if code is not None and (code or "0").isdecimal() and len(code) < 4:
                m.facts.endings.append(Ending(int(code or 0), getattr(arm, "at", None), when, tuple(outputs)))
            else:
                m.facts.endings.append(Ending(None, None, when, tuple(outputs)))
