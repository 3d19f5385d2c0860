"""Text in a column of a table or a workbook."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve, frozen

from dsmcore.errors import InputError, NoTextError
from dsmcore.stages import Document, RecordReader, Source, library_versions, param
from dsmcore.toolkit import Sheet, read_table, read_tables, warn

_LONGEST_HEADING = 2


@frozen
class _Tables(RecordReader):
    header: bool = param(True, "Whether the first row names the columns.")

    def _names(self) -> list[str]:
        return list(map(str, self.text or ["text"]))

    def _documents(self, sheet: Sheet, name: str) -> Iterator[Document]:
        """A column with no name goes by its number, and columns of one name are told apart by theirs."""
        keys = [key or str(place) for place, key in enumerate(sheet.header or [""] * sheet.width, 1)]
        named_text = [] if (found := None if self.text else sheet.find("text")) is None else [found]
        texts = list(map(sheet.column, self.text)) or named_text
        speaker = sheet.column(self.speaker) if self.speaker else None
        own_id = sheet.column(self.id) if self.id else None if self.speaker else sheet.find("id")
        times = Counter(keys)
        keys = [key if times[key] == 1 else f"{key} {place}" for place, key in enumerate(keys, 1)]
        named = evolve(
            self,
            text=tuple(keys[place] for place in texts),
            id=None if own_id is None else keys[own_id],
            speaker=None if speaker is None else keys[speaker],
        )
        used = [
            place
            for place in range(sheet.width)
            if not sheet.header or sheet.header[place] or place in (*texts, speaker, own_id)
        ]
        records = ((line, {keys[place]: cells[place] for place in used}) for line, cells in sheet)
        for number, document in enumerate(named.documents_of(records, name, sheet.place)):
            if sheet.header and not (number or texts or self.speaker):
                _check_heading(sheet, [sheet.header[p] for p in used if keys[p] not in document.metadata])
            yield document


def _check_heading(sheet: Sheet, headings: Sequence[str]) -> None:
    """In a table with no header, the first text would be lost."""
    for heading in headings:
        if len(heading.split()) > _LONGEST_HEADING:
            problem = f"{heading[:60]!r} may be a heading or the first text."
            advice = (
                f"Set `corpus.header` to false, or else `corpus.text` to {sheet.header.index(heading) + 1}."
            )
            raise InputError(sheet.place, sheet.start - 1, f"{problem} {advice}")


@frozen
class Csv(_Tables):
    """A table with a document in each row. The other columns are its metadata.

    Columns are given by name or by number from 1. Tabs, commas and semicolons all serve as separators.
    """

    name = "csv"
    suffixes = (".csv", ".tsv")

    separator: str | None = param(None, "The character between cells. By default it is judged.")

    def documents(self, source: Source) -> Iterator[Document]:
        sheet = read_table(
            source.path,
            self.encoding,
            columns=1,
            header=self.header,
            names=self._names(),
            separator=self.separator,
        )
        return self._documents(sheet, source.name)


@frozen
class Tsv(Csv):
    """Another name for `csv`, which reads tabs too."""

    name = "tsv"


@frozen
class Xlsx(_Tables):
    """A workbook (xlsx, xls or ods) with a document in each row. The other columns are its metadata.

    Every sheet with text is read. If there are several, a document's `sheet` is metadata too.
    """

    name = "xlsx"
    suffixes = (".xlsx", ".xlsm", ".xls", ".ods")

    sheet: str | None = param(None, "The name of the one sheet to read.")

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **library_versions("python-calamine")}

    def documents(self, source: Source) -> Iterator[Document]:
        sheets = read_tables(source.path, self.encoding, self.header, self._names(), self.sheet)
        if len(sheets) == 1:
            yield from self._documents(next(iter(sheets.values())), source.name)
            return
        passed: list[InputError] = []
        widest = max((sheet.width for sheet in sheets.values()), default=0)
        for title, sheet in sheets.items():
            try:
                for document in self._documents(self._with_text(sheet, widest), f"{source.name}:{title}"):
                    yield evolve(document, metadata={"sheet": title, **document.metadata})
            except NoTextError as error:
                passed.append(error)
        if len(passed) == len(sheets):
            raise passed[0] if passed else NoTextError(source.path, None, "the workbook is empty.")
        for fault in passed:
            warn(f"{fault.path} has no text, and is not read.")

    def _with_text(self, sheet: Sheet, widest: int) -> Sheet:
        """A sheet of notes or totals lacks the column of text, or has a single column beside real tables."""
        try:
            for wanted in self.text or ["text"] * (sheet.width == 1 < widest):
                sheet.column(wanted)
        except InputError as error:
            raise NoTextError(error.path, error.line, error.problem) from None
        return sheet
