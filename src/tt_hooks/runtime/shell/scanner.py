"""Cuts POSIX shell text into words and operators. Malformed text raises SyntaxError."""

from .nodes import MARK, UNKNOWN, Node, Redirection, Substitution, Variable, Word

END = ""
REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")

_OPERATORS = (*REDIRECTIONS, ";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")", "\n")
_WORD_ENDS = frozenset(" \t\r\n;&|()<>")
_NOT_PLAIN = _WORD_ENDS | frozenset("'\"\\$`")
_ESCAPES = {"n": "\n", "t": "\t"}


class Scanner:
    """`token` is the present token as it was typed, and `word` its meaning if it is no operator."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.token = END
        self.word: Word | None = None
        self.awaited_documents: list[tuple[Redirection, str]] = []

    def script_until(self, closer: str) -> Node:
        """Parses commands from the present position, and stops with `closer` as the present token."""
        raise NotImplementedError

    def advance(self) -> None:
        self._skip_blank()
        text, start = self.text, self.at
        word = None
        if start < len(text):
            if text[start] in _WORD_ENDS and not text.startswith(("<(", ">("), start):
                self.at += len(next(operator for operator in _OPERATORS if text.startswith(operator, start)))
            else:
                word = self._word()
        self.token, self.word = text[start : self.at], word
        if self.token == "\n":
            self._read_documents()

    def skip_brackets(self, opener: str, closer: str, depth: int) -> str:
        """Moves past the text that closes `depth` open brackets, and returns it."""
        start = self.at
        while depth:
            character = self._next()
            depth += (character == opener) - (character == closer)
        return self.text[start : self.at]

    def _next(self) -> str:
        if self.at >= len(self.text):
            raise SyntaxError
        self.at += 1
        return self.text[self.at - 1]

    def _skip_blank(self) -> None:
        text = self.text
        while text.startswith((" ", "\t", "\r", "\\\n"), self.at):
            self.at += 2 if text[self.at] == "\\" else 1
        if text.startswith("#", self.at):
            self.at = self._line_end()

    def _line_end(self) -> int:
        end = self.text.find("\n", self.at)
        return len(self.text) if end < 0 else end

    def _word(self) -> Word:
        text = self.text
        word: Word = []
        if text.startswith(("<(", ">("), self.at):
            self.at += 2
            return [Substitution(self.script_until(")"), True), UNKNOWN]
        if text.startswith("~/", self.at):
            self.at += 1
            word.append(Variable("HOME", True))
        while self.at < len(text):
            start = self.at
            character = self._next()
            if character not in _NOT_PLAIN:
                while self.at < len(text) and text[self.at] not in _NOT_PLAIN:
                    self.at += 1
                word.append(text[start : self.at].translate(MARK))
            elif character == "(" and word and text[start - 1] in "=@!+?*":
                # An array, or an extended glob.
                self.skip_brackets("(", ")", 1)
                word.append(UNKNOWN)
            elif character in _WORD_ENDS:
                self.at = start
                break
            else:
                word += self._quotation(character)
        return word

    def _quotation(self, opener: str) -> Word:
        if opener == "'":
            start, self.at = self.at, self.text.find("'", self.at) + 1
            if not self.at:
                raise SyntaxError
            return [self.text[start : self.at - 1]]
        if opener == '"':
            return self._interpolated('"')
        if opener == "\\":
            return [self._next().strip("\n") if self.at < len(self.text) else opener]
        if opener == "$" and self.text.startswith("'", self.at):
            return [self._c_string()]
        return [self._expansion(opener, quoted=False)]

    def _interpolated(self, closer: str) -> Word:
        """The inside of double quotes, or with `END` as the closer, of a here-document."""
        word: Word = [""]
        while (closer or self.at < len(self.text)) and (character := self._next()) != closer:
            if character in "$`":
                word.append(self._expansion(character, quoted=True))
            elif character == "\\" and self.text.startswith(("$", "`", '"', "\\", "\n"), self.at):
                word.append(self._next().strip("\n"))
            else:
                start = self.at - 1
                while self.at < len(self.text) and self.text[self.at] not in '$`"\\':
                    self.at += 1
                word.append(self.text[start : self.at])
        return word

    def _c_string(self) -> str:
        self.at += 1
        characters = []
        while (character := self._next()) != "'":
            if character == "\\":
                character = self._next()
                character = _ESCAPES.get(character, UNKNOWN if character.isalnum() else character)
            characters.append(character)
        return "".join(characters)

    def _expansion(self, opener: str, quoted: bool) -> str | Variable | Substitution:
        text, start = self.text, self.at
        if opener == "`":
            while (character := self._next()) != "`":
                self.at += character == "\\"
            inner = type(self)(text[start : self.at - 1].replace("\\`", "`"))
            return Substitution(inner.script_until(END), quoted)
        if text.startswith("((", start):
            self.at += 2
            self.skip_brackets("(", ")", 2)
            return UNKNOWN
        if text.startswith("(", start):
            self.at += 1
            return Substitution(self.script_until(")"), quoted)
        if text.startswith("{", start):
            self.at += 1
            return Variable(self.skip_brackets("{", "}", 1)[:-1], quoted)
        if text.startswith(tuple("0123456789@*#?$!-"), start):
            return Variable(self._next(), quoted)
        while self.at < len(text) and (text[self.at].isalnum() or text[self.at] == "_"):
            self.at += 1
        return Variable(text[start : self.at], quoted) if self.at > start else "$"

    def _read_documents(self) -> None:
        awaited, self.awaited_documents = self.awaited_documents, []
        for redirection, typed in awaited:
            delimiter = typed.replace("'", "").replace('"', "").replace("\\", "")
            indent = "\t" if redirection.operator == "<<-" else ""
            lines = []
            while self.at < len(self.text):
                end = self._line_end()
                line, self.at = self.text[self.at : end].lstrip(indent), min(end + 1, len(self.text))
                if line.rstrip("\r") == delimiter:
                    break
                lines.append(line + "\n")
            body = "".join(lines)
            try:
                redirection.word = type(self)(body)._interpolated(END) if delimiter == typed else [body]
            except SyntaxError:
                redirection.word = [UNKNOWN]
