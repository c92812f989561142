"""Lowers shell, and makes up for the places where tree-sitter's bash builds another tree than a shell does."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from tt_hooks.documents.trees import line_of, named, parse, text_of

from .. import ir

if TYPE_CHECKING:
    from tree_sitter import Node

_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_EXPRESSIONS = ("binary_expression", "unary_expression", "parenthesized_expression")
_STATUS = ir.Variable("?")
_SUCCESS, _FAILURE = ir.Const(0), ir.Const(1)
# Common spellings that the grammar does not take, and ones that it does, on the same lines.
_RESPELLINGS = (
    (r"\$\{(\w{1,60}):[^-=+?}\n][^}\n]{0,60}\}", r"${\1:0:1}"),
    (r'(\d?>&?[\w/]{1,60}) (<<< ?"[^"\n]{0,200}")', r"\2 \1"),
    (r"""(<<-? ?['"]?\w{1,60}['"]?) (\d?>&?[\w/]{1,60})""", r"\2 \1"),
)
_ITEM = ir.Name("<item>")


def lower(text: str) -> ir.Node:
    root = parse(text, "tree_sitter_bash")
    if root.has_error:
        for pattern, replacement in _RESPELLINGS:
            text = re.sub(pattern, replacement, text)
        root = parse(text, "tree_sitter_bash")
    if root.type == "ERROR":
        raise ir.UnreadableError("the grammar does not take it")
    return _block(root.children)


def _block(nodes: Iterable[Node]) -> ir.Node:
    steps: list[ir.Node] = []
    for node in nodes:
        if node.type == "&" and steps:
            steps[-1] = ir.Block([ir.Subshell(steps[-1]), _status(_SUCCESS)])
        elif node.is_named and node.type != "comment":
            steps.append(_statement(node))
    return ir.Block(steps or [_SUCCESS])


def _statement(node: Node) -> ir.Node:
    rule = _STATEMENTS.get(node.type)
    if rule is None or (node.has_error and any(child.is_error for child in node.children)):
        return ir.Operation("unparsed").on(line_of(node))
    return ir.Block([rule(node)]).on(line_of(node))


def _status(value: ir.Node) -> ir.Node:
    return ir.Operation("status", [value])


def _command(node: Node, extra: Iterable[Node] = ()) -> ir.Node:
    children = named(node)
    variables = [(_name(child), _value(child)) for child in children if child.type == "variable_assignment"]
    words = [child for child in children if child.type not in (*_REDIRECTS, "variable_assignment")]
    command = ir.Command(_words([*words, *extra]), variables)
    return _with_redirects(command, [child for child in children if child.type in _REDIRECTS])


def _redirected(node: Node) -> ir.Node:
    redirects = [child for child in named(node) if child.type in _REDIRECTS]
    body = node.child_by_field_name("body")
    heredoc = next((redirect for redirect in redirects if redirect.type == "heredoc_redirect"), None)
    if heredoc is None:
        return _attach(body, redirects)
    # The grammar puts the rest of the line inside the here-document.
    lowered = _attach(body, redirects + [child for child in named(heredoc) if child.type in _REDIRECTS])
    for child in named(heredoc):
        if child.type == "pipeline":
            lowered = ir.Pipe([lowered, *map(_statement, named(child))])
    if right := heredoc.child_by_field_name("right"):
        return _chain(lowered, text_of(heredoc.child_by_field_name("operator")), _statement(right))
    return lowered


def _attach(body: Node | None, redirects: list[Node]) -> ir.Node:
    """The grammar hangs a redirection on a whole list or pipeline. A shell gives it to the last command."""
    if body is None:
        return _with_redirects(_SUCCESS, redirects)
    if body.type in ("list", "pipeline", "negated_command"):
        return _compound(body, _attach(named(body)[-1], redirects))
    if body.type == "command":
        stray = [word for redirect in redirects for word in _after_target(redirect)]
        return _with_redirects(_command(body, stray), redirects).on(line_of(body))
    return _with_redirects(_statement(body), redirects)


