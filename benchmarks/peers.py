"""gensim's word2vec on the Wikipedia shards: the peer for both speed and quality."""

import lzma
import re
import time

from common import WORK, shards

WORD = re.compile(r"\w+(?:['’-]\w+)*")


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


def train_skip_gram(count, epochs=5):
    """Train, keep the vectors for the quality benchmark, and return the seconds that training took."""
    from gensim.models import Word2Vec

    corpus = str(tokenised(count))
    start = time.perf_counter()
    model = Word2Vec(
        corpus_file=corpus,
        sg=1,
        vector_size=300,
        window=5,
        min_count=10,
        sample=1e-4,
        workers=2,
        epochs=epochs,
    )
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(str(vectors_path(count, epochs)), binary=True)
    return seconds


def skip_gram_vectors(count, epochs=5):
    """The path of skip-gram's vectors in word2vec's binary format, trained now if they are not there."""
    if not vectors_path(count, epochs).exists():
        train_skip_gram(count, epochs)
    return vectors_path(count, epochs)
