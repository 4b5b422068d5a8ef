"""The tokens of the formats that are written with braces."""

import re

from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.reading.source import SourceText
from jtdesk.text.phrases import quoted

STRING = r'"(?:[^"\\]++|\\.)*+"'
# An unclosed comment runs to the end, so that no text is scanned twice.
C_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)"
NET_COMMENT = r"%[^\n]*+"

# The same for text that is already cut out, in which a string may have lost its end.
LOOSE_STRING = r'"(?:[^"\\]++|\\.?)*+"?'

# Netica continues a string after a backslash, and marks with \| where the indentation ends.
ESCAPE = re.compile(r'\\(\n[ \t]*+(?:\\\|)?|["\\ntr])')
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_ITEM = re.compile(rf'{LOOSE_STRING}|[^\s,()"]++', re.DOTALL)
# Relational tools name nodes such as Faulty(pump1) and Near(a, left(b)).
_NAME = re.compile(
    rf'{LOOSE_STRING}|\||[^\s,()"|]++(?:\((?:[^()|]++|\([^()|]*+\))*+\)[^\s,()"|]*+)*+', re.DOTALL
)
_PUNCTUATION = "{}()[];,|=:"
_SCANNING_SHARE = 0.4


def unquote(token: str) -> str:
    if len(token) < 2 or token[0] != '"' or token[-1] != '"':
        return token
    inner = token[1:-1]
    return ESCAPE.sub(lambda found: unescaped(found[1]), inner) if "\\" in inner else inner


def unescaped(sequence: str) -> str:
    """What the text after a backslash stands for."""
    return _ESCAPED.get(sequence, "")


def items(text: str) -> list[str]:
    """The strings and words of a list, whatever its commas and parentheses."""
    if '"' not in text:
        return text.replace(",", " ").replace("(", " ").replace(")", " ").split()
    return [unquote(item) for item in _ITEM.findall(text)]


def names(text: str) -> list[str]:
    """The names and bars of a heading, such as "(Child | Parent, Other(x))"."""
    return [unquote(name) for name in _NAME.findall(text)]


class Scanner:
    """Stands on one token: a string with its quotes, a word, a mark, or "" at the end."""

    def __init__(self, source: SourceText, comment: str, lead: str) -> None:
        """`comment` is a regular expression, and `lead` the character that it starts with."""
        marks = re.escape(_PUNCTUATION)
        word = rf'(?:[^\s"{marks}{lead}]++|(?!{comment}){lead})++'
        self._token = re.compile(rf"(?:\s++|{comment})*+({STRING}|{word}|.|\Z)", re.DOTALL)
        self._string_or_comment = re.compile(f"{STRING}|{comment}", re.DOTALL)
        self._stretches: dict[str, re.Pattern[str]] = {}
        self._comment, self._lead = comment, lead
        self._source, self._text = source, source.text
        self._line, self._counted = 1, 0
        self._start = self._end = 0
        self.token = ""
        self.take()

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._start)
        self._counted = self._start
        return self._line

    def report_progress(self) -> None:
        self._source.advance(_SCANNING_SHARE * self._start / len(self._text))

    def take(self) -> str:
        """Return the token, and move to the next."""
        token = self.token
        found = self._token.match(self._text, self._end)
        assert found is not None
        self.token = found[1]
        self._start, self._end = found.span(1)
        if not self.token:
            self._check_last_comment(found.start())
        return token

    def _check_last_comment(self, start: int) -> None:
        for found in self._string_or_comment.finditer(self._text, start):
            if found[0].startswith("/*") and not found[0].endswith("*/", 2):
                line = self._text.count("\n", 0, found.start()) + 1
                raise ReadError(line, "A comment is never closed.")

    def accept(self, token: str) -> bool:
        """Move past the token if it is this one, in any case."""
        if self.token == token or self.token.lower() == token:
            self.take()
            return True
        return False

    def take_whole(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past several tokens at once, if they are spelt as the pattern says."""
        if found := pattern.match(self._text, self._start):
            self._end = found.end()
            self.take()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f"“{token}”")

    def name(self, what: str = "a name") -> str:
        if self.token in _PUNCTUATION or self.token == '"':
            raise self.unexpected(what)
        return unquote(self.take())

    def block_name(self) -> str:
        """Move past the next opening brace, and return the name before it."""
        return unquote(self.through("{", "};").strip())

    def unexpected(self, wanted: str) -> ReadError:
        if self.token == '"':
            return ReadError(self.line, "A quotation mark is never closed.")
        if not self.token:
            return ReadError(self.line, f"The file ends where {wanted} should follow.")
        return ReadError(self.line, f"Expected {wanted}, but found {quoted(self.token)}.")

    def until(self, marks: str) -> str:
        """Move to the next of these marks, and return the text passed, without its comments."""
        stretch = self._stretches.get(marks)
        if stretch is None:
            plain = f'[^"{re.escape(marks)}{self._lead}]++'
            pattern = f"(?:{plain}|{STRING}|{self._comment}|{self._lead})*+"
            stretch = self._stretches[marks] = re.compile(pattern, re.DOTALL)
        found = stretch.match(self._text, self._start)
        assert found is not None
        self._end = found.end()
        self.take()
        text = found[0]
        return self._string_or_comment.sub(_uncommented, text) if self._lead in text else text

    def through(self, closer: str, strays: str = "{}") -> str:
        """As `until`, and also move past the closer. Any of `strays` on the way is an error."""
        end = self._text.find(closer, self._start)
        text = self._text[self._start : end]
        # Searching for single characters is many times faster than the regular expression.
        if end >= 0 and not any(map(text.__contains__, f'"{self._lead}{strays}')):
            self._end = end + 1
            self.take()
            return text
        text = self.until(closer + strays)
        self.expect(closer)
        return text


def _uncommented(found: re.Match[str]) -> str:
    text = found[0]
    return text if text[0] == '"' else " " + "\n" * text.count("\n")
