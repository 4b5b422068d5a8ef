"""The files that are read along with a model: UAI's findings, and HUGIN's classes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.reading.scanner import LOOSE_STRING, NET_COMMENT
from jtdesk.files.formats.reading.source import read_text

_NET_SUFFIXES = ".oobn", ".net"
_CLASS_USED = re.compile(r"\binstance\s++[^\s:]++\s*+:\s*+(\w++)", re.IGNORECASE)


def evidence_file(model: Path) -> Path | None:
    plain = model.with_suffix("") if model.suffix.lower() == ".gz" else model
    beside = (Path(f"{model}.evid"), Path(f"{plain}.evid"), plain.parent / f"{plain.stem}.evid")
    try:
        return next((each for each in beside if each.is_file()), None)
    except OSError:
        return None


def class_file(model: Path, name: str) -> Path | None:
    """The file of this class, if it truly lies in the model's folder."""
    if _is_net(model) and re.fullmatch(r"\w+", name):
        for path in (model.with_name(name + suffix) for suffix in _NET_SUFFIXES):
            with suppress(OSError):
                if path.is_file() and path.resolve().parent == model.parent.resolve():
                    return path
    return None


def _is_net(model: Path) -> bool:
    return model.name.lower().removesuffix(".gz").endswith(_NET_SUFFIXES)


def _with_class_files(model: Path) -> list[Path]:
    files = [model]
    for file in files if _is_net(model) else ():
        with suppress(ReadError):
            text = re.sub(f"(?s){LOOSE_STRING}|{NET_COMMENT}", " ", read_text(file).text)
            found = {class_file(model, name) for name in set(_CLASS_USED.findall(text))}
            files += sorted(each for each in found if each and each not in files)
    return files


def with_side_files(inputs: Iterable[Path | None]) -> list[Path]:
    """The inputs, and whatever may have been read along with them."""
    found = ((*_with_class_files(each), evidence_file(each)) for each in inputs if each)
    return [file for files in found for file in files if file]
