"""Bytes to text, for every file that we read."""

import codecs
import json
from typing import NamedTuple

from urlhygiene.errors import UserError


class Decoded(NamedTuple):
    text: str
    """Without any byte order mark, and with its own line endings."""
    encoding: str


def decode(data: bytes) -> Decoded:
    """Read UTF-8, UTF-16, the encoding that an HTML page declares, or Windows-1252."""
    from bs4.dammit import EncodingDetector, UnicodeDammit  # slow to import

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return Decoded("", "utf-8")  # the library would log an empty text as a failure
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # Latin-1 takes any bytes, so the result never depends on which guessers are installed.
    choices = [json.detect_encoding(data), declared or "cp1252", "cp1252", "latin-1"]
    read = UnicodeDammit(data, user_encodings=choices)
    return Decoded(read.unicode_markup or "", read.original_encoding or "utf-8")


def lines_of(data: bytes) -> str:
    """The text, with `\\n` for every kind of line ending."""
    return _with_newlines(decode(data).text)


def unicode_lines_of(data: bytes, name: object) -> str:
    """Like `lines_of`, for a file in which a wrong guess at a letter would change a URL."""
    try:
        return _with_newlines(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}:{line}: is not UTF-8. Save the file as UTF-8.") from None


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
