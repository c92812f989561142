"""Steps through a shell command as the shell would, taking both ways wherever only a real run would tell."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tt_hooks.doctor.analysis.commands import bash3, dash
from tt_hooks.doctor.analysis.commands.builtins import Builtins
from tt_hooks.doctor.analysis.commands.conditions import evaluate
from tt_hooks.doctor.analysis.commands.files import Files
from tt_hooks.doctor.analysis.commands.grammar import (
    descendants,
    group_words,
    is_misread,
    parse_with_negations,
    syntax_error,
    text_of,
)
from tt_hooks.doctor.analysis.commands.model import UNKNOWN, Exit, Problem, Reach, State, Word, joined, record
from tt_hooks.doctor.analysis.commands.redirections import redirect, redirections_of, stray_arguments
from tt_hooks.doctor.analysis.commands.resolver import NOT_FOUND, ProgramResolver
from tt_hooks.doctor.analysis.commands.words import Expander
from tt_hooks.findings import Fix, Id
from tt_hooks.platform.shells import Dialect, Shell

if TYPE_CHECKING:
    from tree_sitter import Node

_ABOUT_THE_SYSTEM = re.compile(r"\buname\b|OSTYPE|/proc/version")
_CANNOT_OPEN = (Id.SCRIPT_MISSING, Id.VARIABLE_UNSET)
_SUCCESS = ("true", ":", "exit 0")


def run_shell(files: Files, command: str, shell: Shell, state: State) -> Exit:
    state.dialect = shell.dialect
    root, negated = parse_with_negations(command, files.budget)
    environment = files.system.environment
    state.bash3 = bash3.program_of(shell, environment)
    if state.bash3 and (problem := bash3.unparseable([root], state.bash3)):
        record(files.trace, state, problem)
        return 2
    is_too_old_to_ask = shell.stands_in and bash3.is_system_of(environment) and bash3.unparseable([root], bash3.BASH)
    if not is_too_old_to_ask and (error := syntax_error(root, command, shell, files.system)):
        advice = "Correct the command"
        if shell.dialect is Dialect.DASH and not root.has_error:
            advice += ", or move it into a script that starts with `#!/usr/bin/env bash`"
        cause = f"The shell ({shell.dialect.value}) cannot parse the command: {error}"
        record(files.trace, state, Problem(Id.SHELL_SYNTAX, cause, Fix(f"{advice}.")))
        return 1 if shell.dialect is Dialect.ZSH else 2
    if is_misread(root, command):
        files.trace.unknowns.append("it uses shell syntax that tt cannot follow")
        return None
    files.trace.asks_for_system |= bool(_ABOUT_THE_SYSTEM.search(command))
    walker, before = _Walker(files, state, negated), len(files.trace.problems)
    status = walker.sequence(root.named_children)
    walker.attach_output(before)
    return status


def resolver_for(files: Files) -> ProgramResolver:
    def run_nested(command: str, shell: Shell, state: State) -> Exit:
        files.budget.spend(len(command))
        state.depth += 1
        state.functions = frozenset()
        return run_shell(files, command, shell, state)

    return ProgramResolver(files, run_nested)


class _Walker:
    def __init__(self, files: Files, state: State, negated: set[int]) -> None:
        self.files, self.trace, self.state = files, files.trace, state
        self.negated = negated
        self.output: list[Word] = []
        self.previous: Exit = 0
        self.trailing: dict[int, list[Node]] = {}
        """Redirections by the command that they belong to; the grammar hangs them on the whole list."""

    @property
    def expander(self) -> Expander:
        return Expander(self.state, self.trace, self.files.budget, self._substitute)

    def sequence(self, nodes: Sequence[Node]) -> Exit:
        status: Exit = 0
        start = len(self.trace.problems)
        statements = [node for node in nodes if node.is_named and node.type != "comment"]
        for index, node in enumerate(statements):
            if node.next_sibling and node.next_sibling.type == "&":
                self._apart(partial(self.run, node))
                status = 0
                continue
            if status and text_of(node) in _SUCCESS:
                self._tolerate(start)
            self.previous = status = self.run(node)
            is_tested = node.type in ("list", "negated_command") or node.start_byte in self.negated
            self.state.exited |= bool(status and self.state.errexit and not is_tested)
            if self.state.exited:
                self._branch(False, statements[index + 1 :])
                break
        return status

    def attach_output(self, start: int) -> None:
        """Gives what has been printed to the problems that were found on the way."""
        if text := "".join(word.text for word in self.output):
            for problem in self.trace.problems[start:]:
                problem.outputs.append(text)

    def run(self, node: Node) -> Exit:
        self.files.budget.spend(0)
        redirects = self.trailing.pop(node.id, [])
        if node.type == "command":
            return self._command(node, redirects)
        if redirects and node.type in ("list", "pipeline", "negated_command", "redirected_statement"):
            last = node.child_by_field_name("body") or node.named_children[-1]
            self.trailing[last.id] = redirects
        elif redirects:
            redirect(redirects, self.expander, self.files)
        if node.start_byte in self.negated and node.type not in ("list", "pipeline", "redirected_statement"):
            errexit, self.state.errexit = self.state.errexit, False
            status = _STEPS[node.type](self, node) if node.type in _STEPS else None
            self.state.errexit = errexit
            return status if status is None or self.state.exited else int(not status)
        if step := _STEPS.get(node.type):
            return step(self, node)
        self.trace.unknowns.append(f"it uses a {node.type.replace('_', ' ')}")
        self.state.opaque = True
        return None

    def _branch(self, taken: bool | None, nodes: Sequence[Node], reach: Reach = Reach.CONDITIONAL) -> Exit:
        if taken:
            return self.sequence(nodes)
        if taken is False and not self.trace.probe_failed:
            return None
        outer, output, before = self.state, self.output, len(self.trace.problems)
        self.state, self.output = outer.fork(), []
        self.state.exited = False
        self.state.reach = max(outer.reach, reach if taken is None else Reach.GUARDED)
        status = self.sequence(nodes)
        if taken is None:
            self.attach_output(before)
            outer.absorb(self.state)
            output.append(UNKNOWN)
        self.state, self.output = outer, output
        # A failure that we have found is worth following to the end, to see whether it blocks.
        return status if any(problem.stops for problem in self.trace.problems[before:]) else None

    def _apart(self, step: Callable[[], Exit]) -> Exit:
        """Takes the step in a subshell."""
        outer, self.state = self.state, self.state.fork()
        status = step()
        outer.share_files(self.state)
        self.state = outer
        return status

    def _subshell(self, node: Node) -> Exit:
        return self._apart(partial(self.sequence, node.named_children))

    def _substitute(self, node: Node) -> Word:
        if self.state.bash3 and (problem := bash3.unparseable(node.children, self.state.bash3)):
            record(self.trace, self.state, problem)
            self.previous = 1
            return UNKNOWN
        outer, self.output = self.output, []
        self.previous = self._subshell(node)
        output, self.output = joined(self.output), outer
        return output

    def _tolerate(self, start: int, end: int | None = None) -> None:
        for problem in self.trace.problems[start:end]:
            problem.tolerated = True

    def _list(self, node: Node) -> Exit:
        left, right = (child for child in node.named_children if child.type != "comment")
        on_success = any(child.type == "&&" for child in node.children)
        start, errexit, self.state.errexit = len(self.trace.problems), self.state.errexit, False
        self.previous = first = self.run(left)
        end, self.state.errexit = len(self.trace.problems), errexit
        taken: bool | None
        if self.state.exited:
            taken = False
        elif first is None:
            taken = None
        else:
            taken = (first == 0) == on_success
        exits = len(self.trace.chosen_exits)
        second = self._branch(taken, [right], Reach.CONDITIONAL if on_success else Reach.FALLBACK)
        may_fail = second or any(self.trace.chosen_exits[exits:])
        if not on_success and taken is not False and not may_fail:
            self._tolerate(start, end)
        if not on_success and ">&2" in text_of(right):
            for problem in self.trace.problems[start:end]:
                problem.muted = False
        if taken is False:
            return first
        return second if taken or on_success else None

    def _pipeline(self, node: Node) -> Exit:
        outer, self.output = self.output, []
        statuses = [self._apart(partial(self.run, stage)) for stage in node.named_children if stage.type != "comment"]
        self.output = [*outer, UNKNOWN]
        return statuses[-1]

    def _negated(self, node: Node) -> Exit:
        status = self.run(node.named_children[0])
        return None if status is None else int(not status)

    def _if(self, node: Node) -> Exit:
        clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        return self._clauses([node, *clauses])

    def _clauses(self, clauses: Sequence[Node]) -> Exit:
        if not clauses:
            return 0
        parts = [child for child in clauses[0].children if child.type not in ("elif_clause", "else_clause")]
        then = next((index for index, child in enumerate(parts) if child.type == "then"), None)
        if then is None:
            return self.sequence(parts)
        errexit, self.state.errexit = self.state.errexit, False
        condition = self.sequence(parts[:then])
        self.state.errexit = errexit
        status = self._branch(None if condition is None else condition == 0, parts[then:])
        if condition:
            return self._clauses(clauses[1:])
        if condition is None:
            self.trace.branches = True
            for clause in clauses[1:]:
                status = self._branch(None, clause.children) or status
        return status

    def _case(self, node: Node) -> Exit:
        value, status = self.expander.value(node.children_by_field_name("value")), None
        for item in (child for child in node.named_children if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            body = [child for child in item.named_children if child not in patterns]
            if not value.known or any("$" in text_of(pattern) for pattern in patterns):
                self.trace.branches = True
                status = self._branch(None, body) or status
            elif any(fnmatch.fnmatchcase(value.text, text_of(pattern).strip("\"'")) for pattern in patterns):
                return self.sequence(body)
        return status

    def _loop(self, node: Node) -> Exit:
        self.trace.branches = True
        if variable := node.child_by_field_name("variable"):
            self.state.assigned[text_of(variable)] = UNKNOWN
        for part in descendants(node):
            self.files.budget.spend(1)
            if part.type == "variable_assignment":
                self.state.assigned[text_of(part.children[0])] = UNKNOWN
        self.sequence(node.children_by_field_name("condition"))
        self._branch(None, node.children_by_field_name("body"))
        return None

    def _group(self, node: Node) -> Exit:
        if node.children[0].type != "((":
            return self.sequence(node.named_children)
        return self._refused_by_dash("((") or None

    def _function(self, node: Node) -> Exit:
        self.trace.unknowns.append("it defines a shell function")
        self.state.functions |= {text_of(name) for name in node.children_by_field_name("name")}
        return 0

    def _test(self, node: Node) -> Exit:
        operands = list(_operands(node))[1:-1]
        if node.children[0].type == "[":
            return evaluate(self.expander.fields(operands), self.files, self.state)
        words = [self.expander.value(group) for group in group_words(operands)]
        return self._refused_by_dash("[[") or evaluate(words, self.files, self.state)

    def _refused_by_dash(self, spelling: str) -> Exit:
        if self.state.dialect is not Dialect.DASH:
            return None
        record(self.trace, self.state, dash.bashism(spelling))
        return NOT_FOUND

    def _assign(self, node: Node) -> Exit:
        self.previous = 0
        if self.state.bash3 and (problem := bash3.bad_declaration(text_of(node), self.state.bash3)):
            record(self.trace, self.state, problem)
            self.state.opaque = True
            return 2
        if node.type != "variable_assignment":
            for child in node.named_children:
                if child.type == "variable_assignment":
                    self._assign(child)
                elif node.type == "unset_command":
                    self.state.assigned[text_of(child)] = Word("")
                elif child.type not in ("variable_name", "word"):
                    self.state.opaque = True
            if node.children[0].type == "export":
                self.trace.settings.append(text_of(node))
            return 0
        value = self.expander.value(node.children_by_field_name("value"))
        is_appended = node.children[1].type != "="
        self.state.assigned[text_of(node.children[0])] = UNKNOWN if is_appended else value
        self.trace.paths.append(value.text)
        return 1 if self.state.bash3 and self.state.exited else self.previous

    def _redirected(self, node: Node) -> Exit:
        redirects = redirections_of(node)
        body = node.child_by_field_name("body")
        if body is None:
            redirect(redirects, self.expander, self.files)
            self.output.append(UNKNOWN)
            return None
        self.trailing[body.id] = redirects + self.trailing.get(body.id, [])
        return self.run(body)

    def _command(self, node: Node, trailing: list[Node]) -> Exit:
        redirects = redirections_of(node) + trailing
        assignments = [child for child in node.named_children if child.type == "variable_assignment"]
        spelt = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        spelt += stray_arguments(redirects)
        state, previous = self.state, self.previous
        words = self.expander.fields(spelt)
        if state.exited:
            return 1 if state.bash3 else 2
        saved = dict(state.assigned) if assignments else state.assigned
        for assignment in assignments:
            self._assign(assignment)
            self.trace.settings.append(text_of(assignment))
        known = len(self.trace.problems)
        streams = redirect(redirects, self.expander, self.files)
        if any(problem.stops and problem.id in _CANNOT_OPEN for problem in self.trace.problems[known:]):
            return 2 if state.dialect is Dialect.DASH else 1
        muted, state.muted = state.muted, state.muted or "2" in streams
        result = Builtins(resolver_for(self.files), state, previous).run(words or [Word(":")])
        state.muted = muted
        for name in (text_of(assignment.children[0]) for assignment in assignments):
            state.assigned.pop(name, None)
            state.assigned |= {name: saved[name]} if name in saved else {}
        if "1" not in streams:
            self.output.append(_inline_text(words, redirects) or result.output)
        return result.status


def _inline_text(words: Sequence[Word], redirects: Sequence[Node]) -> Word | None:
    """What a bare `cat` prints of a here-document, before any expansion."""
    if [word.text for word in words] != ["cat"]:
        return None
    bodies = (part for each in redirects for part in each.named_children if part.type == "heredoc_body")
    return next((Word(text_of(body), known=False) for body in bodies), None)


def _operands(node: Node) -> Iterator[Node]:
    """A test's words in order. The grammar's own grouping of them gets precedence wrong."""
    for child in node.children:
        if child.type.endswith("_expression"):
            yield from _operands(child)
        else:
            yield child


_STEPS: dict[str, Callable[[_Walker, Node], Exit]] = {
    "list": _Walker._list,
    "pipeline": _Walker._pipeline,
    "negated_command": _Walker._negated,
    "if_statement": _Walker._if,
    "case_statement": _Walker._case,
    "for_statement": _Walker._loop,
    "while_statement": _Walker._loop,
    "do_group": _Walker._group,
    "compound_statement": _Walker._group,
    "subshell": _Walker._subshell,
    "function_definition": _Walker._function,
    "test_command": _Walker._test,
    "variable_assignment": _Walker._assign,
    "variable_assignments": _Walker._assign,
    "declaration_command": _Walker._assign,
    "unset_command": _Walker._assign,
    "redirected_statement": _Walker._redirected,
}
