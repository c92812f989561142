"""The state of a script on all its paths at once: both sides of a branch are taken, and joined again after it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from . import ir
from . import values as v
from .facts import Comparison, Facts, FileAccess, Gap, Output, Setting, Stream
from .values import Known, Place, Read, Source, Value, When

MAX_ENDINGS = 256
STATUS = "?"
PROCESS_ID = Value()


class TooLongError(Exception):
    pass


class Scope(Value):
    """Holds variables. `created_at` tells whether it is older than a branch."""

    def __init__(self, created_at: int, parent: Scope | None = None) -> None:
        self.created_at, self.parent = created_at, parent


class Reference(Scope):
    """A list, an object or a pipe, whose content can change."""


class Raised(v.Record):
    """An error that the script makes itself, with a message."""

    def __init__(self, error: v.Record, message: Value, at: Place) -> None:
        super().__init__(error.fields, is_open=True)
        self.message, self.at = message, at


class Joined(Value):
    """A variable after a branch. Most are never read again, so the choice is built on first use."""

    def __init__(self, whens: list[When], held: list[Value], is_status: bool) -> None:
        self.whens, self.held, self.is_status = whens, held, is_status
        self.value: Value | None = None


class External(Value):
    """Something from a library, by its dotted name."""

    def __init__(self, name: str, origins: v.Origins = frozenset()) -> None:
        self.name, self.origins = name, origins


class Code(NamedTuple):
    """Where the running code came from."""

    language: ir.Language
    file: str | None
    first_line: int = 0
    """Added to the lines of inline code."""


class Closure(Value):
    as_test = v.TRUE

    def __init__(self, function: ir.Function, scope: Scope, code: Code) -> None:
        self.function, self.scope, self.code = function, scope, code


Sink = Stream | Reference | None


class Streams(NamedTuple):
    stdin: Value
    stdout: Sink
    stderr: Sink


@dataclass
class State:
    store: dict[tuple[Scope, str], Value]
    when: When
    outputs: tuple[Output, ...]
    is_live: bool = True

    def fork(self, *tests: Value) -> State:
        return State(self.store.copy(), self.when + tests, self.outputs)


Path = tuple[State, Value]


@dataclass
class Process:
    scope: Scope
    """Holds what belongs to the process, such as its working folder."""
    arguments: Sequence[Value] = ()
    jumps: dict[str, list[Path]] = field(default_factory=dict)
    """For each kind of jump, the paths that wait at its nearest target."""
    modules: dict[str, Value] = field(default_factory=dict)
    import_folders: list[str] = field(default_factory=list)
    catches_exit: bool = False
    is_in_try: bool = False
    is_dash: bool = False
    is_tested: bool = False
    """Whether a shell is in a condition, where `set -e` does not apply."""


class Execution:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.facts = setting, Facts()
        self.state = State({}, (), ())
        self.written: list[tuple[Scope, str]] = []
        self.environment = self.scope = self.outermost = Scope(0)
        self.process = Process(self.outermost)
        self.code, self.line = Code("shell", None), 1
        self.host_stdin = self.payload()
        self.streams = Streams(self.host_stdin, "stdout", "stderr")
        self.steps = 0
        self._drained_when: list[When] = []
        self._saved_when: dict[object, When] = {}

    @property
    def at(self) -> Place:
        return Place(self.code.file, self.code.first_line + self.line)

    def count_steps(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.setting.steps:
            raise TooLongError

    @contextmanager
    def using(self, **attributes: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        try:
            yield
        finally:
            vars(self).update(before)

    def new_scope(self, parent: Scope | None) -> Scope:
        return Scope(len(self.written), parent)

    def put(self, scope: Scope, name: str, value: Value) -> None:
        self.state.store[scope, name] = value
        self.written.append((scope, name))

    def holder(self, scope: Scope | None, name: str) -> Scope | None:
        while scope and (scope, name) not in self.state.store:
            scope = scope.parent
        return scope

    def get(self, scope: Scope, name: str) -> Value | None:
        if (holder := self.holder(scope, name)) is None:
            return None
        value = self.state.store[holder, name]
        return self.narrowed(self._resolved(value)) if isinstance(value, (Joined, v.Choice)) else value

    def _resolved(self, value: Value) -> Value:
        if not isinstance(value, Joined):
            return value
        pending = [value]
        while value.value is None:
            joined = pending[-1]
            if unsettled := [item for item in joined.held if isinstance(item, Joined) and item.value is None]:
                pending += unsettled
                continue
            if pending.pop().value is None:
                held = [self._resolved(item) for item in joined.held]
                self.count_steps(sum(len(v.arms_of(item)) for item in held) // 2)
                if not joined.is_status and v.origins_of(held):
                    v.offer_alternatives(held)
                joined.value = v.choose(zip(joined.whens, held, strict=True))
        return value.value

    def narrowed(self, value: Value) -> Value:
        """Without the arms that this path has ruled out."""
        if not isinstance(value, v.Choice):
            return value
        self.count_steps(len(value.arms))
        known = set(self.state.when)
        arms = [arm for arm in value.arms if not any(test.negation in known for test in arm[0])]
        if value.as_test in known:
            arms = [arm for arm in arms if v.truth(arm[1]) is not v.FALSE]
        if not arms or len(arms) == len(value.arms):
            return value
        return arms[0][1] if len(arms) == 1 else v.Choice(tuple(arms))

    def allocate(self, content: Value) -> Reference:
        reference = Reference(len(self.written))
        self.put(reference, "", content)
        return reference

    def content(self, value: Value) -> Value:
        if isinstance(value, v.Choice):
            return v.each(value, self.content) if any(isinstance(a, Reference) for _, a in value.arms) else value
        if isinstance(value, Reference):
            return self.get(value, "") or Value()
        return value

    def snapshot(self, value: Value, depth: int = 5) -> Value:
        """`value` as it is now, all the way down."""
        self.count_steps(1)
        value = self.content(value)
        if not depth:
            return v.unknown(value)
        if isinstance(value, v.Choice):
            return v.each(value, lambda arm: self.snapshot(arm, depth))
        if isinstance(value, v.Record):
            return v.Record({key: self.snapshot(item, depth - 1) for key, item in value.fields.items()}, value.is_open)
        if isinstance(value, v.Items):
            return v.Items(self.snapshot(item, depth - 1) for item in value.items)
        return value

    def unknown(self, *values: Value, source: Source | None = None) -> Value:
        return v.unknown(*(self.snapshot(value, 2) for value in values), source=source)

    def truth(self, value: Value) -> Value:
        self.count_steps(len(value.origins) * len(v.arms_of(value)) // 4)
        if self.code.language == "python":
            return v.truth(self.content(value))
        if any(isinstance(arm, Reference) for _, arm in v.arms_of(value)):
            value.as_test = v.holds(value, lambda arm: v.TRUE if isinstance(arm, Reference) else v.truth(arm))
        return v.truth(value)

    def branch(self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if not self.state.is_live:
            return v.NULL
        if test is v.TRUE or test in self.state.when:
            return then()
        if test is v.FALSE or test.negation in self.state.when:
            return otherwise()
        self.depend_on(test)
        start, mark, paths, is_whole = self.state, len(self.written), [], True
        for condition, side in ((test, then), (v.negate(test), otherwise)):
            self.state = start.fork(*v.conjuncts(condition))
            entered = self.state.when
            value = side()
            paths.append((self.state, value))
            is_whole = is_whole and self.state.is_live and len(self.state.when) == len(entered)
        return self.join(start.when, mark, paths, is_whole)

    def maybe(self, test: Value, action: Callable[[], Value]) -> Value:
        return self.branch(test, action, lambda: v.NULL)

    def over_arms(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Like `values.each`, for an action that has effects."""
        if not isinstance(value, v.Choice):
            return action(value)
        start, mark, paths, waiting = self.state, len(self.written), [], self._waiting()
        for when, arm in value.arms:
            self.state = start.fork(*when)
            result = action(arm)
            paths.append((self.state, result))
        return self.join(start.when, mark, paths, waiting == self._waiting())

    def join(self, base: When, mark: int, paths: Sequence[Path], is_whole: bool) -> Value:
        """Goes on with all of `paths`, which parted at `base`. `is_whole` says that none was lost on the way."""
        live = [path for path in paths if path[0].is_live]
        if not live:
            self.state = State(self.state.store.copy(), base, (), is_live=False)
            return v.NULL
        self.state = live[0][0]
        if len(live) == 1:
            return live[0][1]
        whens = [state.when[len(base) :] for state, _ in live]
        changed = dict.fromkeys(self.written[mark:])
        self.count_steps(len(live) * (1 + (len(changed) + len(self.state.store) // 50 + len(base)) // 10))
        for key in changed:
            self._join_variable(key, [state.store.get(key) for state, _ in live], whens, mark)
        self.state.outputs = tuple(dict.fromkeys(output for state, _ in live for output in state.outputs))
        reached = v.TRUE if is_whole else v.any_of(map(v.all_of, whens))
        self.state.when = base if reached is v.TRUE else (*base, reached)
        results = [value for _, value in live]
        if self.code.language != "shell" and v.origins_of(results):
            v.offer_alternatives(results)
        return v.choose(zip(whens, results, strict=True), MAX_ENDINGS if self.code.language == "shell" else v.MAX_ARMS)

    def _join_variable(self, key: tuple[Scope, str], held: list[Value | None], whens: list[When], mark: int) -> None:
        present = [value for value in held if value]
        if not present:
            return
        if (len(present) == 1 and key[0].created_at >= mark and key[0] is not self.scope) or held.count(held[0]) == len(
            held
        ):
            self.state.store[key] = present[0]
            return
        self.state.store[key] = Joined(whens, [value or v.NULL for value in held], key[1] == STATUS)

    def jump(self, kind: str, value: Value) -> Value:
        if self.state.is_live:
            self.process.jumps.setdefault(kind, []).append((self.state, value))
            self.state = State(self.state.store.copy(), self.state.when, (), is_live=False)
        return v.NULL

    def collect(self, kind: str, action: Callable[[], Value]) -> tuple[Value, list[Path]]:
        """Runs `action` as the target of one kind of jump."""
        jumps = self.process.jumps
        outer, jumps[kind] = jumps.get(kind, []), []
        value = action()
        arrived, jumps[kind] = jumps[kind], outer
        return value, arrived

    def until(self, kind: str, action: Callable[[], Value]) -> Value:
        base, mark, waiting = self.state.when, len(self.written), self._waiting()
        value, arrived = self.collect(kind, action)
        if not arrived:
            return value
        return self.join(base, mark, [*arrived, (self.state, value)], waiting == self._waiting())

    def _waiting(self) -> int:
        return sum(map(len, self.process.jumps.values()))

    def exit(self, status: Value) -> Value:
        def placed(arm: Value) -> Value:
            if isinstance(arm, Known) and not arm.at:
                code = v.spelling(int(arm.constant) if isinstance(arm.constant, bool) else arm.constant) or "0"
                return Known(int(code) % 256 if code.isdecimal() and len(code) < 9 else 1, self.at)
            return arm

        self.note_exit(status)
        return self.jump("exit", v.each(status, placed))

    def note_exit(self, status: Value) -> None:
        if self.state.is_live and (code := v.text_of(status) or "").isdecimal() and len(code) < 4:
            self.facts.exits.append((int(code), self.at, self.state.when))

    def run_to_end(self, action: Callable[[], Value]) -> list[Path]:
        """Every way out of the current process."""
        self.jump("exit", action())
        jumps = self.process.jumps
        for state, error in jumps.pop("raise", []):
            self.state = state
            if isinstance(error, Raised):
                self.write(self.streams.stderr, error.message)
                self.jump("exit", Known(1, error.at))
                continue
            state.when += (Value(frozenset((Source.ERROR,))),)
            self.write(self.streams.stderr, v.unknown(source=Source.ERROR))
            self.jump("exit", v.ONE)
        return [path for paths in jumps.values() for path in paths]

    def child(self, action: Callable[[], Value], arguments: Sequence[Value] | None = None) -> Value:
        """Runs a process, or without `arguments` a subshell. Only its status and what it prints come back."""
        if not self.state.is_live:
            return v.NULL
        self.count_steps(10 + len(self.state.store) // 50)
        before, mark = self.state, len(self.written)
        self.state = before.fork()
        process = replace(self.process, jumps={}) if arguments is None else Process(self.new_scope(None), arguments)
        with self.using(process=process, streams=self.streams, line=self.line):
            paths = self.run_to_end(action)
            pipes = [(sink, "") for sink in self.streams[1:] if isinstance(sink, Reference)]
        self.written[mark:] = pipes
        with self.using(code=self.code._replace(language="shell")):
            status = self.join(before.when, mark, paths, is_whole=True)
        before.store.update({key: self.state.store[key] for key in pipes if key in self.state.store})
        self.state = State(before.store, before.when, self.state.outputs or before.outputs)
        return status

    def capture(self, action: Callable[[], Value]) -> tuple[Value, Value]:
        """What `action` gives, and what it prints."""
        pipe = self.allocate(v.EMPTY)
        with self.using(streams=self.streams._replace(stdout=pipe)):
            result = action()
        return result, v.trimmed(self.content(pipe))

    def write(self, sink: Sink, text: Value) -> Value:
        if not self.state.is_live or sink is None:
            return v.ZERO
        if isinstance(sink, Reference):
            self.put(sink, "", v.concat((self.content(sink), text)))
            return v.ZERO
        output = Output(sink, text, self.at, self.state.when)
        self.facts.outputs.append(output)
        self.count_steps(len(self.state.outputs) // 20)
        self.state.outputs += (output,)
        return v.ZERO

    def payload(self) -> Value:
        return v.Input(Read(self.at, ()))

    def key(self, path: tuple[str, ...]) -> Value:
        read = Read(self.at, self.state.when, path, printed_as="python" if self.code.language == "python" else None)
        return self._read(read, self.facts.keys)

    def drain(self, source: Value) -> Value:
        """Reads a stream to its end."""
        if source is not self.host_stdin or not self.state.is_live:
            return source
        if any(map(self._has_passed, self._drained_when)):
            return v.Drained(self.at)
        self._drained_when.append(self.state.when)
        return self.payload()

    def as_stdin(self, text: Value) -> Value:
        """A pipe holds a copy of the payload, so reading it does not use up the host's."""
        return self.payload() if text is self.host_stdin else text

    def _has_passed(self, when: When) -> bool:
        self.count_steps(1 + len(when) // 10)
        return set(when).issubset(self.state.when)

    def save(self, path: Value, content: Value) -> None:
        """Of what is written to files, only the payload is kept track of."""
        if self.state.is_live and v.is_payload(content):
            self._saved_when[_file_key(path)] = self.state.when

    def variable(self, name: str) -> Value:
        if value := self.get(self.environment, name):
            return value
        if name in self.setting.varying:
            return Value()
        if name in self.setting.variables:
            return Known(self.setting.variables[name])
        value = self._read(Read(self.at, self.state.when, variable=name), self.facts.variables)
        # A later `NAME=other` on one side of a branch is joined with this.
        self.state.store[self.outermost, name] = value
        return value

    def _read(self, read: Read, reads: list[Read]) -> Value:
        self.count_steps((len(read.when) + len(reads)) // 10)
        for test in read.when:
            tested = test.test if isinstance(test, v.Not) else test
            if isinstance(tested, v.Match) and tested.relation == "type":
                tested = tested.subject
            if isinstance(test, v.Not) and isinstance(tested, v.Input):
                absent = tested.read
                absent.alternatives.add(read)
                if absent.path and absent.at.file == read.at.file and 0 <= read.at.line - absent.at.line <= v.NEARBY:
                    read.alternatives.add(absent)
        if self.state.is_live:
            reads.append(read)
        return v.Input(read)

    def depend_on(self, value: Value) -> None:
        self.count_steps(len(value.origins) // 10)
        for read in v.reads_in(value.origins):
            read.decisions.add(value.origins)

    def match(self, subject: Value, relation: v.Relation, pattern: Value) -> Value:
        self.count_steps(len(v.arms_of(subject)) * len(v.arms_of(pattern)))
        return v.holds(subject, lambda left: v.holds(pattern, lambda right: self._match(left, relation, right)))

    def _match(self, subject: Value, relation: v.Relation, pattern: Value) -> Value:
        if relation == "equals" and isinstance(subject, Known) and not isinstance(pattern, Known):
            subject, pattern = pattern, subject
        if not isinstance(pattern, Known):
            return v.Test(self.unknown(subject, pattern).origins)
        if relation == "type" and (subject is v.NULL or isinstance(self.content(subject), v.Record)):
            return v.truth(Known(subject is not v.NULL and pattern.constant == "object"))
        if isinstance(subject, Known):
            result = v.matches(subject.constant, relation, pattern.constant)
            return v.Test() if result is None else v.truth(Known(result))
        if relation == "equals" and pattern.constant in (None, ""):
            return v.FALSE if isinstance(subject, Reference | v.Test) else v.negate(v.truth(subject))
        if isinstance(subject, v.Test) and v.text_of(pattern) in ("true", "True", "false", "False"):
            return subject if v.matches(True, "equals", pattern.constant) else v.negate(subject)
        if isinstance(subject, v.Input) and subject.read.path and relation != "type":
            printed_as = subject.read.printed_as if self.code.language == "shell" else None
            comparison = Comparison(subject.read.path, relation, pattern.constant, self.at, self.state.when, printed_as)
            self.facts.comparisons.append(comparison)
            if printed_as and pattern.constant in (("true", "false") if printed_as == "python" else ("True", "False")):
                return v.FALSE
        return v.Match(self.content(subject), relation, pattern.constant)

    def open(self, path: Value, mode: Literal["read", "write", "append"]) -> Value:
        """Gives what reading it would."""
        name = v.text_of(path)
        is_stdin = name in ("0", "-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
        if self.state.is_live and (not is_stdin or self.streams.stdin is self.host_stdin):
            self.facts.accesses.append(FileAccess(name, mode, self.at, self.state.when))
        if is_stdin:
            return self.streams.stdin
        if mode != "read":
            self._saved_when.pop(_file_key(path), None)
        elif (saved := self._saved_when.get(_file_key(path))) is not None and self._has_passed(saved):
            return self.payload()
        return v.EMPTY if name == "/dev/null" else v.unknown(path, source=Source.FILE)

    def gap(self, reason: str, *given: Value, hides_code: bool = False) -> Value:
        if self.state.is_live:
            is_drained = bool(self.facts.keys)
            takes_payload = any(v.is_payload(item) and not (is_drained and item is self.host_stdin) for item in given)
            self.facts.gaps.append(Gap(reason, self.at, self.state.when, takes_payload, hides_code))
        return self.unknown(*given, source=Source.UNREAD)


def _file_key(path: Value) -> object:
    """A name that is not known, such as mktemp's, is still the same each time that its variable is used."""
    # The grammar leaves $$ at the end of some words as text.
    parts = (Known("$$") if part is PROCESS_ID else part for part in getattr(path, "parts", (path,)))
    name = v.concat(parts)
    return tuple(v.text_of(part) or part for part in getattr(name, "parts", (name,)))
