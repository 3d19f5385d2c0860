"""What the page says of its model, for a reader who has never seen dsmcore."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.toolkit import shown
from dsmcore_builtin.queries.evidence.counting.counts import count_legend, model_sources
from dsmcore_builtin.queries.evidence.features import feature_legend, has_features, is_reduced
from dsmcore_builtin.queries.sharing.webpage.documents import span
from dsmcore_builtin.shared.text.occurrences import has_text
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.wording import counted


@frozen
class Front:
    """What the author says of the report. Each may be empty."""

    title: str
    description: str
    author: str


def texts(model: Model, front: Front, held: int, design: Design | None, quotes: bool) -> dict[str, str]:
    """The page's texts, by their names in its template."""
    title, year = front.title or f"The words of “{model.name}”", str(model.created)[:4]
    opening = f"{front.author} ({year}). {title.rstrip('.')}" if front.author else f"{title} ({year})"
    holds = f"all {held:,}" if held == len(model) else f"{held:,} of the {len(model):,}"
    return {
        "title": title,
        "description": front.description or _introduction(model, quotes),
        "facts": " · ".join(filter(None, [front.author, *_corpus_facts(model)])),
        "holds": f"This report holds {holds} words of the model.",
        "citation": f"{opening}. Made with dsmcore {version('dsmcore')}, model {model.id[:12]}.",
        "similarity": _similarity(model),
        "evidence": " ".join(_evidence_notes(model, quotes)),
        "design": " ".join(_design_notes(design)) if design else "",
    }


def _introduction(model: Model, quotes: bool) -> str:
    why = ", and the sentences that show why" if quotes and has_text(model) and has_features(model) else ""
    idea = "Words that keep the same company tend to be alike in meaning."
    return f"{idea} Look one up to see its closest words{why}."


def _corpus_facts(model: Model) -> Iterator[str | None]:
    sizes = model.summary()
    yield counted(sizes["documents"], "document") if sizes.get("documents") else None
    yield span(model.corpus) if has_text(model) else None
    yield f"{sizes['tokens']:,} words of text" if sizes.get("tokens") else None


def _similarity(model: Model) -> str:
    if model.metric.name == "cosine":
        return "Similarity is 1 for words that are used alike, and about 0 for unrelated ones (a cosine)."
    return (
        f"The higher the similarity, the more alike two words are used (by the measure {model.metric.name})."
    )


def _evidence_notes(model: Model, quotes: bool) -> Iterator[str]:
    if not has_features(model):
        source = (
            "imported vectors" if not model.spec.get("learner") and not has_text(model) else "its vectors"
        )
        yield f"This model has only {source}, so it cannot show which contexts two words share."
        return
    yield from (*count_legend(model_sources(model)), *feature_legend(model))
    yield "A weight is no count: it is the context's part of all that the model finds the two words to share."
    if is_reduced(model) or model.metric.name != "cosine":
        yield "Shared contexts are only a guide to the similarity, which does not rest on them alone."
    if not has_text(model):
        yield "The model came without its text, so nothing is quoted."
    elif not quotes:
        yield "The author chose to quote none of the texts."


def _design_notes(design: Design) -> Iterator[str]:
    yield "A 95% interval shows what other texts of the same kind might have given."
    yield f"It takes the {design.unit} to be independent of each other."
    if design.controls:
        names = " and ".join(control.name for control in design.controls)
        yield f"The overall differences and the distances hold {names} fixed. The frequencies do not."
    if len(few := np.flatnonzero(~design.is_large)):
        names = ", ".join(shown(design.labels[group]) for group in few)
        yield f"Use is not compared for {names}, with under {FEWEST} {design.unit}."
    yield from (shown(note) for note in design.notes if "`" not in note)  # The others advise the author.