def _after_target(redirect: Node) -> list[Node]:
    words = _grouped(redirect.children_by_field_name("destination"))[1:]
    return [piece for word in words for piece in word] + redirect.children_by_field_name("argument")


def _compound(node: Node, last: ir.Node | None = None) -> ir.Node:
    *others, final = named(node)
    parts = [*map(_statement, others), last or _statement(final)]
    if node.type == "negated_command":
        return _negated(parts[0])
    if node.type == "list":
        return _chain(parts[0], "&&" if any(child.type == "&&" for child in node.children) else "||", parts[-1])
    if others and others[0].type == "negated_command":
        return _negated(ir.Pipe([_statement(named(others[0])[0]), *parts[1:]]))
    return ir.Pipe(parts)


def _negated(command: ir.Node) -> ir.Node:
    return _status(ir.If(ir.Succeeds(command), _FAILURE, _SUCCESS))


def _chain(left: ir.Node, operator: str, right: ir.Node) -> ir.Node:
    if operator == "&&":
        return ir.If(ir.Succeeds(left), right, _STATUS)
    return ir.If(ir.Succeeds(left), _status(_SUCCESS), right)


def _with_redirects(body: ir.Node, redirects: list[Node]) -> ir.Node:
    for node in reversed(redirects):
        descriptor = text_of(node.child_by_field_name("descriptor"))
        operator = next((child.type for child in node.children if not child.is_named), ">")
        if node.type == "heredoc_redirect":
            operator, target = "<<", _heredoc(node)
        elif node.type == "herestring_redirect":
            operator, target = "<<", _word([child for child in named(node) if child.type != "file_descriptor"])
        else:
            pieces = next(iter(_grouped(node.children_by_field_name("destination"))), [])
            target = _word(pieces) if pieces else ir.Const("/dev/null")
            operator = "<<" if operator == "<" and pieces and pieces[0].type == "process_substitution" else operator
        body = ir.Redirect(body, descriptor, operator, target)
    return body


def _heredoc(node: Node) -> ir.Node:
    parts = {child.type: child for child in node.children}
    if (body := parts.get("heredoc_body")) is None:
        return ir.Const("")
    # The body's node starts after the indentation of its first line.
    indentation = ir.Const(" " * body.start_point[1] * ("<<-" not in parts))
    if set(text_of(parts.get("heredoc_start"))) & set("'\"\\"):
        return ir.Operation("text", [indentation, ir.Const(text_of(body))])
    return ir.Operation("text", [indentation, _interpolated(body, 0, r"\\([$`\\\n])")])


def _interpolated(node: Node, margin: int, escape: str) -> ir.Node:
    def literal(start: int, end: int) -> ir.Node:
        text = source[start:end].decode(errors="replace")
        return ir.Const(re.sub(escape, lambda match: match[1].strip("\n"), text))

    source, position, parts = node.text or b"", margin, []
    for child in node.named_children:
        if child.type in _EXPANSIONS:
            text = child.text or b""
            start = child.start_byte - node.start_byte + len(text) - len(text.lstrip())
            parts += [literal(position, start), _piece(child)]
            position = child.end_byte - node.start_byte
    parts.append(literal(position, len(source) - margin))
    parts = [part for part in parts if part != ir.Const("")] or [ir.Const("")]
    return parts[0] if len(parts) == 1 else ir.Operation("text", parts)


def _grouped(nodes: Iterable[Node]) -> list[list[Node]]:
    """The grammar cuts some words in two, so only a gap is trusted to end one."""
    words: list[list[Node]] = []
    for node in nodes:
        if words and words[-1][-1].end_byte == node.start_byte:
            words[-1].append(node)
        else:
            words.append([node])
    return words


def _words(nodes: Iterable[Node]) -> list[ir.Node]:
    words = []
    for pieces in _grouped(nodes):
        first = pieces[0].children[0] if pieces[0].type == "command_name" else pieces[0]
        is_split = len(pieces) == 1 and first.type in _EXPANSIONS
        words.append(ir.Operation("split", [_word(pieces)]) if is_split else _word(pieces))
    return words


