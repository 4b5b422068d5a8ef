"""Formats that jtdesk knows by sight but does not read, and what to do with such a file."""

import re
from pathlib import Path

_AGENARISK = (
    "This is an AgenaRisk (agena.ai) model, which jtdesk does not read. Build it anew here: "
    "its tables can be pasted from a spreadsheet."
)
_ADVICE = {
    r"(?:idiagram|id-with-svnodes)\b|(?:bnet|network|dan)\b[^{}]*+\{"
    r"(?=.{0,4000}?\b(?:kindofgraph\s*+=|default node states\s*+=|kind-of-node\s*+=))": (
        "This is an Elvira file, which jtdesk does not read. "
        "Open it in OpenMarkov, save it as .pgmx, and open that."
    ),
    r"net\s++\w++\s*+\{": (
        "This is GeNIe's old DSL format, which jtdesk does not read. "
        "Open it in GeNIe, save it as .xdsl, and open that."
    ),
    r'\{\s*+"model"\s*+:(?=.*?"networks"\s*+:)|<model>(?=.*?<networks>)': _AGENARISK,
}
_BY_SUFFIX = {
    ".neta": "This is Netica's binary format. In Netica, save it as text (.dne), and open that.",
    ".hkb": "This is HUGIN's binary format. In HUGIN, save it as text (.net), and open that.",
    ".cmp": _AGENARISK,
    ".cmpx": _AGENARISK,
}


def advice_by_content(text: str, start: int) -> str:
    """`start` is where the text's leading comments end."""
    fitting = (each for each in _ADVICE if re.compile(each, re.DOTALL).match(text, start))
    return _ADVICE.get(next(fitting, ""), "")


def advice_by_name(path: Path) -> str:
    """For a file whose content is in no known format."""
    return _BY_SUFFIX.get(path.suffix.lower(), "")
