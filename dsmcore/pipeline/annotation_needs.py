"""A stage that needs an annotation is refused as early as it can be, and told where to get it."""

from collections.abc import Iterable, Sequence

from dsmcore.data.corpus import Corpus
from dsmcore.errors import DsmError
from dsmcore.registry.plugins import registry
from dsmcore.spec.spec import Spec
from dsmcore.stages.base import ANY_COLUMN, Stage, Supplier
from dsmcore.stages.reader import Reader, TextReader

_ALWAYS = "form", "sentence", "paragraph", "document"
_MEANINGS = {
    "head": "a dependency parse",
    "relation": "dependency relations",
    "lemma": "lemmas",
    "pos": "parts of speech",
    "tag": "fine part-of-speech tags",
    "turn": "speaker turns",
}


def check_spec(spec: Spec, readers: Sequence[Reader]) -> None:
    """Before reading: refuse what no reader, tokenizer or term of the spec could supply."""
    tokenizers = [spec.tokenizer] if spec.tokenizer and isinstance(readers[0], TextReader) else []
    available = set(_ALWAYS)
    for stage in (*readers, *tokenizers, *spec.terms, spec.vocabulary, *spec.contexts, spec.learner):
        for needed in stage.needs() if stage else ():
            if stage and needed not in available:
                raise _lacking(stage, needed)
        if isinstance(stage, Supplier):
            if (supplied := stage.supplies()) is None:
                return
            available.update(supplied)


def check_corpus(stages: Iterable[Stage], corpus: Corpus) -> None:
    """Raise `DsmError`, with advice, if the corpus lacks an annotation that one of the stages needs.

    A spec cannot always tell, since a format may have room for what the files leave out.
    """
    for stage in stages:
        for needed in stage.needs():
            if not corpus.has(needed):
                raise _lacking(stage, needed)


def _lacking(stage: Stage, needed: str) -> DsmError:
    what = f"{_MEANINGS[needed]} ({needed!r})" if needed in _MEANINGS else f"the layer {needed!r}"
    ways = []
    if tokenizers := _suppliers("tokenizer", needed):
        ways.append(f"annotate raw text with `tokenizer: {tokenizers}`")
    if readers := _suppliers("reader", needed):
        ways.append(f"read files that have it with `corpus.format: {readers}` (see `dsm plugins reader`)")
    if terms := _suppliers("term", needed):
        ways.append(f"add `term: {terms}`")
    if needed == "turn":
        ways.insert(0, "say what starts one in `corpus.turns` or `corpus.speaker`")
    advice = f" To supply it, {', or '.join(ways)}." if ways else ""
    return DsmError(f"The {stage.kind} {stage.name!r} needs {what}, which this corpus lacks.{advice}")


def _suppliers(kind: str, needed: str) -> str:
    accepted = {needed} if needed in _MEANINGS else {needed, ANY_COLUMN}
    stages = sorted(registry().stages(kind).items())
    return "` or `".join(
        name for name, s in stages if issubclass(s, Supplier) and accepted & {*(s.offers or ())}
    )