def _word(pieces: list[Node]) -> ir.Node:
    return _piece(pieces[0]) if len(pieces) == 1 else ir.Operation("text", list(map(_piece, pieces)))


def _piece(node: Node) -> ir.Node:
    if rule := _PIECES.get(node.type):
        return rule(node)
    text = text_of(node)
    if node.type == "word" and (text == "~" or text.startswith("~/")):
        return ir.Operation("text", [ir.Variable("HOME"), ir.Const(text[1:])])
    return ir.Const(re.sub(r"\\(.)", r"\1", text) if node.type == "word" and "\\" in text else text)


def _expansion(node: Node) -> ir.Node:
    inside = node.children[1:] if node.type == "simple_expansion" else node.children[1:-1]
    prefix = inside.pop(0).type if len(inside) > 1 and not inside[0].is_named else ""
    if not inside or prefix == "!":
        return ir.unread("it takes a variable's name from another")
    value = _variable(inside[0])
    if prefix:
        return ir.Operation("length", [value])
    if len(inside) == 1:
        return value
    operator, argument = inside[1].type.lstrip(":"), _word(inside[2:])
    if operator in ("-", "="):
        return ir.Fallback(value, ir.Assign(value, argument) if operator == "=" else argument)
    if operator == "+":
        return ir.If(value, argument, ir.Const(""))
    if operator in ("%", "%%", "#", "##"):
        return ir.Operation("trim", [value, ir.Const(operator), argument])
    return value if operator == "?" else ir.Operation("other", [value])


def _variable(node: Node) -> ir.Node:
    if node.type != "subscript":
        return ir.Variable(text_of(node))
    array, index = ir.Variable(_name(node)), text_of(node.child_by_field_name("index"))
    return array if index in ("@", "*") or array.name == "BASH_SOURCE" else ir.Operation("other", [array])


def _substitution(node: Node) -> ir.Node:
    children = named(node)
    if len(children) == 1 and children[0].type == "file_redirect":
        return ir.Subshell(_with_redirects(ir.Command([ir.Const("cat")]), children), captures=True)
    return ir.Subshell(_block(node.children), captures=True)


