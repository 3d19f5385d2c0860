"""The tokenizers that need no pattern and no language model."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from dsmcore.stages import Corpus, Document, Tokenizer, param
from dsmcore.toolkit import regex_classes
from dsmcore_builtin.stages.tokenizers.scanning import scan
from dsmcore_builtin.stages.tokenizers.sentences import Punctuated


@frozen
class Words(Punctuated):
    r"""Words in any script written with spaces: `\w+(?:['’-]\w+)*`, where `\w` includes combining marks.

    A sentence ends at a stop before a space, unless that follows an initial or a common English title.
    """

    name = "words"

    def environment(self) -> Mapping[str, str]:
        return regex_classes(r"\w", r"\s")

    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        return self.in_sentences(scan(documents, r"\w", joiners="'’-"))


@frozen
class Whitespace(Tokenizer):
    """For text that is already split: a token is whatever stands between blanks, and a line is a sentence."""

    name = "whitespace"
    offers = ()

    punctuation: bool = param(True, "Count tokens that have no letter or digit as terms too.")

    def environment(self) -> Mapping[str, str]:
        return regex_classes(r"\s")

    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        found = scan(documents, r"\S")
        return found.corpus(found.breaks > 0)
