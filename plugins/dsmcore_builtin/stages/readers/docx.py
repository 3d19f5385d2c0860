"""Word files."""

from collections.abc import Mapping

from attrs import frozen

from dsmcore.errors import InputError, require
from dsmcore.stages import Source
from dsmcore_builtin.shared.documents.files import package
from dsmcore_builtin.shared.documents.paragraphs import BLOCK, paragraphs
from dsmcore_builtin.shared.documents.xml import namespace_of, parse_xml, stylesheet
from dsmcore_builtin.stages.readers.prose import ProseReader


@frozen
class Docx(ProseReader):
    """A Word file with its tables, text boxes and notes, as it reads once tracked changes are accepted.

    Headers, footers, comments and the table of contents are left out. So are the file's properties, whose
    author is often the name of a user's account.
    """

    name = "docx"
    suffixes = (".docx",)
    libraries = "python-docx", "lxml"

    def read(self, source: Source) -> tuple[str, Mapping[str, str]]:
        docx = require("docx", "documents")
        with package(source.path, "a Word file (.docx, not Strict)") as archive:
            document = docx.Document(archive.fp)
            related = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values()}
            notes = [related[kind].target_part for kind in ("footnotes", "endnotes") if kind in related]
            parts = [document.element, *(parse_xml(p.blob, f"{source.path}{p.partname}") for p in notes)]
        if "aFChunk" in related:
            problem = "some of its text is embedded in another format. Open it in Word and save it again."
            raise InputError(source.path, None, problem)
        marked = (str(stylesheet("docx", namespace_of(part))(part)) for part in parts)
        return paragraphs(BLOCK.join(marked)), {}
