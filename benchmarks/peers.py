"""The peers, on the Wikipedia shards. Each function that times one returns its seconds."""

import lzma
import re
import tempfile
import time
from pathlib import Path

from common import WORK, seconds, shards

WORD = re.compile(r"\w+(?:['’-]\w+)*")
SETTINGS = {"vector_size": 300, "window": 5, "min_count": 10, "sample": 1e-4, "workers": 2}


def tokenised(count):
    """A file of the first `count` shards, lower-cased and split. The peer is not charged for this."""
    path = WORK / f"tokens-{count}.txt"
    if not path.exists():
        draft = path.with_suffix(".part")
        with draft.open("w", encoding="utf-8") as out:
            for shard in shards(count):
                with lzma.open(shard, "rt", encoding="utf-8") as lines:
                    out.writelines(" ".join(WORD.findall(line.lower())) + "\n" for line in lines)
        draft.rename(path)
    return path


def vectors_path(count, epochs=5):
    return WORK / f"skip-gram-{count}-shards-{epochs}-epochs.bin"


def train_word2vec(count, *, skip_gram, epochs=5):
    """Skip-gram's vectors are kept for the quality benchmark."""
    from gensim.models import Word2Vec

    corpus = str(tokenised(count))
    start = time.perf_counter()
    model = Word2Vec(corpus_file=corpus, sg=int(skip_gram), epochs=epochs, **SETTINGS)
    took = time.perf_counter() - start
    if skip_gram:
        model.wv.save_word2vec_format(str(vectors_path(count, epochs)), binary=True)
    return took


def split_lines(lines):
    return [line.split() for line in lines]


def train_hyperhyper(count, words):
    import hyperhyper

    def train():
        corpus = hyperhyper.Corpus.from_file(text, preproc_func=split_lines, keep_n=words)
        pairs = {"window": 5, "subsample_factor": 1e-4}
        hyperhyper.Bunch(Path(folder) / "bunch", corpus).svd(dim=300, eig=0, pair_args=pairs, evaluate=False)

    text = tokenised(count)
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        return seconds(train)


def count_vectorizer(path):
    """From the same raw text, by the same rule for words."""
    from sklearn.feature_extraction.text import CountVectorizer

    with path.open(encoding="utf-8") as lines:
        return seconds(lambda: CountVectorizer(token_pattern=WORD.pattern).fit_transform(lines))


def skip_gram_vectors(count, epochs=5):
    """The path of skip-gram's vectors in word2vec's binary format, trained now if they are not there."""
    if not vectors_path(count, epochs).exists():
        train_word2vec(count, skip_gram=True, epochs=epochs)
    return vectors_path(count, epochs)


def fasttext_vectors(count):
    """The same for fastText's skip-gram, with five epochs and its usual n-grams of 3 to 6 characters."""
    from gensim.models import FastText

    if not (path := WORK / f"fasttext-{count}-shards.bin").exists():
        model = FastText(corpus_file=str(tokenised(count)), sg=1, **SETTINGS)
        model.wv.save_word2vec_format(str(path), binary=True)
    return path
