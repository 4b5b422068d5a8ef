"""Case files that are text: CSV, TSV, and those of Netica, HUGIN and GeNIe."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import EncodingDetector, UnicodeDammit

from jtdesk.formats.cases.cells import Rows, Sheet
from jtdesk.model.errors import FileError, LimitError

SEPARATORS = "\t;,| "
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_BLOCK_BYTES = 1 << 18
_LONGEST_LINE = 20_000_000
_NETICA_MARK = "~->[CASE"
_NETICA_COMMENT = re.compile(r'("[^"]*")|//.*|/\*.*?\*/')
_LAST_LINE = "\0end"
"""Follows the file's own lines. It does not come back as a row if a quotation swallows it."""


def text_sheets(path: Path, encoding: str | None) -> list[Sheet]:
    """The file split at each separator in turn."""
    start = opening(path, encoding)
    if start.count("\0") > 1:
        raise FileError(f"“{path}” is neither text nor a spreadsheet. Save the cases as CSV.")
    is_netica = _NETICA_MARK in start[:300] or path.suffix.lower() == ".cas"
    return [
        Sheet(partial(_rows, path, encoding, each, is_netica), "", each, "." * is_netica)
        for each in SEPARATORS
    ]


def opening(path: Path, encoding: str | None) -> str:
    return "".join(itertools.islice(_lines(path, encoding, lambda _: None), 60))


def _rows(
    path: Path,
    encoding: str | None,
    separator: str,
    is_netica: bool,
    tell: Callable[[float], None],
) -> Rows:
    lines = _lines(path, encoding, tell)
    if is_netica:
        lines = (_NETICA_COMMENT.sub(r"\1", line) if "/" in line else line for line in lines)
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
    reader = csv.reader(
        itertools.chain(lines, [_LAST_LINE]), delimiter=separator, skipinitialspace=True
    )
    number = 1
    try:
        for row in reader:
            if row and row[-1].endswith(_LAST_LINE):
                if row == [_LAST_LINE]:
                    return
                break
            yield row
            number += 1
    except csv.Error:
        pass
    raise FileError(
        f"“{path}”, row {number}: A quotation mark opens here and is never closed, "
        f"or a cell has more than {csv.field_size_limit():,} characters."
    )


def _lines(path: Path, encoding: str | None, tell: Callable[[float], None]) -> Iterator[str]:
    try:
        size = path.stat().st_size or 1
        with path.open("rb") as file:
            for text in _texts(file, encoding):
                tell(min(file.tell() / size, 1))
                yield from io.StringIO(text.lstrip("\ufeff").removesuffix("\x1a"), newline="")
    except OSError as error:
        raise FileError(f"“{path}” cannot be read: {error.strerror or error}.") from None
    except LookupError:
        raise FileError(f"There is no text encoding called “{encoding}”.") from None
    except UnicodeError:
        raise FileError(f"“{path}” is not text in the encoding {encoding or 'it names'}.") from None


def _texts(file: BinaryIO, encoding: str | None) -> Iterator[str]:
    """The text in blocks of whole lines."""
    encoding = encoding or EncodingDetector.strip_byte_order_mark(file.read(4))[1]
    file.seek(0)
    if encoding:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            while block := text.read(_BLOCK_BYTES):
                yield block + text.readline(_LONGEST_LINE)
        return
    rest = b""
    while data := rest + (more := file.read(_BLOCK_BYTES)):
        cut = (data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1) if more else len(data)
        data, rest = data[:cut], data[cut:]
        if len(rest) > _LONGEST_LINE:
            raise LimitError(f"“{file.name}” has a line of more than {_LONGEST_LINE:,} bytes.")
        if data:
            yield UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
