"""Lowers Python."""

import ast
import warnings
from collections.abc import Sequence
from functools import reduce

from .. import ir

_COMPARISONS = {ast.Eq: "equals", ast.Is: "equals", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Div: "/", ast.Mod: "text"}
_HELD = ir.Name("<held>")


def lower(text: str) -> ir.Node:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except (SyntaxError, ValueError, MemoryError) as error:
        raise ir.UnreadableError(str(error)) from None
    return _Lowering().block(tree.body)


class _Lowering:
    """One per function, which has its own `global` names."""

    def __init__(self) -> None:
        self.outer_names: set[str] = set()

    def block(self, statements: Sequence[ast.stmt]) -> ir.Node:
        return ir.Block([*(self.lower(statement).on(statement.lineno) for statement in statements), ir.NOTHING])

    def lower(self, node: ast.AST | None) -> ir.Node:
        if node is None:
            return ir.Const(None)
        if rule := getattr(self, f"_{type(node).__name__.lower()}", None):
            lowered: ir.Node = rule(node)
            return lowered
        return ir.Operation("other", [self.lower(n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)])

    def bind(self, target: ast.expr, value: ir.Node) -> ir.Node:
        if isinstance(target, ast.Tuple | ast.List):
            held = ir.Name(f"<held {target.col_offset}>")
            parts = [self.bind(part, ir.Member(held, ir.Const(index))) for index, part in enumerate(target.elts)]
            if target.elts and isinstance(last := target.elts[-1], ast.Starred):
                parts[-1] = self.bind(last.value, ir.method(held, "slice", ir.Const(len(parts) - 1)))
            return ir.Block([ir.Assign(held, value, declares=True), *parts])
        is_outer = isinstance(target, ast.Name) and target.id in self.outer_names
        return ir.Assign(self.lower(target), value, declares=not is_outer)

    def _constant(self, node: ast.Constant) -> ir.Node:
        if isinstance(node.value, bytes):
            return ir.Const(node.value.decode(errors="replace"))
        is_huge = isinstance(node.value, int) and node.value.bit_length() > 64
        if isinstance(node.value, str | int | float | None) and not is_huge:
            return ir.Const(node.value)
        return ir.Operation("other")

    def _name(self, node: ast.Name) -> ir.Node:
        return ir.Name(node.id)

    def _attribute(self, node: ast.Attribute) -> ir.Node:
        return ir.Member(self.lower(node.value), ir.Const(node.attr), is_attribute=True)

    def _subscript(self, node: ast.Subscript) -> ir.Node:
        if isinstance(node.slice, ast.Slice):
            ends = [self.lower(node.slice.upper)] if node.slice.upper else []
            return ir.method(self.lower(node.value), "slice", self.lower(node.slice.lower), *ends)
        return ir.Member(self.lower(node.value), self.lower(node.slice)).on(node.lineno)

    def _call(self, node: ast.Call) -> ir.Node:
        keywords = {keyword.arg or "**": self.lower(keyword.value) for keyword in node.keywords}
        return ir.Call(self.lower(node.func), list(map(self.lower, node.args)), keywords).on(node.lineno)

    def _starred(self, node: ast.Starred) -> ir.Node:
        return ir.Operation("spread", [self.lower(node.value)])

    def _joinedstr(self, node: ast.JoinedStr) -> ir.Node:
        return ir.Operation("text", list(map(self.lower, node.values)))

    def _expr(self, node: ast.Expr | ast.Await | ast.FormattedValue) -> ir.Node:
        return self.lower(node.value)

    _await = _formattedvalue = _expr

    def _dict(self, node: ast.Dict) -> ir.Node:
        pairs = zip(node.keys, node.values, strict=True)
        return ir.Table([(self.lower(key) if key else None, self.lower(value)) for key, value in pairs])

    def _list(self, node: ast.List | ast.Tuple | ast.Set) -> ir.Node:
        return ir.Operation("list", list(map(self.lower, node.elts)))

    _tuple = _set = _list

    def _listcomp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> ir.Node:
        body = self.lower(node.elt)
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = ir.If(self.lower(test), body, ir.NOTHING)
            each = ir.Block([self.bind(loop.target, _HELD), body])
            body = ir.method(self.lower(loop.iter), "map", ir.Function([(_HELD.name, None)], each.itself))
        is_filtered = len(node.generators) > 1 or node.generators[0].ifs
        return ir.Operation("other", [body]) if is_filtered else body

    _setcomp = _generatorexp = _listcomp

    def _boolop(self, node: ast.BoolOp) -> ir.Node:
        operands = list(map(self.lower, node.values))
        return reduce(ir.Fallback if isinstance(node.op, ast.Or) else ir.both, operands)

    def _unaryop(self, node: ast.UnaryOp) -> ir.Node:
        return ir.Operation("not" if isinstance(node.op, ast.Not) else "other", [self.lower(node.operand)])

    def _binop(self, node: ast.BinOp) -> ir.Node:
        return ir.Operation(_ARITHMETIC.get(type(node.op), "other"), [self.lower(node.left), self.lower(node.right)])

    def _compare(self, node: ast.Compare) -> ir.Node:
        operands, operator = list(map(self.lower, (node.left, *node.comparators))), node.ops[0]
        if len(node.ops) > 1:
            return ir.Operation("other", operands)
        name = "in" if isinstance(operator, ast.In | ast.NotIn) else _COMPARISONS.get(type(operator), "equals")
        test = ir.Operation(name, operands)
        return ir.Operation("not", [test]) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else test

    def _ifexp(self, node: ast.IfExp) -> ir.Node:
        return ir.If(self.lower(node.test), self.lower(node.body), self.lower(node.orelse))

    def _if(self, node: ast.If) -> ir.Node:
        return ir.If(self.lower(node.test), self.block(node.body), self.block(node.orelse))

    def _match(self, node: ast.Match) -> ir.Node:
        chain: ir.Node = ir.NOTHING
        for case in reversed(node.cases):
            test = self.pattern(case.pattern)
            chain = ir.If(ir.both(test, self.lower(case.guard)) if case.guard else test, self.block(case.body), chain)
        return ir.Block([ir.Assign(_HELD, self.lower(node.subject), declares=True), chain])

    def pattern(self, node: ast.pattern) -> ir.Node:
        if isinstance(node, ast.MatchValue):
            return ir.Operation("equals", [_HELD, self.lower(node.value)])
        if isinstance(node, ast.MatchOr):
            return ir.Operation("any", list(map(self.pattern, node.patterns)))
        if isinstance(node, ast.MatchAs) and not node.pattern:
            return ir.Const(True)
        return ir.unread("it matches on a structure")

    def _assign(self, node: ast.Assign) -> ir.Node:
        if len(node.targets) == 1:
            return self.bind(node.targets[0], self.lower(node.value))
        held = ir.Assign(_HELD, self.lower(node.value), declares=True)
        return ir.Block([held, *(self.bind(target, _HELD) for target in node.targets)])

    def _annassign(self, node: ast.AnnAssign | ast.NamedExpr) -> ir.Node:
        return self.bind(node.target, self.lower(node.value))

    _namedexpr = _annassign

    def _augassign(self, node: ast.AugAssign) -> ir.Node:
        return self.bind(node.target, self._binop(ast.BinOp(node.target, node.op, node.value)))

    def _delete(self, node: ast.Delete) -> ir.Node:
        subscripts = [target for target in node.targets if isinstance(target, ast.Subscript)]
        firsts = [target for target in subscripts if getattr(target.slice, "value", None) == 0]
        return ir.Block([ir.method(self.lower(target.value), "shift") for target in firsts])

    def _global(self, node: ast.Global | ast.Nonlocal) -> ir.Node:
        self.outer_names.update(node.names)
        return ir.Const(None)

    _nonlocal = _global

    def _for(self, node: ast.For | ast.AsyncFor) -> ir.Node:
        body = ir.Block([self.bind(node.target, _HELD), self.block(node.body)])
        otherwise = [ir.If(ir.Operation("other"), self.block(node.orelse), ir.NOTHING)] if node.orelse else []
        return ir.Block([ir.ForEach(_HELD.name, self.lower(node.iter), body), *otherwise])

    _asyncfor = _for

    def _while(self, node: ast.While) -> ir.Node:
        return ir.While(self.lower(node.test), self.block(node.body))

    def _with(self, node: ast.With | ast.AsyncWith) -> ir.Node:
        steps = [
            self.bind(item.optional_vars or ast.Name("<held>"), self.lower(item.context_expr)) for item in node.items
        ]
        body = self.block(node.body)
        opener = getattr(node.items[0].context_expr, "func", None)
        if "suppress" in (getattr(opener, "attr", None), getattr(opener, "id", None)):
            body = ir.Try(body, [ir.Handler(["Exception"], "", ir.NOTHING)])
        return ir.Block([*steps, body])

    _asyncwith = _with

    def _try(self, node: ast.Try) -> ir.Node:
        handlers = [ir.Handler(_class_names(h.type), h.name or "", self.block(h.body)) for h in node.handlers]
        return ir.Block([ir.Try(self.block(node.body + node.orelse), handlers), self.block(node.finalbody)])

    def _return(self, node: ast.Return) -> ir.Node:
        return ir.Jump("return", self.lower(node.value))

    def _raise(self, node: ast.Raise) -> ir.Node:
        return ir.Jump("raise", self.lower(node.exc) if node.exc else ir.Name("<caught>"))

    def _break(self, node: ast.Break) -> ir.Node:
        return ir.Jump("break", ir.NOTHING)

    def _continue(self, node: ast.Continue) -> ir.Node:
        return ir.Jump("continue", ir.NOTHING)

    def _import(self, node: ast.Import) -> ir.Node:
        modules = [alias.name if alias.asname else alias.name.partition(".")[0] for alias in node.names]
        names = [alias.asname or module for alias, module in zip(node.names, modules, strict=True)]
        return ir.Block([ir.declare(n, ir.Import(ir.Const(m))) for n, m in zip(names, modules, strict=True)])

    def _importfrom(self, node: ast.ImportFrom) -> ir.Node:
        module = ir.Const("." * node.level + (node.module or ""))
        return ir.Block([ir.declare(alias.asname or alias.name, ir.Import(module, alias.name)) for alias in node.names])

    def _lambda(self, node: ast.Lambda) -> ir.Node:
        return ir.Function(self.parameters(node.args), lambda: self.lower(node.body))

    def _functiondef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ir.Node:
        return ir.declare(node.name, self.function(node, is_method=False))

    _asyncfunctiondef = _functiondef

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, is_method: bool) -> ir.Node:
        parameters = self.parameters(node.args)
        decorators = [name for decorator in node.decorator_list for name in _class_names(decorator)]
        if "property" in decorators or "cached_property" in decorators:
            return ir.unread("it has a property")
        receiver = []
        if is_method and parameters and "staticmethod" not in decorators:
            receiver = [ir.declare(parameters.pop(0)[0], ir.Name("this"))]
        return ir.Function(parameters, lambda: ir.Block([*receiver, _Lowering().block(node.body)]))

    def parameters(self, node: ast.arguments) -> list[tuple[str, ir.Node | None]]:
        positional = node.posonlyargs + node.args
        defaults = [*[None] * (len(positional) - len(node.defaults)), *node.defaults, *node.kw_defaults]
        pairs = zip(positional + node.kwonlyargs, defaults, strict=True)
        found = [(parameter.arg, self.lower(default) if default else None) for parameter, default in pairs]
        if node.vararg:
            found.insert(len(positional), (f"*{node.vararg.arg}", None))
        return [*found, (f"**{node.kwarg.arg}", None)] if node.kwarg else found

    def _classdef(self, node: ast.ClassDef) -> ir.Node:
        members: list[tuple[ir.Node | None, ir.Node]] = []
        for member in node.body:
            if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef):
                members.append((ir.Const(member.name), self.function(member, is_method=True)))
            elif isinstance(member, ast.Assign | ast.AnnAssign):
                target = member.targets[0] if isinstance(member, ast.Assign) else member.target
                members.append((ir.Const(getattr(target, "id", "")), self.lower(member.value)))
        return ir.declare(node.name, ir.Class(node.name, list(map(self.lower, node.bases)), ir.Table(members)))


def _class_names(node: ast.expr | None) -> list[str]:
    if isinstance(node, ast.Tuple):
        return [name for item in node.elts for name in _class_names(item)]
    return [getattr(node, "attr", None) or str(getattr(node, "id", ""))] if node else []
