"""Which encoding some bytes are in."""

import re

LOOKAHEAD = 1 << 11
"""How many bytes `is_utf8` needs after the first that is not ASCII."""

_LEAD_IN = 1 << 10
_REST_OF_LINE = re.compile(rb"[\0\x80-\xff][^\r\n]{0,1000}[\x80-\xbf]{0,3}")
# With rarer ones to choose from, a short Western text is often taken for one of those.
# ISO 8859-15 is left out since it wins in English of any length that has a ½, which it reads as œ.
_USUAL = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp874", *(f"cp{page}" for page in range(1250, 1258))),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "mac-roman", "koi8-r", "koi8-u"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)


def is_plain_ascii(content: bytes) -> bool:
    """Whether the bytes are ASCII without a zero byte, which UTF-16 would have."""
    return content.isascii() and b"\0" not in content


def is_utf8(content: bytes) -> bool:
    """Whether the first line beyond ASCII is UTF-8. A stray byte further on is damage, to be reported."""
    if is_plain_ascii(content) or not (line := _REST_OF_LINE.search(content)):
        return True
    return b"\0" not in line[0] and line[0].decode(errors="ignore").encode() == line[0]


def detected(content: bytes) -> str | None:
    """The encoding of these bytes, or None if they are not text."""
    if is_utf8(content):
        return "utf-8"
    import chardet

    # chardet weighs only the first 16 kB, so a long opening in ASCII would hide all the evidence.
    first = _REST_OF_LINE.search(content)
    start = max(first.start() // _LEAD_IN - 1, 0) * _LEAD_IN if first else 0
    return chardet.detect(
        content[start:],
        max_bytes=len(content),
        include_encodings=_USUAL,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
        empty_input_encoding=None,
    )["encoding"]
