"""Token F1 of the default tokenizer against treebanks, from their raw sentences. Usage: tokens.py

Each `# text` line is a document. A token is right if it covers the same characters as one of the treebank's
written tokens, where a range such as `3-4 don't` is one. Only tokens with a letter or digit count.
"""

import tempfile
from itertools import accumulate, pairwise
from pathlib import Path

import dsmcore
from common import data, report

TARGETS = {"en_ewt": 0.95, "en_pud": 0.95, "de_gsd": 0.95, "zh_gsd": 0.70}


def sentences(path):
    """Each sentence's raw text and written tokens."""
    for block in path.read_text("utf-8").strip().split("\n\n"):
        text, tokens, covered = "", [], 0
        for line in block.splitlines():
            number, _, rest = line.partition("\t")
            if line.startswith("# text = "):
                text = line.removeprefix("# text = ")
            elif number.replace("-", "").isdecimal() and int(number.split("-")[-1]) > covered:
                tokens.append(rest.split("\t")[0])
                covered = int(number.split("-")[-1])
        yield text, tokens


def word_spans(tokens):
    """Where the words start and end, counting no blanks."""
    bounds = accumulate((len("".join(token.split())) for token in tokens), initial=0)
    return {
        span for span, token in zip(pairwise(bounds), tokens, strict=True) if any(map(str.isalnum, token))
    }


def our_tokens(texts):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / "raw.txt").write_text("\n".join(texts), "utf-8")
        corpus = dsmcore.build({"corpus": {"document": "line"}}, path, store=Path(folder) / "store").corpus
        form = corpus.layers["form"]
        return [form.labels.take(form.ids[a:b]) for a, b in pairwise(corpus.offsets["document"])]


def main():
    for name, target in TARGETS.items():
        texts, gold = zip(*sentences(data(f"conllu/{name}-ud-test.conllu")), strict=True)
        pairs = [(word_spans(a), word_spans(b)) for a, b in zip(our_tokens(texts), gold, strict=True)]
        right = sum(len(ours & theirs) for ours, theirs in pairs)
        found, wanted = (sum(map(len, side)) for side in zip(*pairs, strict=True))
        detail = f"precision {right / found:.3f}, recall {right / wanted:.3f}, {wanted:,} words"
        report(f"token F1, {name}", 2 * right / (found + wanted), at_least=target, detail=detail)


if __name__ == "__main__":
    main()
