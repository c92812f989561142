"""Parses the everyday part of PowerShell into the same tree as a POSIX script."""

from .nodes import OPAQUE, TRUE, UNKNOWN, Branch, Chain, Command, Loop, Node, Pipeline, Substitution, Variable, Word

# Joins the items of an array, such as `a.md, b.md`, inside one word.
ITEM_SEPARATOR = "\n"

_END = ""
_STATEMENT_ENDS = ("\n", ";", "|", "&&", ")", "}")
_WORD_ENDS = frozenset(" \t\r\n;|&)}>")
_CLOSERS = {"(": ")", "{": "}"}
_VARIABLES = {"pwd": "PWD", "home": "HOME", "env:userprofile": "HOME"}
_DOTNET_READERS = ("io.file]::readalltext", "io.file]::readalllines", "io.file]::readlines", "io.file]::readallbytes")


def parse(text: str) -> Node:
    """PowerShell parses a whole script before it runs any, so after a syntax error nothing has run."""
    try:
        return _Parser(text).script(_END)
    except SyntaxError:
        return OPAQUE


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def script(self, closer: str) -> Node:
        links: list[tuple[str, Node]] = []
        while self._skip_blank("\n;") != closer:
            chain = [(";", self._pipeline())]
            while operator := self._take("&&") or self._take("||"):
                self._skip_blank("\n")
                chain.append((operator, self._pipeline()))
            links.append((";", Chain(chain)))
        self._at += len(closer)
        return Chain(links)

    def _pipeline(self) -> Node:
        stages = [self._statement()]
        while not self._text.startswith("||", self._at) and self._take("|"):
            self._skip_blank("\n")
            stages.append(self._statement())
        return Pipeline(stages) if stages[1:] else stages[0]

    def _statement(self) -> Node:
        first = self._skip_blank()
        if self._at_statement_end():
            raise SyntaxError
        if name := self._variable_before("="):
            return Command([], [(name, [Substitution(self._pipeline(), True)])])
        if self._text[self._at : self._at + 9].lower().replace(" ", "").startswith("foreach("):
            return self._foreach()
        self._take("&")
        words = self._words()
        keyword = words[0][0].lower() if words and isinstance(words[0][0], str) else ""
        if keyword in ("function", "filter"):
            return TRUE
        if keyword.endswith(_DOTNET_READERS):
            return Command([["get-content"], ["-literalpath"], words[0][1:2]])
        # A statement that starts with a value is an expression, which is known only if that is all of it.
        if first in "'\"$(@":
            return Command([["write-output"], *words] if len(words) == 1 else [[UNKNOWN], *words])
        return Command(words)

    def _foreach(self) -> Node:
        self._at = self._text.index("(", self._at) + 1
        self._skip_blank()
        name = self._variable_before("in")
        values = Substitution(self.script(")"), False)
        self._skip_blank("\n")
        if not self._take("{"):
            raise SyntaxError
        return Loop(name, [[values]], self.script("}"))

    def _variable_before(self, operator: str) -> str:
        """Moves past `$name operator` and returns the name, if they come next."""
        start = self._at
        if self._take("$") and (name := self._name()) and self._skip_blank() and self._take(operator):
            return name
        self._at = start
        return ""

    def _words(self) -> list[Word]:
        words = []
        while self._skip_blank() and not self._at_statement_end():
            if self._text.startswith((">", "1>", "2>", "*>", "&"), self._at):
                self._skip_redirection()
            else:
                words.append(self._word())
        return words

    def _skip_redirection(self) -> None:
        start = self._at
        while self._text.startswith(tuple("12*>&"), self._at):
            self._at += 1
        if "&" not in self._text[start : self._at]:
            self._skip_blank()
            self._word()

    def _word(self) -> Word:
        word: Word = []
        if self._text.startswith(("~/", "~\\"), self._at):
            self._at += 1
            word.append(Variable("HOME", True))
        while self._at < len(self._text) and self._text[self._at] not in _WORD_ENDS:
            start = self._at
            character = self._next()
            if character in "'\"":
                word += self._string(character)
            elif character == "@" and self._text.startswith(("'", '"'), self._at):
                word.append(self._here_string())
            elif character in "@$" and self._take("("):
                word.append(Substitution(self.script(")"), True))
            elif character in _CLOSERS:
                script = self.script(_CLOSERS[character])
                word.append(Substitution(script if character == "(" else Branch(OPAQUE, script, TRUE), True))
            elif character == "$":
                word.append(Variable(self._name(), True))
            elif character == "`":
                word.append(self._next())
            elif character == ",":
                word.append(ITEM_SEPARATOR)
                self._skip_blank("\n")
            else:
                while self._text[self._at : self._at + 1] not in " \t\r\n;|&)}>'\"$({`,":
                    self._at += 1
                word.append(self._text[start : self._at])
        return word

    def _string(self, quote: str) -> Word:
        word: Word = [""]
        while (character := self._next()) != quote or self._take(quote):
            if quote == '"' and character == "$":
                word.append(Substitution(self.script(")"), True) if self._take("(") else Variable(self._name(), True))
            else:
                word.append(self._next() if quote == '"' and character == "`" else character)
        return word

    def _here_string(self) -> str:
        start = self._at + 1
        end = self._text.find(f"\n{self._next()}@", start)
        if end < 0:
            raise SyntaxError
        self._at = end + 3
        return self._text[start:end].lstrip("\r\n")

    def _name(self) -> str:
        braced = self._take("{")
        start = self._at
        while self._text[self._at : self._at + 1].isalnum() or self._text.startswith(("_", ":"), self._at):
            self._at += 1
        name = self._text[start : self._at].lower()
        while braced and self._next() != "}":
            name = UNKNOWN
        return _VARIABLES.get(name, name)

    def _at_statement_end(self) -> bool:
        return self._at >= len(self._text) or self._text.startswith(_STATEMENT_ENDS, self._at)

    def _skip_blank(self, also: str = "") -> str:
        """Skips spaces, comments and continued lines, and returns the character that follows."""
        text = self._text
        while character := text[self._at : self._at + 1]:
            if character in " \t\r" + also:
                self._at += 1
            elif self._take("`\n") or self._take("`\r\n"):
                continue
            elif character == "#" or text.startswith("<#", self._at):
                end = text.find("\n" if character == "#" else "#>", self._at)
                self._at = len(text) if end < 0 else end + 2 * (character == "<")
            else:
                break
        return character

    def _take(self, token: str) -> str:
        if not self._text.startswith(token, self._at):
            return ""
        self._at += len(token)
        return token

    def _next(self) -> str:
        if self._at >= len(self._text):
            raise SyntaxError
        self._at += 1
        return self._text[self._at - 1]
