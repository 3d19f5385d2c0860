"""Damaged input gives a result or a `DsmError`: never a traceback."""

import io
import os
import tracemalloc
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsmcore
from dsmcore.io.sources import Source
from dsmcore.registry.plugins import registry
from dsmcore.spec.parser import load_spec
from dsmcore.spec.stages import make_stage

EXAMPLES = int(os.environ.get("DSM_FUZZ", 60))
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'#&*,-.:;<=>?@[]_{|}()+!\\/01X\xff"),
    *"-1 1e999 nan null 99999999999999999999 ² ٣ \ufeff \u2028".encode().split(),
    *b"&a *a <<: !!python/object 1-2 1.1 {9999999}".split(),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 2**20), st.sampled_from([0, 0, 1, 1, 3, 20]), st.sampled_from([b"", *PIECES])),
    min_size=1,
    max_size=4,
)
SPEC = b"""extends: ppmi-svd
corpus: {paths: [a.txt], document: line, where: {year: 1900..1950}}
term: [stem, {type: phrases, list: [new york]}]
vocabulary: {targets: {max_size: 9}, stop_words: [a, no]}
scalers: {0: {alpha: 0.5}}
reducer:
  - {type: svd@1, dimensions: 3}
metric: {type: minkowski, p: 3}
seed: 4
"""
fuzzed = settings(max_examples=EXAMPLES)


def damaged(content, edits):
    for place, length, piece in edits:
        start = place * 7919 % (len(content) + 1)
        content = content[:start] + piece + content[start + length :]
    return content


@pytest.fixture(autouse=True)
def no_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dsmcore.DsmWarning)
        yield


@settings(max_examples=5 * EXAMPLES)
@given(EDITS)
def test_specs(tmp_path, edits):
    (tmp_path / "spec.yaml").write_bytes(damaged(SPEC, edits))
    with suppress(dsmcore.DsmError):
        spec = load_spec(tmp_path / "spec.yaml")
        (tmp_path / "again.yaml").write_text(spec.data().to_yaml(), "utf-8")
        assert load_spec(tmp_path / "again.yaml").data() == spec.data()


@fuzzed
@given(EDITS, st.sampled_from([b"X such as (a|the)? Y", b'Y [form="and"] *{0,2} other X']))
def test_patterns(edits, pattern):
    context = {"type": "pattern", "patterns": [damaged(pattern, edits).decode(errors="replace")]}
    with suppress(dsmcore.DsmError):
        assert dsmcore.build(
            {"context": context}, [["pets", "such", "as", "a", "dog", "and", "other", "pets"]]
        ).counts.matrix.nnz


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    found = registry().examples(tmp_path_factory.mktemp("samples"))
    return {(pair[0].kind, pair[0].name): pair[1] for pair in found if isinstance(pair, tuple)}


@pytest.mark.parametrize(("kind", "name"), [(k, n) for k in ("reader", "task") for n in registry().stages(k)])
@fuzzed
@given(edits=EDITS)
def test_readers(samples, kind, name, edits):
    stage, sample = make_stage(kind, name), samples[kind, name]
    sample.write_bytes(damaged(whole := sample.read_bytes(), edits))
    try:
        with suppress(dsmcore.DsmError):
            source = Source.of(sample)
            if kind == "task":
                assert all(stage.words(item) is not None for item in stage.read(sample))
            elif hasattr(stage, "documents"):
                assert all(isinstance(document.text, str) for document in stage.documents(source))
            elif hasattr(stage, "corpus"):
                corpus = stage.corpus(source)
                assert all(len(layer.ids) == len(corpus) for layer in corpus.layers.values())
            else:
                space = (stage.counts if hasattr(stage, "counts") else stage.space)([source])
                assert space.cells.shape == space.shape and np.isfinite(space.matrix.astype(float).sum())
    finally:
        sample.write_bytes(whole)


@fuzzed
@given(EDITS, st.integers(0, 30))
def test_packs(tmp_path, edits, which):
    """A zip's checksums would catch most damage, so single members are damaged too."""
    whole, packed = (Path(__file__).parents[1] / "frame/store/version1/pets.dsm").read_bytes(), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(whole)) as old, zipfile.ZipFile(packed, "w") as new:
        chosen = "pack.json" if which < 20 else old.namelist()[edits[0][0] % len(old.namelist())]
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), edits) if name == chosen else old.read(name))
    (tmp_path / "m.dsm").write_bytes(damaged(whole, edits) if which < 8 else packed.getvalue())
    with suppress(dsmcore.DsmError):
        model = dsmcore.unpack(tmp_path / "m.dsm")
        assert np.isfinite(model["dog"]).all() and repr(dsmcore.show(model))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("spec.yaml", b"seed: " + b"[" * 100_000),
        ("spec.yaml", b"scalers: &a [*a]"),
        (
            "spec.yaml",
            b"a0: &a0 [x, x]\n"
            + b"".join(b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d," % n * 9) for n in range(9)),
        ),
        ("spec.yaml", b"extends: spec.yaml"),
        ("spec.yaml", b"scalers: [log]\nseed: " + b"9" * 100_000),
        ("big.vec", b"1000000000 300\ndog 1 2\n"),
        ("big.vec", b"99999999 300\ndog" + b" 1" * 300),
        ("big.bin", b"99999999 999999\ndog \0\0\0\0"),
        (
            "big.mtx",
            b"%%MatrixMarket matrix coordinate integer general\n1000000000 1000000000 1000000000\n1 1 1\n",
        ),
    ],
    ids=range(9),
)
def test_what_claims_to_be_huge_is_refused_in_little_memory(name, content, tmp_path, dsm):
    (tmp_path / name).write_bytes(content)
    command = ["build" if name == "spec.yaml" else "import"]
    if name == "big.mtx":
        for axis in "rows", "columns":
            (tmp_path / f"big.{axis}.txt").write_text("dog\n")
        command = ["build", "ppmi-svd", "--set", "corpus.format=matrix-market", *tmp_path.glob("*.txt")]
    tracemalloc.start()
    done, peak = dsm(*command, tmp_path / name), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert done.exit_code == 1 and name in done.stderr and peak < 200e6
