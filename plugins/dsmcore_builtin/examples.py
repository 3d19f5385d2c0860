"""The files and settings on which the conformance kit tries the built-in stages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.stages import Stage
from dsmcore.toolkit import make_stage
from dsmcore_builtin.shared.documents.samples import docx_file, epub_file, pdf_file

_VECTORS = "dog 0.5 1 -2\ncafé 3 0 0.25\n"
_TABLE = "id,year,text\na,1990,The dog barks.\nb,1991,A café opens.\n"
_FILES: dict[str, dict[str, str | bytes]] = {
    "reader": {
        "text": "The dog barks.\n\nA café opens.\n",
        "markdown": "# The *dog*\n\nA café opens.\n",
        "html": "<title>Dogs</title>\n<p>The dog barks.\n<p>A café opens.\n",
        "tei": '<TEI><text><sp who="#a">The dog barks.</sp>\n<p>A café opens.</p></text></TEI>\n',
        "docx": docx_file("<w:p><w:r><w:t>A café opens.</w:t></w:r></w:p>"),
        "epub": epub_file(["<p>The dog barks.</p>", "<p>A café opens.</p>"]),
        "pdf": pdf_file([[(72, 700, "The dog barks."), (72, 670, "A café opens.")]]),
        "csv": _TABLE,
        "tsv": _TABLE.replace(",", "\t"),
        "xlsx": _TABLE,
        "json": '[{"id": "a", "text": "The dog barks."}, {"id": "b", "text": "A café opens."}]',
        "jsonl": '{"id": "a", "text": "The dog barks."}\n{"id": "b", "text": "A café opens."}\n',
        "conllu": "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n"
        "2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n\n",
        "vertical": '<text id="a">\n<s>\nDogs\tNNS\tdog\nbark\tVBP\tbark\n</s>\n</text>\n',
        "triples": "dog\tbark\t3\ndog\tbite\t1\ncat\tbite\t2\n",
        "matrix-market": "%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 1 3\n2 2 1\n",
        "matrix": "word,bark,bite\ndog,3,1\ncat,0,2\n",
        "glove": _VECTORS,
        "vectors": _VECTORS,
        "word2vec": "2 3\n" + _VECTORS,
        "word2vec-binary": b"1 2\ndog " + np.array([0.5, -2], "<f4").tobytes() + b"\n",
    },
    "task": {
        "similarity": "dog\tcat\t8\ndog\tship\t1\nship\tboat\t9\ncat\tboat\t2\n",
        "analogy": ": plural\ndog dogs cat cats\nship ships boat boats\n",
        "choice": "target,answer,distract1,distract2\ndog,hound,ship,town\nship,boat,cat,dog\n",
        "categories": "word,class\ndog,animal\ncat,animal\nship,vehicle\nboat,vehicle\n",
        "relations": "concept,relatum,relation\ndog,cat,coord\ndog,ship,random\n"
        "ship,boat,coord\nship,cat,random\n",
        "classify": "text,label\ndog barks,pet\ncat purrs,pet\nship sails,sea\nboat sinks,sea\n",
        "change": "lemma,change_graded,grouping,indexes_target_token_tokenized,context_tokenized\n"
        + "".join(
            f"{word},{change},{period},0,{word} {company} {filler}\n"
            for change, word in enumerate(("dog", "ship", "mouse"))
            for period, company in enumerate(("runs far", ("runs far", "runs late", "clicks twice")[change]))
            for filler in ("now", "here", "today", "again", "too")
        ),
        "tags": "1\tDogs\t_\tNOUN\t_\t_\t_\t_\t_\t_\n2\tbark\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n" * 2,
        "entailment": "hyponym,hypernym,rating\ndog,animal,6\nanimal,dog,1\nship,vehicle,5\nship,cat,0\n",
        "compounds": "compound,rating\nhot dog,1\ndog food,5\nhot food,4\nfood dog,2\n",
        "fit": "verb,slot,noun,rating\neat,l,dog,8\neat,r,food,9\nsee,l,ship,1\nsee,r,cat,2\n",
        "attachment": "1 eat pizza with fork V\n2 eat pizza with cheese N\n",
        "priming": "prime,target\ndog,cat\nship,boat\ntown,city\nbread,butter\n",
    },
}
_REDUCERS = ["svd", "pca", "ica", "nmf", "select", "kernel-pca", "isomap", "correspondence-analysis"]
_SETTINGS: dict[str, dict[str, list[dict[str, Any]]]] = {
    "term": {"column": [{"column": "tag"}]},
    "vocabulary": {"frequency": [{}, {"max_size": 9, "min_nonzero": 2}]},
    "context": {
        "surface": [{}, {"structured": True, "weighting": "triangular", "subsample": 0.05}],
        "syntactic": [{}, {"length": 2, "targets": "pairs"}],
    },
    "scaler": {
        "ppmi": [{}, {"alpha": 0.75, "shift": 2}],
        "log-likelihood": [{}, {"positive": True}],
        "tfidf": [{}, {"by": "feature"}],
        "entropy": [{}, {"by": "feature", "weighting": "inverse"}],
        "normalize": [{}, {"p": 1}, {"p": "inf"}],
        "standardize": [{}, {"center": True}],
    },
    "learner": {
        "brown": [{"classes": 4}, {}],
        "beagle": [{"dimensions": 64}],
        "word2vec": [{"dimensions": 8, "repeatable": True, "subsample": None}],
        "fasttext": [{"dimensions": 8, "repeatable": True, "subsample": None, "buckets": 100}],
        "contextual": [{"layer": 1, "sample": 1}],
    },
    "reducer": {
        **{name: [{"dimensions": 3}] for name in (*_REDUCERS, "cp", "two-sided-svd")},
        **{name: [{"topics": 3, "iterations": 5}] for name in ("plsa", "lda")},
    },
    "metric": {
        "minkowski": [{}, {"p": 0.5}, {"p": 3}],
        "dice": [{}, {"weighted": True}],
        "neighbour-rank": [{}, {"direction": "mean"}],
    },
}


def examples(folder: Path) -> Iterator[Stage | tuple[Stage, Path]]:
    for kind, stages in _SETTINGS.items():
        for name, settings in stages.items():
            yield from (make_stage(kind, {"type": name, **each}) for each in settings)
    for kind, files in _FILES.items():
        for name, content in files.items():
            path = folder / (name + (".mtx" if name == "matrix-market" else ".txt"))
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            yield make_stage(kind, name), path
    (folder / "training.txt").write_bytes(b"1 eat rice with spoon V\n2 eat soup with cheese N\n")
    for axis in ("rows", "columns"):
        (folder / f"matrix-market.{axis}.txt").write_bytes(b"dog\ncat\n")
    np.savez(folder / "arrays.npz", terms=["dog", "cat"], vectors=np.eye(2))
    yield make_stage("reader", "npz"), folder / "arrays.npz"
