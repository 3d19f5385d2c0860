"""Finished vectors, in the formats of other tools. Keys are kept exactly, and numbers become float32."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Source, Space, VectorReader, param


@frozen
class _OneFile(VectorReader):
    limit: int | None = param(None, "Read only this many words, from the top.", at_least=1)

    def space(self, sources: Sequence[Source]) -> Space:
        if len(sources) != 1:
            names = ", ".join(source.name for source in sources[:3])
            raise DsmError(f"Vectors come from one file, but there are {len(sources):,} ({names}). Name one.")
        return self.read(sources[0].path)

    @abstractmethod
    def read(self, path: Path) -> Space: ...


@frozen
class Vectors(_OneFile):
    """Any of the vector formats, told from the file's first lines."""

    name = "vectors"
    version = 2

    def read(self, path: Path) -> Space:
        from dsmcore_builtin.shared.formats.detection import format_of

        readers = {reader.name: reader for reader in (Word2vec, Word2vecBinary, Glove, Matrix, Npz)}
        return readers[format_of(path, self.encoding)](encoding=self.encoding, limit=self.limit).read(path)


@frozen
class Word2vec(_OneFile):
    """word2vec's text and fastText's `.vec`: the numbers of words and dimensions, then a word a line."""

    name = "word2vec"
    version = 2

    def read(self, path: Path) -> Space:
        from dsmcore_builtin.shared.formats.lines import read_vector_lines

        return read_vector_lines(path, self.encoding, True, self.limit)


@frozen
class Glove(_OneFile):
    """GloVe's text: a word and its numbers on each line, with no header."""

    name = "glove"
    version = 2

    def read(self, path: Path) -> Space:
        from dsmcore_builtin.shared.formats.lines import read_vector_lines

        return read_vector_lines(path, self.encoding, False, self.limit)


@frozen
class Word2vecBinary(_OneFile):
    """word2vec's binary format, as the original tool and gensim write it."""

    name = "word2vec-binary"

    def read(self, path: Path) -> Space:
        from dsmcore_builtin.shared.formats.binary import read_binary

        return read_binary(path, self.encoding, self.limit)


@frozen
class Matrix(_OneFile):
    """A CSV or TSV table: a word and its numbers in each row, perhaps below a row of column names."""

    name = "matrix"
    version = 2

    header: bool | None = param(None, "Whether the first row names the columns. By default, its cells tell.")

    def read(self, path: Path) -> Space:
        from dsmcore_builtin.shared.formats.matrices import read_matrix

        return read_matrix(path, self.encoding, self.header, self.limit)


@frozen
class Npz(_OneFile):
    """numpy's `.npz`, with `terms` and either `vectors` or a sparse matrix. float64 numbers stay so."""

    name = "npz"

    def read(self, path: Path) -> Space:
        import numpy as np

        from dsmcore_builtin.shared.formats.archives import read_npz

        space = read_npz(path)
        return space.take(np.arange(min(self.limit, len(space.rows)))) if self.limit else space
