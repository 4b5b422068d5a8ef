"""A foreign file's text, with the notices and the progress of reading it."""

from pathlib import Path

from jtdesk.files.decoding import Decoded, decode
from jtdesk.files.decompression import DAMAGE, read_within_limit, unpacked
from jtdesk.files.formats.notices import Notices
from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.unsupported import advice_by_name
from jtdesk.model import limits
from jtdesk.model.errors import LimitError
from jtdesk.model.progress import Progress

_ANY_BINARY_ADVICE = (
    "This file is not text. If it is Netica's .neta or HUGIN's .hkb, have that program save it "
    "as text (.dne or .net). If it is an archive, unpack it."
)


class SourceText:
    def __init__(self, path: Path, encoding: str | None, progress: Progress) -> None:
        self.path = path
        self.notices = Notices()
        self.encoding_notice = ""
        """Empty unless the encoding was only assumed."""
        self.text = self._checked(read_text(path, encoding))
        # Escaped bytes are in a code page, even where the file has been saved as Unicode since.
        self._code_page = None if (encoding or "").lower().startswith("utf") else encoding
        self._encoding = encoding
        self.progress = progress
        self._next_report = 0.0

    def beside(self, path: Path) -> "SourceText":
        """Another file that this one needs."""
        other = SourceText(path, self._encoding, self.progress.silent)
        self._checked(Decoded(other.text, other.encoding_notice))
        return other

    def decode_escaped(self, data: bytes, line: int) -> str:
        """The text of bytes that the file gives as escapes."""
        try:
            return self._checked(decode(data, self._code_page))
        except UnicodeError:
            raise ReadError(line, f"The text is not in the encoding {self._code_page}.") from None

    def _checked(self, decoded: Decoded) -> str:
        if decoded.notice and not self.encoding_notice:
            self.encoding_notice = decoded.notice
            self.notices.add(self.encoding_notice)
        return decoded.text

    def advance(self, share: float) -> None:
        """Report progress, in steps that the eye can see and never backward."""
        if share >= self._next_report:
            self._next_report = share + 0.01 if share < 0.99 else 1.0
            self.progress.advance(share)
        else:
            self.progress.check()


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    """The file's text, unpacked, with every line ending in a line feed."""
    data = _read_bytes(path)
    try:
        text, notice = decode(data, encoding)
    except LookupError:
        raise ReadError(0, f"There is no text encoding called “{encoding}”.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ReadError(line, f"The text is not in the encoding {encoding}.") from None
    advice = advice_by_name(path)
    if "\0" in text[:4096] or (advice and not "".join(text[:256].split()).isprintable()):
        raise ReadError(0, advice or _ANY_BINARY_ADVICE)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, notice)


def _read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            path.stat()
            raise ReadError(0, "This is not a file.")
        with path.open("rb") as file:
            data = read_within_limit(unpacked(file))
    except DAMAGE:
        raise ReadError(0, "The gzip archive is damaged or cut short.") from None
    except OSError as error:
        raise ReadError(0, f"It cannot be read: {error.strerror or error}.") from None
    if data is None:
        cause = f"It holds more than {limits.FILE_BYTES // 10**6} MB, which is the limit."
        raise ReadError(0, cause, LimitError)
    return data
