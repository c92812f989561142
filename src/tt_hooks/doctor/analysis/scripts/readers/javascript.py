"""Lowers JavaScript and TypeScript."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from tt_hooks.documents.trees import line_of, named, parse, text_of

from .. import ir

if TYPE_CHECKING:
    from tree_sitter import Node

_HOISTED = ("function_declaration", "generator_function_declaration")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_EXPORTS = ir.Name("exports")
_HELD = ir.Name("<held>")


def lower(text: str, is_typed: bool = False) -> ir.Node:
    root = (
        parse(text, "tree_sitter_typescript", "language_typescript")
        if is_typed
        else parse(text, "tree_sitter_javascript")
    )
    if root.has_error:
        raise ir.UnreadableError("the grammar does not take it")
    return _block(root)


def _lower(node: Node | None) -> ir.Node:
    if node is None:
        return ir.Const(None)
    if rule := _RULES.get(node.type):
        return rule(node)
    return ir.Operation("other", list(map(_lower, named(node))))


def _field(node: Node, name: str) -> ir.Node:
    return _lower(node.child_by_field_name(name))


def _steps(statements: list[Node]) -> ir.Node:
    ordered = sorted(statements, key=lambda n: (n.child_by_field_name("declaration") or n).type not in _HOISTED)
    return ir.Block([*(ir.Block([_lower(statement)]).on(line_of(statement)) for statement in ordered), ir.NOTHING])


def _block(node: Node) -> ir.Node:
    return _steps(named(node))


def _first(node: Node) -> ir.Node:
    return _lower(next(iter(named(node)), None))


def _string(node: Node) -> ir.Node:
    parts = [_first(part) if part.type == "template_substitution" else _fragment(part) for part in named(node)]
    return parts[0] if len(parts) == 1 and isinstance(parts[0], ir.Const) else ir.Operation("text", parts)


def _fragment(node: Node) -> ir.Node:
    text = text_of(node)
    if node.type != "escape_sequence":
        return ir.Const(text)
    if re.fullmatch(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})", text):
        return ir.Const(chr(int(text[2:], 16)).encode(errors="replace").decode())
    return ir.Const(_ESCAPES.get(text[1:], text[1:]))


def _number(node: Node) -> ir.Node:
    text = text_of(node)
    return ir.Const(int(text)) if text.isdecimal() and len(text) < 19 else ir.Operation("other")


def _member(node: Node) -> ir.Node:
    owner, name = node.child_by_field_name("object"), text_of(node.child_by_field_name("property"))
    if name == "main" and text_of(owner) == "require":
        return ir.Name("require.main")
    return ir.Member(_lower(owner), ir.Const(name)).on(node.end_point[0] + 1)


def _call(node: Node) -> ir.Node:
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    arguments = list(map(_lower, named(node.child_by_field_name("arguments"))))
    if callee and callee.type == "import" and arguments:
        return ir.Import(arguments[0])
    function = _lower(callee)
    if isinstance(function, ir.Member) and function.key == ir.Const("catch") and arguments:
        return ir.Try(function.owner, [ir.Handler((), _HELD.name, ir.Call(arguments[0], [_HELD]))])
    return ir.Call(function, arguments).on(line_of(node))


def _key(node: Node | None) -> ir.Node:
    if node and node.type in ("computed_property_name", "string"):
        return _string(node) if node.type == "string" else _first(node)
    return ir.Const(text_of(node))


def _object(node: Node | None) -> ir.Table:
    entries: list[tuple[ir.Node | None, ir.Node]] = []
    for entry in named(node):
        name = next(filter(None, map(entry.child_by_field_name, ("key", "name", "property"))), entry)
        if entry.type == "spread_element":
            entries.append((None, _first(entry)))
        elif entry.type == "method_definition":
            entries.append((_key(name), _function(entry)))
        else:
            entries.append((_key(name), _lower(entry) if name is entry else _field(entry, "value")))
    return ir.Table(entries)


def _bind(target: Node | None, value: ir.Node, declares: bool = True) -> ir.Node:
    if target is None:
        return value
    if target.type in ("assignment_pattern", "object_assignment_pattern"):
        return _bind(target.child_by_field_name("left"), ir.Fallback(value, _field(target, "right")), declares)
    if target.type not in ("object_pattern", "array_pattern"):
        return ir.Assign(_lower(target), value, declares)
    held = ir.Name(f"<held {target.start_byte}>")
    steps: list[ir.Node] = [ir.Assign(held, value, declares=True)]
    index = 0
    for part in target.children:
        index += part.type == ","
        if part.type == "rest_pattern":
            rest = ir.method(held, "slice", ir.Const(index)) if target.type == "array_pattern" else held
            steps.append(_bind(named(part)[0], rest, declares))
        elif part.is_named and part.type != "comment":
            name = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            member = ir.Member(held, ir.Const(index) if target.type == "array_pattern" else _key(name))
            steps.append(_bind(part.child_by_field_name("value") or part, member.on(line_of(part)), declares))
    return ir.Block(steps)


def _function(node: Node) -> ir.Node:
    single = node.child_by_field_name("parameter")
    given = [single] if single else named(node.child_by_field_name("parameters"))
    patterns = [parameter.child_by_field_name("pattern") or parameter for parameter in given]
    names = [f"{'*' * (pattern.type == 'rest_pattern')}<argument {index}>" for index, pattern in enumerate(patterns)]

    def body() -> ir.Node:
        steps = []
        for parameter, pattern, name in zip(given, patterns, names, strict=True):
            value: ir.Node = ir.Name(name.lstrip("*"))
            if default := parameter.child_by_field_name("value"):
                value = ir.Fallback(value, _lower(default))
            steps.append(_bind(named(pattern)[0] if name[0] == "*" else pattern, value))
        return ir.Block([*steps, _field(node, "body")]).on(line_of(node))

    return ir.Function([(name, None) for name in names], body)


def _name_of(node: Node) -> str:
    return text_of(node.child_by_field_name("name"))


def _class(node: Node) -> ir.Node:
    heritage = [base for child in named(node) if child.type == "class_heritage" for base in named(child)]
    bases = [_lower(base.child_by_field_name("value") or base) for base in heritage]
    return ir.declare(_name_of(node), ir.Class(_name_of(node), bases, _object(node.child_by_field_name("body"))))


def _binary(node: Node) -> ir.Node:
    operator = text_of(node.child_by_field_name("operator"))
    left, right = _field(node, "left"), _field(node, "right")
    if node.type == "augmented_assignment_expression":
        return ir.Assign(left, _combined(operator[:-1], left, right))
    return _combined(operator, left, right)


def _combined(operator: str, left: ir.Node, right: ir.Node) -> ir.Node:
    if operator in ("||", "??"):
        return ir.Fallback(left, right)
    if operator == "&&":
        return ir.both(left, right)
    if operator in ("==", "===", "!=", "!=="):
        test = ir.Operation("equals", [left, right])
        return ir.Operation("not", [test]) if operator[0] == "!" else test
    return ir.Operation("other" if operator == "/" else operator, [left, right])


def _unary(node: Node) -> ir.Node:
    operator = text_of(node.child_by_field_name("operator"))
    return ir.Operation({"!": "not", "typeof": "typeof"}.get(operator, "other"), [_field(node, "argument")])


def _if(node: Node) -> ir.Node:
    return ir.If(_field(node, "condition"), _field(node, "consequence"), _field(node, "alternative"))


def _switch(node: Node) -> ir.Node:
    subject = ir.Name(f"<held {node.start_byte}>")
    cases: list[tuple[list[ir.Node], ir.Node]] = []
    tests: list[ir.Node] = []
    default: ir.Node = ir.NOTHING
    for case in named(node.child_by_field_name("body")):
        body = case.children_by_field_name("body")
        if case.type == "switch_default":
            default, tests = _steps(body), []
            continue
        tests.append(ir.Operation("equals", [subject, _field(case, "value")]).on(line_of(case)))
        if body:
            cases.append((tests, _steps(body)))
            tests = []
    for options, steps in reversed(cases):
        default = ir.If(ir.Operation("any", options), steps, default)
    # One round of a loop gives `break` somewhere to go.
    return ir.ForEach(subject.name, ir.Operation("list", [_field(node, "value")]), default)


def _for(node: Node) -> ir.Node:
    counter = _field(node, "increment")
    rounds = ir.While(ir.Operation("other", [_field(node, "condition")]), _field(node, "body"))
    return ir.Block([_field(node, "initializer"), counter, rounds])


def _for_in(node: Node) -> ir.Node:
    body = ir.Block([_bind(node.child_by_field_name("left"), _HELD), _field(node, "body")])
    return ir.ForEach(_HELD.name, _field(node, "right"), body)


def _try(node: Node) -> ir.Node:
    body = _field(node, "body")
    if clause := node.child_by_field_name("handler"):
        body = ir.Try(body, [ir.Handler((), text_of(clause.child_by_field_name("parameter")), _field(clause, "body"))])
    return ir.Block([body, _field(node, "finalizer")])


def _import(node: Node) -> ir.Node:
    if any(child.type == "type" for child in node.children):
        return ir.Const(None)
    steps = [ir.declare(_HELD.name, ir.Import(_field(node, "source")))]
    for part in (part for clause in named(node) if clause.type == "import_clause" for part in named(clause)):
        if part.type == "identifier":
            steps.append(ir.declare(text_of(part), ir.Operation("default", [_HELD])))
        elif part.type == "namespace_import":
            steps.append(ir.declare(text_of(named(part)[0]), _HELD))
        else:
            steps += [ir.declare(alias, ir.Member(_HELD, ir.Const(name))) for name, alias in _specifiers(part)]
    return ir.Block(steps)


def _specifiers(node: Node) -> list[tuple[str, str]]:
    return [(_name_of(item), text_of(item.child_by_field_name("alias")) or _name_of(item)) for item in named(node)]


def _export(node: Node) -> ir.Node:
    def exported(name: str, value: ir.Node) -> ir.Node:
        return ir.Assign(ir.Member(_EXPORTS, ir.Const(name)), value)

    is_default = any(child.type == "default" for child in node.children)
    if declaration := node.child_by_field_name("declaration"):
        names = [_name_of(declaration)] if _name_of(declaration) else list(map(_name_of, named(declaration)))
        return ir.Block([_lower(declaration), *(exported("default" if is_default else n, ir.Name(n)) for n in names)])
    if is_default:
        return exported("default", _field(node, "value"))
    source = ir.Import(_field(node, "source")) if node.child_by_field_name("source") else None
    pairs = [pair for clause in named(node) if clause.type == "export_clause" for pair in _specifiers(clause)]
    if source and not pairs:
        return ir.method(_EXPORTS, "update", source)
    return ir.Block([exported(alias, ir.Member(source, ir.Const(n)) if source else ir.Name(n)) for n, alias in pairs])


def _for_all(types: str, rule: Callable[[Node], ir.Node]) -> dict[str, Callable[[Node], ir.Node]]:
    return dict.fromkeys(types.split(), rule)


_RULES: dict[str, Callable[[Node], ir.Node]] = {
    "statement_block": _block,
    "number": _number,
    "true": lambda node: ir.Const(True),
    "false": lambda node: ir.Const(False),
    "regex": lambda node: ir.Operation("regex", [ir.Const(text_of(node.child_by_field_name("pattern")))]),
    "array": lambda node: ir.Operation("list", list(map(_lower, named(node)))),
    "object": _object,
    "spread_element": lambda node: ir.Operation("spread", [_first(node)]),
    "member_expression": _member,
    "subscript_expression": lambda node: ir.Member(_field(node, "object"), _field(node, "index")),
    "variable_declarator": lambda node: _bind(node.child_by_field_name("name"), _field(node, "value")),
    "assignment_expression": lambda node: _bind(node.child_by_field_name("left"), _field(node, "right"), False),
    "update_expression": lambda node: ir.Assign(_first(node), ir.Operation("other", [_first(node)])),
    "unary_expression": _unary,
    "switch_statement": _switch,
    "for_statement": _for,
    "for_in_statement": _for_in,
    "try_statement": _try,
    "return_statement": lambda node: ir.Jump("return", _first(node)),
    "throw_statement": lambda node: ir.Jump("raise", _first(node)),
    "break_statement": lambda node: ir.Jump("break", ir.NOTHING),
    "continue_statement": lambda node: ir.Jump("continue", ir.NOTHING),
    "import_statement": _import,
    "export_statement": _export,
    "while_statement": lambda node: ir.While(_field(node, "condition"), _field(node, "body")),
    "do_statement": lambda node: ir.While(ir.Const(True), _field(node, "body")),
    **_for_all("string template_string", _string),
    **_for_all("null undefined type_alias_declaration interface_declaration hash_bang_line", lambda n: ir.Const(None)),
    **_for_all(
        "identifier this meta_property shorthand_property_identifier shorthand_property_identifier_pattern",
        lambda node: ir.Name(text_of(node)),
    ),
    **_for_all(
        "expression_statement parenthesized_expression await_expression else_clause finally_clause as_expression "
        "satisfies_expression non_null_expression",
        _first,
    ),
    **_for_all(
        "lexical_declaration variable_declaration sequence_expression",
        lambda node: ir.Block(list(map(_lower, named(node)))),
    ),
    **_for_all("call_expression new_expression", _call),
    **_for_all("arrow_function function_expression generator_function", _function),
    **_for_all(" ".join(_HOISTED), lambda node: ir.declare(_name_of(node), _function(node))),
    **_for_all("class class_declaration", _class),
    **_for_all("binary_expression augmented_assignment_expression", _binary),
    **_for_all("if_statement ternary_expression", _if),
}
