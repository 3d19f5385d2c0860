"""A word and its numbers on each line: word2vec's and fastText's text, and GloVe's, which has no header."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from dsmcore.errors import InputError
from dsmcore.stages import Space
from dsmcore.toolkit import Array, parallel, progress, read_lines, warn
from dsmcore_builtin.shared.formats.rows import (
    RowParser,
    check_count,
    check_size,
    is_number,
    labelled,
    stated_size,
)

Line = tuple[int, str]
BLANK = " "
# Not `\s`: other kinds of space are keys in published files.
_FIELD = re.compile(r"[^ \t\n]+")
_KEYLESS = re.compile(r"[ \t]+[-+]?\d*\.\d")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_NUMBERS_AT_ONCE = 1 << 18


def filled_lines(path: Path, encoding: str | None) -> Iterator[Line]:
    return (line for line in read_lines(path, encoding, exact=True) if line[1].strip(" \t\n,;"))


def layout_of(line: str) -> tuple[str, int]:
    """The separator that gives a line the most numbers after its key, and how many."""

    def width(separator: str) -> int:
        keyless = separator == BLANK and _KEYLESS.match(line)
        return len(list(takewhile(is_number, reversed(fields_of(line, separator)[0 if keyless else 1 :]))))

    return max(((separator, width(separator)) for separator in (BLANK, ";", ",")), key=lambda pair: pair[1])


def fields_of(line: str, separator: str) -> list[str]:
    if separator == BLANK:
        return _FIELD.findall(line)
    key, *rest = line.rstrip(f" \t\n{separator}").split(separator)
    return [key, *map(_unquoted_number, rest)] if '"' in line else [key, *rest]


def _unquoted_number(field: str) -> str:
    quoted = _QUOTED.fullmatch(field)
    return quoted[1] if quoted and is_number(quoted[1]) else field


def read_vector_lines(path: Path, encoding: str | None, has_header: bool, limit: int | None) -> Space:
    lines = filled_lines(path, encoding)
    header, words, stated_width = _header(path, lines) if has_header else (None, 0, 0)
    first = next(lines, None)
    if first is None:
        raise InputError(path, None, "there are no vectors in this file.")
    separator, width = layout_of(first[1])
    if not has_header:
        _check_first(path, first, separator, width)
    parser = _LineParser(path, stated_width or width, separator)
    keys, blocks = list[str](), []
    for some, block in parallel(parser.block, parser.batches(islice(chain([first], lines), limit))):
        keys += some
        blocks.append(block)
        if words:
            progress(len(keys), limit or words)
    parser.finish()
    if has_header and len(keys) != limit:
        check_count(path, words, len(keys), header)
    named = list(filter(None, keys))
    if not has_header and all(map(is_number, named)) and not all(map(str.isdecimal, keys)):
        advice = (
            "Put a word before each. If the first numbers are the keys, add a first line "
            "with the numbers of rows and dimensions, and read the file as word2vec."
        )
        raise InputError(path, first[0], f"the lines hold numbers, but no words. {advice}")
    vectors = np.concatenate(blocks)
    if parser.keyless:
        place = f"{path}, line {min(parser.keyless)}"
        warn(f"{place}: this vector has no word, and is left out ({len(parser.keyless):,} such in all).")
        vectors = vectors[np.fromiter(map(bool, keys), bool)]
    return labelled(path, named, vectors)


def _header(path: Path, lines: Iterator[Line]) -> tuple[int, int, int]:
    number, line = next(lines, (1, ""))
    if not (size := stated_size(line)):
        raise InputError(path, number, "expected the numbers of words and dimensions. Is the format glove?")
    check_size(path, number, *size)
    return number, *size


def _check_first(path: Path, first: Line, separator: str, width: int) -> None:
    if not width:
        raise InputError(path, first[0], "expected a word and then its numbers.")
    check_size(path, first[0], 1, width)


class _LineParser(RowParser):
    """The compiled loop reads plain lines. The few others, and all faults, go field by field."""

    def __init__(self, path: Path, width: int, separator: str) -> None:
        super().__init__(path, width)
        self.separator = separator
        self.keyless: list[int] = []

    def batches(self, lines: Iterable[Line]) -> Iterator[list[Line]]:
        rest = iter(lines)
        while batch := list(islice(rest, max(1, _NUMBERS_AT_ONCE // self.width))):
            yield batch

    def block(self, lines: list[Line]) -> tuple[list[str], Array]:
        vectors, plain = np.empty((len(lines), self.width), np.float32), np.zeros(len(lines), bool)
        keys = self._read_plain(lines, vectors, plain) if self.separator == BLANK else [""] * len(lines)
        for row in np.flatnonzero(~plain):
            number, line = lines[row]
            keys[row], fields = self._split(line)
            vectors[row] = self.vector(number, keys[row], fields)
            if not keys[row]:
                self.keyless.append(number)
        return keys, vectors

    def _read_plain(self, lines: list[Line], vectors: Array, plain: Array) -> list[str]:
        from dsmcore_builtin.shared.formats.kernels import parse_rows

        keys = [next(_FIELD.finditer(line)) for _, line in lines]
        text = "".join(key.string[key.end() :] for key in keys) + "\n"
        parse_rows(np.frombuffer(text.encode(errors="replace"), np.uint8), vectors, plain)
        return [key[0] for key in keys]

    def _split(self, line: str) -> tuple[str, list[str]]:
        """A line's key and numbers. A key may hold the separator, unless that could be a number too many."""
        fields = fields_of(line, self.separator)
        if (
            self.separator == BLANK
            and line[0] in " \t"
            and len(fields) == self.width
            and is_number(fields[0])
        ):
            return "", fields
        key_ends = max(1, len(fields) - self.width)
        if self.separator == BLANK and "\t" in line and len(_FIELD.findall(line.split("\t")[0])) == key_ends:
            return line.split("\t")[0].strip(BLANK), fields[key_ends:]
        if any(map(is_number, fields[1:key_ends])):
            return fields[0], fields[1:]
        if self.separator == BLANK:
            spans = list(islice(_FIELD.finditer(line), key_ends))
            return line[spans[0].start() : spans[-1].end()], fields[key_ends:]
        key = self.separator.join(fields[:key_ends])
        quoted = _QUOTED.fullmatch(key)
        return quoted[1].replace('""', '"') if quoted else key, fields[key_ends:]
