"""Checks of the stages that read a user's file, on the example that their plugin gives."""

import codecs
import glob
import math
import random
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np

from dsmcore._base.arrays import Array, values
from dsmcore.conformance.checks import Checks, UncheckedError, expect, snapshot
from dsmcore.conformance.corpora import expect_well_formed
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.io.sources import Source
from dsmcore.model import lexicon_of
from dsmcore.pipeline.build import build
from dsmcore.stages.reader import AnnotatedReader, CountsReader, Reader, TextReader, VectorReader
from dsmcore.stages.task import Task

S = TypeVar("S", Reader, Task[Any])


class _FileChecks(Checks[S]):
    @abstractmethod
    def read(self, path: Path) -> Any: ...

    def sample(self) -> Path:
        if self.file is None:
            raise UncheckedError("It needs a file to read. Give an example in dsm_examples.")
        return self.file

    def check_reads_a_file_saved_on_windows(self) -> None:
        path = self.sample()
        with TemporaryDirectory() as folder:
            for file in _companions(path):
                (Path(folder) / file.name).write_bytes(_as_on_windows(file.read_bytes()))
            same = snapshot(self.read(Path(folder) / path.name)) == snapshot(self.read(path))
        expect(same, "a byte-order mark and other line ends change what it reads.")


class ReaderChecks(_FileChecks[Reader]):
    def read(self, path: Path) -> Any:
        reader, source = self.stage, Source.of(path)
        if isinstance(reader, TextReader):
            return list(reader.documents(source))
        if isinstance(reader, AnnotatedReader):
            return reader.corpus(source)
        if isinstance(reader, CountsReader):
            return reader.counts([*map(Source.of, _companions(path))])
        assert isinstance(reader, VectorReader), "a reader subclasses one of the four kinds of reader."
        return reader.space([source])

    def output(self, sample: Path) -> Any:
        return self.read(sample)

    def check_well_formed(self) -> None:
        result = self.read(self.sample())
        if isinstance(result, Corpus):
            expect_well_formed(result)
        elif isinstance(result, Space):
            expect(result.cells.shape == result.shape, "not every row and column has one label.")
            expect(np.isfinite(values(result.cells)).all(), "it gives NaN or infinity.")
        else:
            expect(result, "it finds no document.")


class TaskChecks(_FileChecks[Task[Any]]):
    def read(self, path: Path) -> Sequence[Any]:
        return self.stage.read(path)

    def output(self, sample: Path) -> Array:
        with TemporaryDirectory(ignore_cleanup_errors=True) as store:
            model = build(
                {"context": [{"window": 2}, {"window": 2, "structured": True}]}, self._texts, store=store
            )
            return self._task.run(self.read(sample), lexicon_of(model)).observations

    @cached_property
    def _task(self) -> Task[Any]:
        return self.stage.for_file(self.sample(), self.read(self.sample()))

    @cached_property
    def _texts(self) -> list[list[str]]:
        """The example's words in several orders."""
        words = sorted({word for item in self.read(self.sample()) for word in self.stage.words(item)})
        return [random.Random(seed).sample(words, len(words)) for seed in range(8)]

    def check_finite(self) -> None:
        expect(math.isfinite(self._task.score(self.output(self.sample()))), "its score is NaN or infinite.")


def _companions(path: Path) -> list[Path]:
    """The file, and those that extend its stem: `counts.rows.txt` goes with `counts.mtx`."""
    return sorted({path, *path.parent.glob(f"{glob.escape(path.stem)}.*.*")})


def _as_on_windows(content: bytes) -> bytes:
    """Text with a byte-order mark and CRLF. What is not UTF-8 text stays as it is."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        return content
    lines = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return content if "\0" in text else codecs.BOM_UTF8 + lines.encode()
