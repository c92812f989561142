"""The syntax tree of a script."""

# Stands for text that only running the script would tell. No file name can hold it.
UNKNOWN = "\0"

# Characters that are special only outside quotes become Unicode noncharacters there, so a word stays a plain string.
SPECIALS = "*?[{,}"
MARKS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"
STAR, QUESTION, BRACKET, OPEN_BRACE, COMMA, CLOSE_BRACE = tuple(MARKS)
MARK = str.maketrans(SPECIALS, MARKS)
UNMARK = str.maketrans(MARKS, SPECIALS)


class Variable:
    def __init__(self, name: str, quoted: bool) -> None:
        self.name, self.quoted = name, quoted


class Substitution:
    """`$(script)`."""

    def __init__(self, script: "Node", quoted: bool) -> None:
        self.script, self.quoted = script, quoted


Word = list[str | Variable | Substitution]


class Redirection:
    """For a here-document, `word` is its body."""

    def __init__(self, operator: str, word: Word) -> None:
        self.operator, self.word = operator, word


class Command:
    """A program with its arguments, after any `name=value` words."""

    def __init__(self, words: list[Word], assignments: list[tuple[str, Word]] | None = None) -> None:
        self.words, self.assignments = words, assignments or []


class Chain:
    """Commands, each after an operator: `;`, `&&` or `||`."""

    def __init__(self, links: "list[tuple[str, Node]]") -> None:
        self.links = links


class Pipeline:
    """Every stage runs in a shell of its own, so a single stage is a subshell."""

    def __init__(self, stages: "list[Node]") -> None:
        self.stages = stages


class Redirected:
    def __init__(self, body: "Node", redirections: list[Redirection]) -> None:
        self.body, self.redirections = body, redirections


class Branch:
    def __init__(self, condition: "Node", then: "Node", otherwise: "Node") -> None:
        self.condition, self.then, self.otherwise = condition, then, otherwise


class Loop:
    def __init__(self, name: str, values: list[Word], body: "Node") -> None:
        self.name, self.values, self.body = name, values, body


class Function:
    def __init__(self, name: str, body: "Node") -> None:
        self.name, self.body = name, body


Node = Command | Chain | Pipeline | Redirected | Branch | Loop | Function

TRUE, FALSE, OPAQUE = Command([["true"]]), Command([["false"]]), Command([[UNKNOWN]])