def _descendants(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += current.named_children


def _arithmetic(node: Node) -> ir.Node:
    names = [ir.Variable(text_of(part)) for part in _descendants(node) if part.type == "variable_name"]
    result = ir.Operation("other", names)
    if names and re.search(r"\+\+|--|[^=!<>]=[^=]", text_of(node)):
        return ir.Assign(names[-1], result)
    return result


def _name(node: Node) -> str:
    return text_of(node.child_by_field_name("name")).partition("[")[0]


def _value(node: Node) -> ir.Node:
    return _word(node.children[2:])


def _assignment(node: Node, is_local: bool = False) -> ir.Node:
    variable, value = ir.Variable(_name(node)), _value(node)
    if node.children[0].type == "subscript":
        value = ir.Operation("other", [value])
    elif node.children[1].type == "+=":
        value = ir.Operation("words" if node.children[-1].type == "array" else "text", [variable, value])
    return ir.Block([ir.Assign(variable, value, is_local), _STATUS if "$(" in text_of(node) else _status(_SUCCESS)])


def _declaration(node: Node) -> ir.Node:
    is_local = node.children[0].type in ("local", "declare", "typeset")
    steps = [_assignment(child, is_local) for child in named(node) if child.type == "variable_assignment"]
    empty = [ir.Variable(text_of(child)) for child in named(node) if is_local and child.type == "variable_name"]
    return ir.Block([*(ir.Assign(variable, ir.Const(""), True) for variable in empty), *steps, _status(_SUCCESS)])


def _test(node: Node) -> ir.Node:
    def leaves(parent: Node) -> Iterator[Node]:
        for child in parent.children:
            yield from leaves(child) if child.type in _EXPRESSIONS else (child,)

    if node.children[0].type == "((":
        return _status(_arithmetic(node))
    if any(child.type == "redirected_statement" for child in node.children):
        return ir.Operation("unparsed")
    words: list[list[Node]] = []
    for leaf in leaves(node):
        if words and leaf.is_named and words[-1][-1].is_named and words[-1][-1].end_byte == leaf.start_byte:
            words[-1].append(leaf)
        else:
            words.append([leaf])
    return ir.Command(list(map(_word, words)))


def _if(node: Node) -> ir.Node:
    clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
    chain = _status(_SUCCESS)
    for clause in reversed([node, *clauses]):
        children = [child for child in clause.children if child.type not in ("elif_clause", "else_clause")]
        then = next((index for index, child in enumerate(children) if child.type == "then"), None)
        if then is None:
            chain = _block(children)
        else:
            chain = ir.If(ir.Succeeds(_block(children[:then])), _block(children[then:]), chain)
    return chain


def _case(node: Node) -> ir.Node:
    subject, chain = ir.Name(f"<subject {node.start_byte}>"), _status(_SUCCESS)
    for item in reversed([child for child in node.children if child.type == "case_item"]):
        patterns = item.children_by_field_name("value")
        tests = [ir.Operation("glob", [subject, _word(pieces)]).on(line_of(item)) for pieces in _grouped(patterns)]
        test = ir.Const(True) if "*" in map(text_of, patterns) else ir.Operation("any", tests)
        body = [child for child in item.children if not patterns or child.start_byte >= patterns[-1].end_byte]
        chain = ir.If(test, _block(body), chain)
    return ir.Block([ir.declare(subject.name, _word(node.children_by_field_name("value"))), chain])


def _body(node: Node) -> ir.Node:
    return _block(node.children_by_field_name("body"))


def _for(node: Node) -> ir.Node:
    items = _words(node.children_by_field_name("value")) or [ir.Variable("@")]
    assign = ir.Assign(ir.Variable(text_of(node.child_by_field_name("variable"))), _ITEM)
    return ir.ForEach(_ITEM.name, ir.Operation("fields", items), ir.Block([assign, _body(node)]))


def _while(node: Node) -> ir.Node:
    test: ir.Node = ir.Succeeds(_block(node.children_by_field_name("condition")))
    return ir.While(ir.Operation("not", [test]) if node.children[0].type == "until" else test, _body(node))


def _function(node: Node) -> ir.Node:
    function = ir.Function(
        [("*@", None)], lambda: _with_redirects(_body(node), node.children_by_field_name("redirect"))
    )
    return ir.Block([ir.Assign(ir.Variable(f"{_name(node)}()"), function), _SUCCESS])


def _group(node: Node) -> ir.Node:
    return _status(_arithmetic(node)) if node.children[0].type == "((" else _block(node.children)


_STATEMENTS: dict[str, Callable[[Node], ir.Node]] = {
    "command": _command,
    "redirected_statement": _redirected,
    "variable_assignment": _assignment,
    "declaration_command": _declaration,
    "unset_command": lambda node: _SUCCESS,
    "test_command": _test,
    "if_statement": _if,
    "case_statement": _case,
    "for_statement": _for,
    "c_style_for_statement": lambda node: ir.While(ir.Operation("other"), _body(node)),
    "while_statement": _while,
    "function_definition": _function,
    "subshell": lambda node: ir.Subshell(_block(node.children)),
    **dict.fromkeys(("list", "pipeline", "negated_command"), _compound),
    **dict.fromkeys(("compound_statement", "do_group", "variable_assignments"), _group),
}
_PIECES: dict[str, Callable[[Node], ir.Node]] = {
    "string": lambda node: _interpolated(node, 1, r'\\([$`"\\\n])'),
    "raw_string": lambda node: ir.Const(text_of(node)[1:-1]),
    "ansi_c_string": lambda node: ir.Const(text_of(node)[2:-1].replace("\\n", "\n").replace("\\t", "\t")),
    "array": lambda node: ir.Operation("words", _words(named(node))),
    "arithmetic_expansion": _arithmetic,
    **dict.fromkeys(("simple_expansion", "expansion"), _expansion),
    **dict.fromkeys(("command_substitution", "process_substitution"), _substitution),
    **dict.fromkeys(("concatenation", "command_name"), lambda node: _word(node.children)),
}
