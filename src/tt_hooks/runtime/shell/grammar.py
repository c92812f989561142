"""The grammar of the POSIX shell, with the parts of bash that agents use."""

from .nodes import (
    FALSE,
    OPAQUE,
    TRUE,
    UNKNOWN,
    Branch,
    Chain,
    Command,
    Function,
    Loop,
    Node,
    Pipeline,
    Redirected,
    Redirection,
    Word,
)
from .scanner import END, REDIRECTIONS, Scanner

_CASE_ENDS = (";;", ";&", ";;&")
_CLOSERS = frozenset((END, ")", "}", "then", "elif", "else", "fi", "do", "done", "esac", *_CASE_ENDS))


def parse(text: str) -> Node:
    """As a shell does, this keeps the lines before a syntax error and drops the rest."""
    parser = _Parser(text)
    links: list[tuple[str, Node]] = []
    try:
        parser.advance()
        while parser.token != END:
            line = parser.line()
            if parser.token not in ("\n", END):
                break
            links += line
            parser.advance()
    except SyntaxError:
        pass
    return Chain(links)


class _Parser(Scanner):
    def script_until(self, closer: str) -> Node:
        self.advance()
        script = self._block()
        if self.token != closer:
            raise SyntaxError
        return script

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise SyntaxError

    def line(self) -> list[tuple[str, Node]]:
        links: list[tuple[str, Node]] = []
        while self.token != "\n" and self.token not in _CLOSERS:
            node = self._and_or()
            # Starting a job in the background succeeds, however the job ends.
            links += [(";", Pipeline([node])), (";", TRUE)] if self.token == "&" else [(";", node)]
            if not (self._take(";") or self._take("&") or self.token == "\n" or self.token in _CLOSERS):
                raise SyntaxError
        return links

    def _take(self, token: str) -> bool:
        found = self.token == token
        if found:
            self.advance()
        return found

    def _take_word(self) -> Word:
        word = self.word
        if word is None:
            raise SyntaxError
        self.advance()
        return word

    def _skip_lines(self) -> None:
        while self._take("\n"):
            pass

    def _block(self, closer: str | None = None) -> Node:
        links = self.line()
        while self._take("\n"):
            links += self.line()
        if closer:
            self._expect(closer)
        return Chain(links)

    def _and_or(self) -> Node:
        links = [(";", self._pipeline())]
        while (operator := self.token) in ("&&", "||"):
            self.advance()
            self._skip_lines()
            links.append((operator, self._pipeline()))
        return Chain(links) if links[1:] else links[0][1]

    def _pipeline(self) -> Node:
        if self._take("!"):
            return Branch(self._pipeline(), FALSE, TRUE)
        if self._take("time"):
            self._take("-p")
        stages = [self._command()]
        while self._take("|") or self._take("|&"):
            self._skip_lines()
            stages.append(self._command())
        return Pipeline(stages) if stages[1:] else stages[0]

    def _command(self) -> Node:
        if self.token in _CLOSERS:
            raise SyntaxError
        redirections: list[Redirection] = []
        node = self._compound() or self._simple(redirections)
        while self._redirection(redirections):
            pass
        return Redirected(node, redirections) if redirections else node

    def _compound(self) -> Node | None:
        if self._skip_arithmetic():
            return OPAQUE
        if self._take("("):
            return Pipeline([self._block(")")])
        if self._take("{"):
            return self._block("}")
        if self._take("if"):
            return self._conditional()
        if self._take("while"):
            return Loop("", [[UNKNOWN]], Branch(self._block("do"), self._block("done"), TRUE))
        if self._take("until"):
            return Loop("", [[UNKNOWN]], Branch(self._block("do"), TRUE, self._block("done")))
        if self._take("for"):
            return self._for()
        if self._take("case"):
            return self._case()
        if self._take("[["):
            return self._test()
        if self._take("function"):
            name = self.token
            self._take_word()
            return self._function(name)
        return None

    def _skip_arithmetic(self) -> bool:
        found = self.token == "(" and self.text.startswith("(", self.at)
        if found:
            self.skip_brackets("(", ")", 1)
            self.advance()
        return found

    def _conditional(self) -> Node:
        condition, then = self._block("then"), self._block()
        if self._take("elif"):
            return Branch(condition, then, self._conditional())
        otherwise = self._block() if self._take("else") else TRUE
        self._expect("fi")
        return Branch(condition, then, otherwise)

    def _for(self) -> Node:
        name = self.token
        values: list[Word] = [[UNKNOWN]]
        if not self._skip_arithmetic():
            self._take_word()
            self._skip_lines()
            if self._take("in"):
                values = []
                while self.word is not None:
                    values.append(self._take_word())
        self._take(";")
        self._skip_lines()
        self._expect("do")
        return Loop(name, values, self._block("done"))

    def _case(self) -> Node:
        links: list[tuple[str, Node]] = [(";", Command([[UNKNOWN], self._take_word()]))]
        self._skip_lines()
        self._expect("in")
        self._skip_lines()
        while not self._take("esac"):
            self._take("(")
            while not self._take(")"):
                self._take_word()
                self._take("|")
            links.append((";", Branch(OPAQUE, self._block(), TRUE)))
            if self.token in _CASE_ENDS:
                self.advance()
            self._skip_lines()
        return Chain(links)

    def _test(self) -> Node:
        words: list[Word] = [["test"]]
        while not self._take("]]"):
            if self.token == END:
                raise SyntaxError
            words.append(self.word or [self.token])
            self.advance()
        return Command(words)

    def _function(self, name: str) -> Node:
        if self._take("("):
            self._expect(")")
        self._skip_lines()
        return Function(name, self._command())

    def _simple(self, redirections: list[Redirection]) -> Node:
        command, first = Command([]), self.token
        while True:
            if self._redirection(redirections):
                continue
            if self.word is None:
                break
            name, equals, _ = self.token.partition("=")
            word = self._take_word()
            if equals and name.isidentifier() and not command.words:
                command.assignments.append((name, [str(word[0])[len(name) + 1 :], *word[1:]]))
            else:
                command.words.append(word)
        if self.token == "(" and len(command.words) == 1:
            return self._function(first)
        if not (command.words or command.assignments or redirections):
            raise SyntaxError
        return command

    def _redirection(self, redirections: list[Redirection]) -> bool:
        descriptor = ""
        if self.token.isdigit() and self.text.startswith(("<", ">"), self.at):
            descriptor = self.token.lstrip("0")
            self.advance()
        operator = self.token
        if operator not in REDIRECTIONS:
            return False
        self.advance()
        redirection = Redirection(descriptor + operator, self.word or [])
        if operator in ("<<", "<<-"):
            self.awaited_documents.append((redirection, self.token))
        self._take_word()
        redirections.append(redirection)
        return True
