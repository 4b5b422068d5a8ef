"""The table of foreign formats, and reading or writing any of them."""

import gzip
import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from jtdesk.files.formats.conventions import SAVED_FINDINGS
from jtdesk.files.formats.notices import Notices
from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.unsupported import advice_by_content, advice_by_name
from jtdesk.model.errors import FileError, JtdeskError, LimitError
from jtdesk.model.findings import Case
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.text.phrases import quoted


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    """In lower case, with the dot. The first is the usual one."""
    module: str
    """The name of its reader under `readers`, and of its writer under `writers`."""
    opening: str
    """A regular expression for how its files start, after any comments."""
    can_write: bool = True
    holds_case: Callable[[Case], bool] = lambda _: False


_TAG = r"<(?:[\w.-]+:)?"

FORMATS = (
    Format("GeNIe XDSL", (".xdsl",), "xdsl", rf"{_TAG}smile\b", holds_case=lambda _: True),
    Format(
        "HUGIN NET",
        (".net", ".oobn"),
        "net",
        r"(?:net(?=\s*+[{%]|\s*+\Z)|class|node|discrete|continuous|decision|utility|potential)\b",
    ),
    Format(
        "Netica DNE",
        (".dne", ".dnet"),
        "dne",
        r"(?:bnet|define)\b",
        holds_case=lambda case: case.name == SAVED_FINDINGS,
    ),
    Format("XMLBIF", (".xmlbif", ".xml", ".xbif", ".bifxml"), "xmlbif", rf"{_TAG}BIF\b"),
    Format(
        "Microsoft DSC",
        (".dsc",),
        "dsc",
        r"(?:belief|diagnostic|causal)\s++network\b"
        r'|network\s*+(?:"[^"]*+"|\w*+)\s*+(?:\{[^}]*+\}\s*+)?(?:node|properties)\b',
    ),
    Format("BIF", (".bif",), "bif", r"(?:network|variable|probability)\b"),
    Format("OpenMarkov PGMX", (".pgmx",), "pgmx", rf"{_TAG}ProbModelXML\b", can_write=False),
    Format("UAI", (".uai",), "uai", r"(?:BAYES|MARKOV)\b"),
)

_COMMENTS = r"(?s:\s++|(?://|[%#])[^\n]*+|/\*.*?\*/|<!--.*?(?:-->|\Z)|<[?!][^<>]*+>?|\]\s*+>)*+"


def read_foreign(
    path: Path, *, encoding: str | None = None, progress: Progress = UNWATCHED
) -> tuple[Network, list[str]]:
    """A valid network, and notices for the user. The content decides the format."""
    from jtdesk.files.formats.reading.network_builder import NetworkBuilder
    from jtdesk.files.formats.reading.source import SourceText

    source = None
    try:
        source = SourceText(path, encoding, progress)
        module = _recognise(source.text, advice_by_name(path)).module
        reader = importlib.import_module(f"jtdesk.files.formats.readers.{module}")
        builder = NetworkBuilder(source)
        reader.read(builder)
        network = builder.finish()
    except ReadError as error:
        place = f" needs {error.file}" if error.file else ""
        place += f", line {error.line}" if error.line else ""
        # In Shift JIS, Big5 and GBK, half of a letter can look like a backslash or a brace.
        hint = f" {source.encoding_notice}." if source and source.encoding_notice else ""
        raise error.kind(f"{path.name}{place}: {error}{hint}") from None
    except MemoryError:
        raise LimitError(f"{path.name}: There is not enough memory to open it.") from None
    return network, builder.notices.sentences()


def _recognise(text: str, otherwise: str = "") -> Format:
    comments = re.match(_COMMENTS, text)
    start = comments.end() if comments else 0
    if advice := advice_by_content(text, start):
        raise ReadError(0, advice)
    for each in FORMATS:
        if re.compile(each.opening, re.IGNORECASE).match(text, start):
            return each
    if otherwise:
        raise ReadError(0, otherwise)
    if start == len(text):
        raise ReadError(text.count("\n") + 1, "The file ends before any model starts.")
    names = ", ".join(each.name for each in FORMATS)
    raise ReadError(
        text.count("\n", 0, start) + 1,
        f"{quoted(text[start : start + 30].splitlines()[0])} is not how a model starts "
        f"in any format that jtdesk reads ({names}).",
    )


def starts_as_model(text: str) -> bool:
    try:
        return bool(_recognise(text))
    except ReadError:
        return False


def _format_for(path: Path) -> Format | None:
    suffix = (Path(path.stem) if path.suffix.lower() == ".gz" else path).suffix.lower()
    return next((each for each in FORMATS if suffix in each.suffixes), None)


def exported_cases(network: Network, path: Path) -> list[Case]:
    """Those that an export to `path` would hold."""
    chosen = _format_for(path)
    return [case for case in network.cases if chosen and chosen.holds_case(case)]


def render_foreign(network: Network, path: Path) -> tuple[bytes, list[str]]:
    """The content for `path`, in the format of its suffix, and notices of what was changed."""
    from jtdesk.files.formats.writing.export import Export

    is_packed, chosen = path.suffix.lower() == ".gz", _format_for(path)
    if chosen is None or not chosen.can_write:
        known = ", ".join(each.suffixes[0] for each in FORMATS if each.can_write)
        cause = f"reads {chosen.name} but does not write it" if chosen else "knows no such suffix"
        raise FileError(f"{path.name}: jtdesk {cause}. It exports {known}.")
    writer = importlib.import_module(f"jtdesk.files.formats.writers.{chosen.module}")
    notices = Notices()
    try:
        text = "\n".join([*writer.write(Export(network, writer.DIALECT, notices)), ""])
    except JtdeskError as error:
        kind = LimitError if isinstance(error, LimitError) else FileError
        raise kind(f"{path.name}: {error}") from None
    data = text.encode()
    return gzip.compress(data, 6, mtime=0) if is_packed else data, notices.sentences()
