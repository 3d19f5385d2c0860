"""Words in their sentences, as a pretrained Hugging Face encoder sees them."""

import hashlib
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError, require
from dsmcore.stages import Corpus, content_digest, library_versions
from dsmcore.toolkit import Array, cut, find_sources, offsets_of, progress, threads

DEFAULT_ENCODER = "distilbert/distilbert-base-uncased"
PASSAGE_TOKENS = 100
"""The most tokens in a passage. A longer sentence is cut, since the work grows with the length squared."""
_BATCH_TOKENS = 1000


@frozen
class Encoder:
    """A pretrained network, by its `name` on the hub or its folder.

    `layer` counts from 0 for the embeddings, and None is the last.
    """

    name: str
    revision: str = "main"
    layer: int | None = None

    @property
    def commit(self) -> str:
        """What the revision stands for now, or for a folder the digest of its files."""
        if Path(self.name).is_dir():
            digests = "".join(source.digest for source in find_sources([Path(self.name)]))
            return hashlib.sha256(digests.encode()).hexdigest()
        return _commit(self.name, self.revision)

    def environment(self) -> dict[str, str]:
        """What enters a model's id. For a folder that includes the files' names, which `commit` omits."""
        folder = {"files": content_digest(Path(self.name))} if Path(self.name).is_dir() else {}
        return {"revision": self.commit} | folder | library_versions("transformers", "tokenizers")

    def at(self, corpus: Corpus, tokens: Array) -> Iterator[tuple[Array, Array]]:
        """The vectors of some tokens, in batches: places in `tokens`, and a vector for each."""
        starts, form = passages(corpus), corpus.layers["form"]
        wanted, own = np.unique(np.searchsorted(starts, tokens, "right") - 1, return_inverse=True)
        texts = [form.labels.take(form.ids[starts[passage] : starts[passage + 1]]) for passage in wanted]
        members = np.split(np.argsort(own, kind="stable"), offsets_of(np.bincount(own))[1:-1])
        for number, vectors in self.encoded(texts):
            yield members[number], vectors[tokens[members[number]] - starts[wanted[number]]]

    def encoded(self, texts: Sequence[Sequence[str]]) -> Iterator[tuple[int, Array]]:
        """Each text's number, and a vector for each of its words: the mean of the word's pieces."""
        tokenizer, network = _loaded(self.name, self.commit, self.layer)
        require("torch", "contextual").set_num_threads(threads())
        sizes = np.array(list(map(len, texts)), np.int64)
        order = np.argsort(sizes, kind="stable")  # Texts of one length need no padding.
        for first, stop in cut(offsets_of(sizes[order]), _BATCH_TOKENS) if texts else ():
            batch = order[first:stop].tolist()
            parts = [_fitting(tokenizer, list(texts[number])) for number in batch]
            vectors = self._word_vectors(tokenizer, network, list(chain.from_iterable(parts)))
            for number, own in zip(batch, parts, strict=True):
                yield number, np.concatenate(list(islice(vectors, len(own))))
            progress(stop, len(texts))

    def _word_vectors(self, tokenizer: Any, network: Any, texts: list[list[str]]) -> Iterator[Array]:
        """The vectors of each text's words. The first pieces of an overlong word stand for it."""
        pieces = tokenizer(
            texts, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        with require("torch", "contextual").inference_mode():
            layers = network(**pieces, output_hidden_states=True).hidden_states
        states = layers[-1 if self.layer is None else self.layer].float().numpy()
        for place, words in enumerate(texts):
            belongs = np.arange(len(words))[:, np.newaxis] == np.array(pieces.word_ids(place), float)
            shares = belongs / belongs.sum(axis=1, keepdims=True).clip(1)
            yield np.einsum("wp,pd->wd", shares.astype(np.float32), states[place])


def _fitting(tokenizer: Any, words: list[str]) -> list[list[str]]:
    """The words in halves, and those in halves, until the encoder can take all the pieces of each part."""
    pieces = tokenizer(words, is_split_into_words=True)["input_ids"]
    if len(words) < 2 or len(pieces) <= tokenizer.model_max_length:
        return [words]
    middle = len(words) // 2
    return _fitting(tokenizer, words[:middle]) + _fitting(tokenizer, words[middle:])


def passages(corpus: Corpus) -> Array:
    """The offsets of the sentences, with long ones cut."""
    starts = corpus.offsets["sentence"]
    long = np.flatnonzero(np.diff(starts) > PASSAGE_TOKENS)
    cuts = (np.arange(starts[at], starts[at + 1], PASSAGE_TOKENS) for at in long)
    return np.unique(np.concatenate([starts, *cuts]))


@cache
def _commit(name: str, revision: str) -> str:
    require("transformers", "contextual")
    try:
        download = require("huggingface_hub", "contextual").hf_hub_download
        return Path(download(name, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error


@lru_cache(maxsize=2)
def _loaded(name: str, commit: str, layer: int | None) -> tuple[Any, Any]:
    """The tokenizer, and the network up to `layer`. Only safetensors are read: other weights are pickles."""
    require("torch", "contextual")
    transformers = require("transformers", "contextual")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source = {"pretrained_model_name_or_path": name, "revision": commit, "trust_remote_code": False}
    try:
        settings = transformers.AutoConfig.from_pretrained(**source)
        if settings.is_encoder_decoder or (layer or 0) > settings.num_hidden_layers:
            raise DsmError(f"{name!r} is not a plain encoder with a layer {layer or 0}.")
        if layer is not None:  # One more stays, since many networks normalise what their last layer gives.
            settings.num_hidden_layers = min(layer + 1, settings.num_hidden_layers)
        tokenizer = transformers.AutoTokenizer.from_pretrained(**source, add_prefix_space=True)
        network = transformers.AutoModel.from_pretrained(**source, config=settings, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.padding_side = "right"  # On the left, padding would shift the words' positions.
    if 0 < (positions := getattr(settings, "max_position_embeddings", 0)) < tokenizer.model_max_length:
        tokenizer.model_max_length = positions - 2  # RoBERTa's kind keep two of them for padding.
    return tokenizer, network.eval()


def _unavailable(name: str, error: Exception) -> DsmError:
    reason = str(error).strip().partition("\n")[0]
    advice = f"Check its name, and fetch it with: hf download {name}"
    return DsmError(f"The encoder {name!r} cannot be loaded: {reason} {advice}")


def passage_with(word: str, sentence: str, *, inflected: bool = False) -> tuple[list[str], int]:
    """The tokens around a word's first occurrence, and its place there. `inflected` allows a near form."""
    import regex  # Its \w takes in the vowel signs of Indic scripts.

    whole = rf"(?<!\w){regex.escape(word)}(?!\w)|" if word.strip() else ""
    tokens = regex.findall(whole + r"\w+|[^\w\s]", sentence, regex.IGNORECASE)
    folded, wanted = [token.casefold() for token in tokens], word.casefold()
    near = get_close_matches(wanted, folded, 1, 0.5) if inflected else []
    if wanted not in folded and not near:
        raise DsmError(f"{word!r} is not a word of the sentence {sentence[:80]!r}.")
    place = folded.index(wanted if wanted in folded else near[0])
    first = max(0, min(place - PASSAGE_TOKENS // 2, len(tokens) - PASSAGE_TOKENS))
    return tokens[first : first + PASSAGE_TOKENS], place - first
