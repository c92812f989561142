"""Walks the intermediate form. Nothing of the script is executed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from . import ir, library, loader, methods, objects, operators, shell
from . import values as v
from .execution import STATUS, Closure, Execution, External, Path, Reference
from .facts import Setting
from .values import Known, Source, Value

MAX_DEPTH = 20
MAX_ROUNDS = 12
_EXIT = ir.Const("exit")
_CATCH_ALL = {"Exception", "BaseException"}


class Interpreter(Execution):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.calls: list[object] = []

    def evaluate(self, node: ir.Node) -> Value:
        if not self.state.is_live:
            return v.NULL
        self.count_steps(1)
        if not node.line:
            return _RULES[type(node)](self, node)
        outer, self.line = self.line, node.line
        value = _RULES[type(node)](self, node)
        self.line = outer
        return value

    def later(self, node: ir.Node) -> Callable[[], Value]:
        return partial(self.evaluate, node)

    def call(
        self,
        function: Value,
        arguments: Sequence[Value],
        keywords: Mapping[str, Value] | None = None,
        this: Value | None = None,
    ) -> Value:
        if isinstance(function, v.Choice):
            return self.over_arms(function, lambda arm: self.call(arm, arguments, keywords, this))
        if isinstance(function, Closure):
            return self._enter(function, arguments, keywords or {}, this)
        if isinstance(function, Reference):
            return objects.construct(self, function, arguments, keywords or {})
        return library.call(self, function, arguments, keywords or {})

    def _enter(
        self, closure: Closure, arguments: Sequence[Value], keywords: Mapping[str, Value], this: Value | None
    ) -> Value:
        if closure.function in self.calls:
            return self.unknown(*arguments)
        if len(self.calls) > MAX_DEPTH:
            return self.gap("calls are nested too deeply", *arguments)
        is_shell = closure.code.language == "shell"
        scope = self.new_scope(self.environment if is_shell else closure.scope)
        environment = scope if is_shell else self.environment
        calls = [*self.calls, closure.function]
        with self.using(scope=scope, environment=environment, code=closure.code, line=self.line, calls=calls):
            if this:
                self.put(scope, "this", this)
            for index, (name, default) in enumerate(closure.function.parameters):
                if name.startswith("**"):
                    value: Value = self.allocate(v.Record(keywords))
                elif name.startswith("*"):
                    value = v.Items(arguments[index:])
                elif index < len(arguments):
                    value = arguments[index]
                else:
                    value = keywords.get(name) or self.evaluate(default or ir.NOTHING)
                self.put(scope, name.lstrip("*"), value)
            return self.until("return", self.later(closure.function.body))

    def fall_back(self, first: Value, second: Callable[[], Value]) -> Value:
        def other() -> Value:
            value = second()
            v.offer_alternatives((first, value))
            return value

        if isinstance(first, v.Input) and first.read.variable:
            return self._default_for_variable(first, other())
        test = self.truth(first)
        decided = {read: set(read.decisions) for read in v.reads_in(test.origins)}
        self.count_steps(sum(1 + len(decisions) for decisions in decided.values()) // 4)
        value = self.branch(test, lambda: self.narrowed(first), other)
        # Picking a default is not yet a use of the value.
        for read, decisions in decided.items():
            read.decisions = decisions
        return value

    def _default_for_variable(self, variable: v.Input, default: Value) -> Value:
        """A default path is taken outright, so that the code at its end can be followed."""
        text = v.text_of(default) or ""
        if "/" in text or text == ".":
            variable.read.default = v.Default.COMPUTED
            return default
        return v.choose((((variable,), variable), ((v.negate(variable),), default)))

    def for_each(self, items: Value, body: Callable[[Value], Value]) -> Value:
        items = self.content(items)
        if isinstance(items, v.Record) and not items.is_open:
            items = v.Items(map(Known, items.fields))
        if isinstance(items, v.Input) and v.is_payload(items):
            body(items)
        elif isinstance(items, v.Items) and len(items.items) <= MAX_ROUNDS:
            marks = len(self.facts.keys), len(self.facts.variables)
            for item in items.items:
                body(item)
            _relate_by_place(self.facts.keys[marks[0] :] + self.facts.variables[marks[1] :])
        else:
            has_code = isinstance(items, v.Items) and any(isinstance(item, Closure) for item in items.items)
            item = self.gap("it calls a long list of functions") if has_code else self.unknown(items)
            self.maybe(v.all_of((v.truth(items), v.Test(item.origins))), lambda: body(item))
        return v.NULL

    def _const(self, node: ir.Const) -> Value:
        return Known(node.constant)

    def _name(self, node: ir.Name) -> Value:
        return self.get(self.scope, node.name) or External(node.name)

    def _member(self, node: ir.Member) -> Value:
        owner = self.evaluate(node.owner)
        value = objects.member(self, owner, self.evaluate(node.key), node.is_attribute)
        if self.code.language == "python" and isinstance(value, v.Input) and isinstance(owner, v.Input | External):
            value.read.is_needed = True
        return value

    def _table(self, node: ir.Table) -> Value:
        entries = [(self.evaluate(key) if key else None, self.evaluate(value)) for key, value in node.entries]
        return self.allocate(objects.record(self, entries))

    def _operation(self, node: ir.Operation) -> Value:
        return operators.apply(self, node.name, [self.evaluate(operand) for operand in node.operands])

    def _call(self, node: ir.Call) -> Value:
        callee = node.function
        owner = self.evaluate(callee.owner if isinstance(callee, ir.Member) else callee)
        arguments = operators.spread(self, [self.evaluate(argument) for argument in node.arguments])
        if not isinstance(callee, ir.Member) or callee.key != _EXIT:
            self.facts.calls.append(self.state.when)
        keywords = {name: self.evaluate(value) for name, value in node.keywords.items()}
        if not self.state.is_live:
            return v.NULL
        if isinstance(callee, ir.Member):
            return methods.call_method(self, owner, self.evaluate(callee.key), arguments, keywords)
        return self.call(owner, arguments, keywords)

    def _function(self, node: ir.Function) -> Value:
        return Closure(node, self.scope, self.code)

    def _class(self, node: ir.Class) -> Value:
        return objects.define_class(self, node.name, list(map(self.evaluate, node.bases)), self._table(node.members))

    def _assign(self, node: ir.Assign) -> Value:
        value, target = self.evaluate(node.value), node.target
        if isinstance(target, ir.Member):
            objects.set_member(self, self.evaluate(target.owner), self.evaluate(target.key), value)
        elif isinstance(target, ir.Variable):
            shell.assign(self, target.name, value, node.declares)
        elif isinstance(target, ir.Name):
            holder = None if node.declares else self.holder(self.scope, target.name)
            self.put(holder or self.scope, target.name, value)
        return value

    def _block(self, node: ir.Block) -> Value:
        value: Value = v.NULL
        for step in node.steps:
            value = self.evaluate(step)
        return value

    def _if(self, node: ir.If) -> Value:
        return self.branch(self.truth(self.evaluate(node.test)), self.later(node.then), self.later(node.otherwise))

    def _fallback(self, node: ir.Fallback) -> Value:
        return self.fall_back(self.evaluate(node.first), self.later(node.second))

    def _for_each(self, node: ir.ForEach) -> Value:
        def one_round(item: Value) -> Value:
            self.put(self.scope, node.name, item)
            self.until("continue", self.later(node.body))
            return v.NULL

        self.until("break", lambda: self.for_each(self.evaluate(node.items), one_round))
        return v.ZERO

    def _while(self, node: ir.While) -> Value:
        def rounds() -> Value:
            for _ in range(MAX_ROUNDS):
                test = self.truth(self.evaluate(node.test))
                self.maybe(test, lambda: self.until("continue", self.later(node.body)))
                if test is not v.TRUE or isinstance(node.test, ir.Const) or self.process.jumps["break"]:
                    break
            return v.NULL

        self.until("break", rounds)
        return v.ZERO

    def _try(self, node: ir.Try) -> Value:
        """Any step may fail, which is taken as a failure at the start. What the script raises itself is followed."""
        start, mark, waiting = self.state, len(self.written), self._waiting()
        failures = [v.Test(frozenset((Source.ERROR,))) for _ in node.handlers]
        self.state = start.fork(*map(v.negate, failures))
        caught_exit = self.process.catches_exit
        self.process.catches_exit |= any(self._catches(handler, "SystemExit") for handler in node.handlers)
        was_in_try, self.process.is_in_try = self.process.is_in_try, True
        value, raised = self.collect("raise", self.later(node.body))
        self.process.is_in_try = was_in_try
        self.process.catches_exit = caught_exit
        paths = [(self.state, value)]
        for handler, failure in zip(node.handlers, failures, strict=True):
            taken = [path for path in raised if self._catches(handler, objects.class_name(self, path[1]))]
            raised = [path for path in raised if path not in taken]
            if taken:
                paths.append(self._handle(handler, self.join(start.when, mark, taken, is_whole=False)))
            self.state = start.fork(failure)
            paths.append(self._handle(handler, Value(failure.origins)))
        self.process.jumps["raise"] += raised
        return self.join(start.when, mark, paths, waiting == self._waiting())

    def _catches(self, handler: ir.Handler, error: str | None) -> bool:
        if not handler.catches or error in handler.catches:
            return True
        if error == "SystemExit":
            return "BaseException" in handler.catches
        return error is None or not _CATCH_ALL.isdisjoint(handler.catches) or objects.is_kind(error, handler.catches)

    def _handle(self, handler: ir.Handler, error: Value) -> Path:
        self.put(self.scope, handler.name, error)
        self.put(self.scope, "<caught>", error)
        value = self.evaluate(handler.body)
        return self.state, value

    def _jump(self, node: ir.Jump) -> Value:
        value = self.evaluate(node.value)
        if node.kind == "raise" and objects.class_name(self, value) == "SystemExit":
            return library.leave(self, objects.member(self, value, Known("code")))
        if node.kind == "return" and isinstance(node.value, ir.Const):
            self.note_exit(value)
        return self.jump(node.kind, value)

    def _import(self, node: ir.Import) -> Value:
        module = self.evaluate(node.module)
        if node.name == "*":
            return loader.import_everything(self, module)
        if node.name:
            submodule = loader.import_submodule(self, v.text_of(module) or "", node.name)
            return submodule or objects.member(self, loader.import_module(self, module), Known(node.name), True)
        return v.each(module, lambda arm: loader.import_module(self, arm))

    def _variable(self, node: ir.Variable) -> Value:
        return shell.expand(self, node.name)

    def _succeeds(self, node: ir.Succeeds) -> Value:
        was_tested, self.process.is_tested = self.process.is_tested, True
        status = self.evaluate(node.command)
        self.process.is_tested = was_tested
        self.put(self.outermost, STATUS, status)
        return shell.succeeded(status)


_RULES: dict[type[ir.Node], Callable[[Interpreter, Any], Value]] = {
    ir.Const: Interpreter._const,
    ir.Name: Interpreter._name,
    ir.Member: Interpreter._member,
    ir.Table: Interpreter._table,
    ir.Operation: Interpreter._operation,
    ir.Call: Interpreter._call,
    ir.Function: Interpreter._function,
    ir.Class: Interpreter._class,
    ir.Assign: Interpreter._assign,
    ir.Block: Interpreter._block,
    ir.If: Interpreter._if,
    ir.Fallback: Interpreter._fallback,
    ir.ForEach: Interpreter._for_each,
    ir.While: Interpreter._while,
    ir.Try: Interpreter._try,
    ir.Jump: Interpreter._jump,
    ir.Import: Interpreter._import,
    ir.Variable: Interpreter._variable,
    ir.Succeeds: Interpreter._succeeds,
    ir.Command: shell.command,
    ir.Redirect: shell.redirect,
    ir.Pipe: shell.pipe,
    ir.Subshell: shell.subshell,
}


def _relate_by_place(reads: list[v.Read]) -> None:
    """A loop that reads one key after another on the same line is trying alternatives."""
    by_place: dict[v.Place, list[v.Read]] = {}
    for read in reads:
        by_place.setdefault(read.at, []).append(read)
    for group in by_place.values():
        for read in group:
            others = group[: MAX_ROUNDS * 4]
            read.alternatives.update(other for other in others if other.path[:-1] == read.path[:-1])
