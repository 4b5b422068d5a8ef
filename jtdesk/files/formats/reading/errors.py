"""What is wrong with a foreign file, and on which line."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVarTuple

from jtdesk.model import limits
from jtdesk.model.errors import FileError, JtdeskError, LimitError, ModelError
from jtdesk.text.phrases import quoted

_Arguments = TypeVarTuple("_Arguments")
_KINDS_NAMED = 5


class ReadError(Exception):
    """What is wrong at a line, or at line 0 with the whole file. It reaches callers as `kind`."""

    def __init__(
        self, line: int, cause: str, kind: type[JtdeskError] = FileError, file: str = ""
    ) -> None:
        super().__init__(cause)
        self.line = line
        self.kind = kind
        self.file = file
        """Its name, if the line is in another file than the one that was opened."""


def at_line(line: int, check: Callable[[*_Arguments], None], *arguments: *_Arguments) -> None:
    """Run one of the model's checks, and give the line for any rule or limit that is broken."""
    try:
        check(*arguments)
    except LimitError as error:
        raise ReadError(line, str(error), LimitError) from None
    except ModelError as error:
        raise ReadError(line, str(error)) from None


def check_nesting(line: int, depth: int) -> None:
    if depth > limits.NESTING:
        cause = f"The file nests more than {limits.NESTING} deep, which is the limit."
        raise ReadError(line, cause, LimitError)


class Unsupported(NamedTuple):
    line: int
    node: str
    kind: str


def refuse(nodes: Iterable[Unsupported], lead: str = "") -> None:
    """Raise an error that names the first node of each kind, if there is any."""
    first: dict[str, Unsupported] = {}
    for each in nodes:
        first.setdefault(each.kind, each)
    if first:
        named = list(first.values())[:_KINDS_NAMED]
        kinds = "; ".join(
            f"{quoted(node)} is {'an' if kind[:1] in 'aeio' else 'a'} {kind[:60]} node"
            for _, node, kind in named
        )
        raise ReadError(
            named[0].line,
            f"{lead}{kinds}. jtdesk cannot read such nodes from this format.",
        )
