"""The built-in queries, in a folder for each subject with their helpers beside them."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

_REGISTERED = {
    "comparison.compare": "compare",
    "comparison.stability": "stability",
    "corpus.frequencies": "frequencies plot_frequencies",
    "corpus.keywords": "keywords",
    "evidence.collocates": "collocates",
    "evidence.explain": "explain",
    "evidence.kwic": "kwic",
    "evidence.profile": "profile",
    "evidence.sketch": "sketch",
    "families.language": "probability next_words generate perplexity tune_k",
    "families.learned": "classes fill_gap contextual_vector contextual_neighbours",
    "families.topics": "topics document_topics",
    "pictures.plots": "plot_map plot_dendrogram plot_graph plot_heatmap plot_features "
    "plot_dimensions plot_singular_values plot_ratings plot_change",
    "sharing.export": "export",
    "sharing.report": "report",
    "texts.composition": "text_vector phrase text_similarity compositionality",
    "texts.search": "search similar_documents",
    "texts.senses": "senses sense_purity",
    "usage.axis": "axis",
    "usage.contrast": "contrast",
    "usage.plots": "plot_trend plot_contrast",
    "usage.trend": "trend",
    "usage.weat": "weat",
    "words.arithmetic": "calculate most_similar analogy",
    "words.batches": "distances batch_neighbours thesaurus",
    "words.closeness": "neighbours similarity distance",
    "words.dimensions": "dimensions",
    "words.groups": "odd_one_out clusters",
    "words.norms": "norms",
    "words.similarities": "similarities",
    "words.slots": "slot_fit",
    "words.synonyms": "synonym_questions",
}
"""The queries of each module. After a change to one's signature or docstring, run `make docs`."""


def queries_named(wanted: str | None) -> list[Callable[..., Any]]:
    """Import the query of this name, or all of them for None."""
    return [
        resolve_name(f"{__name__}.{module}:{name}")
        for module, names in _REGISTERED.items()
        for name in names.split()
        if wanted in (None, name)
    ]
