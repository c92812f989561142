"""Reads what a hook's command and the scripts behind it do, without executing any of it."""

from collections.abc import Callable, Sequence

from . import loader, programs
from . import values as v
from .execution import Code, TooLongError
from .facts import Ending, Facts, Gap, Setting
from .interpreter import Interpreter

__all__ = ["Facts", "Setting", "read"]


def read(command: str | Sequence[str], setting: Setting) -> Facts:
    """`command` is a line for a POSIX shell, or a program and its arguments."""
    ex = Interpreter(setting)
    try:
        if isinstance(command, str):
            _follow(ex, lambda: loader.run_text(ex, Code("shell", None), command))
        else:
            _follow(ex, lambda: programs.start(ex, [v.Known(word) for word in command]))
    except (TooLongError, RecursionError):
        ex.facts.is_cut_short = True
        ex.facts.gaps.append(Gap("it is too long or too tangled to follow to its end", v.Place(None, 1)))
    return ex.facts


def _follow(ex: Interpreter, start: Callable[[], v.Value]) -> None:
    for state, status in ex.run_to_end(start):
        for condition, arm in v.arms_of(status):
            when = state.when + condition
            known = set(when)
            outputs = [output for output in state.outputs if not any(test.negation in known for test in output.when)]
            ex.count_steps(len(state.outputs) * (1 + len(when) // 10))
            code = v.text_of(arm)
            if code is not None and (code or "0").isdecimal() and len(code) < 4:
                ex.facts.endings.append(Ending(int(code or 0), getattr(arm, "at", None), when, tuple(outputs)))
            else:
                ex.facts.endings.append(Ending(None, None, when, tuple(outputs)))
