"""Netica's strings and lists, where they differ from those of other formats."""

import re

from jtdesk.formats.reading.scanner import ESCAPE, LOOSE_STRING, items, unescaped
from jtdesk.formats.reading.sections import Section

_BYTE = re.compile(rf"\\([0-9A-F]{{2}})|{ESCAPE.pattern}")
_TOKEN = re.compile(rf'{LOOSE_STRING}|[^\s,()"]++|,', re.DOTALL)


def text_of(section: Section, name: str) -> str:
    return "".join(entries_of(section, name))


def entries_of(section: Section, name: str) -> list[str]:
    """A list, in which a place that is left empty, as in `(, "b")`, is an empty string."""
    entries, previous = [], ","
    for token in _TOKEN.findall(section.raw(name)):
        if token != ",":
            entries.append(_decoded(token))
        elif previous == ",":
            entries.append("")
        previous = token
    return [*entries, ""] if entries and previous == "," else entries


def _decoded(token: str) -> str:
    """Netica writes a byte as a backslash and two hex digits, and Unicode as marked UTF-16."""
    if not token.startswith('"') or "\\" not in token:
        return "".join(items(token))
    is_unicode = token.startswith(('"\\FF\\FE', '"\\FE\\FF'))

    def spelt(found: re.Match[str]) -> str:
        if found[1] is None:
            return unescaped(found[2])
        return bytes.fromhex(found[1]).decode("latin-1" if is_unicode else "cp1252", "replace")

    text = _BYTE.sub(spelt, token[1:-1])
    return text.encode("latin-1", "replace").decode("utf-16", "replace") if is_unicode else text
