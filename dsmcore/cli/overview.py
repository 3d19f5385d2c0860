"""The list of commands in `dsm --help` and in the REPL's `help`."""

import textwrap
from collections.abc import Collection, Sequence

import click

_COMMON = {
    "demo": "Build a model of the State of the Union addresses.",
    "init": "Write a commented spec for your texts, to edit and build.",
    "build": "Build a model from a preset or a spec.",
    "list": "List the models in the store.",
    "neighbours": "List the words closest to a word.",
    "similarity": "Say how alike two words are.",
    "explain": "Show why two words are close, with lines from the corpus.",
    "kwic": "Show a word's occurrences in the corpus.",
    "repl": "Ask one question after another, with completion and history.",
    "plot": "Draw a map of words, or another picture.",
    "contrast": "Test whether groups or periods use a word differently.",
    "compare": "Find the words that differ most between two models.",
    "evaluate": "Score a model against human judgements.",
}
_SUBJECTS = {
    "One word or two": "distance profile collocates sketch senses",
    "The corpus": "frequencies keywords trend weat",
    "Combining words": "calculate analogy most-similar odd-one-out axis phrase compositionality slot-fit",
    "Many words": "similarities distances batch-neighbours clusters thesaurus norms dimensions",
    "Texts": "search similar-documents text-similarity text-vector",
    "Language models": "probability next-words generate perplexity tune-k",
    "Other families": "topics document-topics classes fill-gap contextual-vector contextual-neighbours",
    "Judging": "sweep stability sense-purity synonym-questions",
    "The store": "show history tag diff verify remove gc",
    "Sharing": "report import export pack unpack",
    "Setting up": "plugins schema completion",
}
BUILT_IN = [*_COMMON, *" ".join(_SUBJECTS.values()).split()]


def write_overview(
    formatter: click.HelpFormatter, names: Collection[str], in_repl: Sequence[str] = ()
) -> None:
    """List the common commands among `names` with a line each, and the rest by subject.

    Other plugins' queries go under "Other", and the commands `in_repl` last.
    """
    groups = {subject: [n for n in known.split() if n in names] for subject, known in _SUBJECTS.items()}
    groups |= {"Other": [name for name in names if name not in BUILT_IN], "In the REPL": [*in_repl]}
    groups = {subject: group for subject, group in groups.items() if group}
    with formatter.section("Common commands"):
        formatter.write_dl([(name, line) for name, line in _COMMON.items() if name in names])
    indent = max(map(len, groups)) + 4
    with formatter.section("More commands"):
        for subject, group in groups.items():  # Click's own wrapping would break a name at its hyphen.
            lines = textwrap.wrap(", ".join(group), max(formatter.width - indent, 25), break_on_hyphens=False)
            formatter.write(f"  {subject}".ljust(indent) + ("\n" + " " * indent).join(lines) + "\n")
