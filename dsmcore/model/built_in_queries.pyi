"""The built-in queries, for editors and type checkers. `make docs` writes this file."""

# ruff: noqa: E501
# fmt: off

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dsmcore._base.arrays import Array
from dsmcore.io.figures.picture import Picture
from dsmcore.model.model import Model
from dsmcore.results.report import Report
from dsmcore.results.table import Table
from dsmcore.stages.metric import MetricLike

class Comparison(Report):
    """How alike two models are, and which words differ most."""
    shared_terms: int
    """How many terms both models have."""
    compared: int
    """How many of them are frequent enough to compare."""
    neighbours: int
    """How many neighbours of each word the overlap counts."""
    overlap: float
    """The mean share of a word's neighbours that both models list."""
    overlap_by_chance: float
    """The overlap of two unrelated models."""
    alignment: str
    """How one space was laid on the other, or "none"."""
    cosine: float | None
    """The mean cosine of a word's two vectors, if the spaces could be aligned."""
    cosine_by_chance: float | None
    """For sparse models, that cosine between different words."""
    changed: Table
    """The words that changed most, with their neighbours in each model."""
    words: Table | None
    """The same for the words that were asked for."""

class Stability(Report):
    """What a fresh corpus would say about a word's neighbours."""
    documents: int
    """How many documents there were to split."""
    resamples: int
    """How many times the model was rebuilt."""
    neighbours_kept: float
    """The share of the neighbours that a fresh corpus is expected to list again."""
    pairs: Table | None
    """The other words that were asked for, with the columns of `neighbours`."""
    neighbours: Table
    """Each neighbour's similarity, its interval, and its chance of staying among the nearest."""

class Line(NamedTuple):
    """One occurrence in the corpus. `left + word + right` is the text as written."""
    document: str
    """The name of its document."""
    left: str
    """The text before the word."""
    word: str
    """The word as it is written there."""
    right: str
    """The text after the word."""
    feature: str | None
    """The feature that it stands with, if one was asked for."""
    count: float | None  # type: ignore[assignment]
    """What it adds to the count of that feature, which is 1."""
    mark: tuple[int, int] | None
    """Where the feature starts and ends in the line's text."""

class Concordance(Table):
    """Lines from the corpus, as a table whose rows are `Line`s. Columns of metadata follow their fields."""
    total: int
    """How many occurrences there are, of which the lines may be only some."""
    def __iter__(self) -> Iterator[Line]: ...

class Explanation(Report):
    """The features behind the similarity of two words. Counts are absent if the store has only weights."""
    metric: str
    """The name of the metric."""
    similarity: float
    """The words' similarity under that metric."""
    sum_of_shares: float
    """The cosine of their rows before any reduction."""
    groups: Table
    """All shared features in groups: the `kind`, `part` of the whole, `size` and named `features` of each."""
    shared: Table
    """The features that are named, with their shares of that cosine and their counts in the text."""
    shares_not_listed: float
    """What all other features add up to."""
    only_a: Table
    """The features that set the first word apart."""
    only_b: Table
    """The features that set the second word apart."""
    lines: Concordance
    """Quotations for shared features. Absent if the model has no text or no features."""

class Profile(Report):
    """What a model knows of one word. A field is absent if the model cannot tell it."""
    word: str
    """The word as the model spells it."""
    frequency: int
    """How often the corpus has it."""
    rank: int
    """Its place by frequency, from 1."""
    per_million: float
    """Its frequency in a million tokens."""
    documents: int
    """How many documents have it."""
    total_count: float
    """The sum of its row, in a model of ready counts that has no frequencies."""
    groups: Table
    """Its features in groups: the `kind`, `part` of the whole, `size` and named `features` of each."""
    features: Table
    """The features that are named, with their counts in the text and their scores in the model."""
    lines: Concordance
    """Quotations for the leading features."""
    neighbours: Table
    """The words closest to it."""
    senses: Table
    """Its senses in WordNet, if they were asked for."""

class Probability(Report):
    """How likely a language model finds a text."""
    probability: float
    """The probability of the whole text."""
    log2_probability: float
    """Its logarithm to base 2, which stays exact for a long text."""
    words: Table
    """The probability of each word after those before it."""

class Perplexity(Report):
    """How well a language model predicts held-out text."""
    perplexity: float
    """Lower is better. It is infinite if any word is impossible."""
    scored: int
    """How many words and stop marks were scored."""
    missing_words: int
    """How many tokens the model does not know."""
    missing: str
    """The rule that was used for those."""
    impossible: int
    """How many had a probability of 0."""

class Tuning(Report):
    """The best constant for add-k smoothing."""
    k: float
    """The value with the lowest perplexity."""
    perplexity: float
    """The perplexity at that value."""
    perplexity_at_1: float
    """The perplexity of add-one smoothing, for comparison."""

class WrittenPage(Report):
    """The web page that was written."""
    file: str
    """Its path."""
    words: int
    """How many words it holds."""
    bytes: int
    """Its size."""

class Compositionality(Report):
    """How far a phrase means what its parts add up to."""
    compositionality: float | None
    """The similarity of its own vector to the sum of its parts, unless that is zero."""
    occurrences: int | None
    """How many occurrences the vector was made from. None if the model has no frequencies."""
    against: Table
    """Its similarity to each part, and to each way of composing them."""
    own_neighbours: Table
    """The words closest to the phrase's own vector."""
    sum_neighbours: Table
    """The words closest to the sum of its parts."""

class Senses(Report):
    """The clusters among a word's uses. The item `["sense_1"]` has the lines of the first, and so on."""
    occurrences: int
    """How often the corpus has the word."""
    clustered: int
    """How many of the occurrences were used."""
    senses: Table
    """Each sense's share and typical words."""

class Contrast(Report):
    """How the use of words differs between groups of documents."""
    words: Table
    """`term`, `count`, `effect`, `low`, `high`, `p`, `q`, `drift`.

    A ranking adds `beyond`, `exceeds`, and how many groups were `compared`.
    """
    groups: Table
    """For each word and group: `count`, `clusters`, and the words that its use `leans` toward."""
    lines: Report | None
    """Typical sentences of the words that were named, as `lines[term][group]`."""
    tested: int | None
    """In a ranking, how many words could be tested."""
    differing: int | None
    """How many of them differ at all, at q < 0.05."""
    exceeding: int | None
    """How many differ by more than the drift, at a false discovery rate of 0.05."""

class Trend(Report):
    """Words through the periods."""
    periods: Table
    """A row for each `term` and `group`: `count`, the distance from the first period as `effect`, `low` and
    `high`, the `drift` of a typical word, `per_million`, `toward_WORD` for each such word, and `nearest`.
    The rate and each closeness have an interval in `_low` and `_high`. What cannot be known is None.
    """
    nearest: Table
    """A row for each `term`, `group` and nearest `word`, with its `closeness`, `low` and `high`."""

class Weat(Report):
    """Whether the words `x` lean more to `a`, and less to `b`, than the words `y` do."""
    effect: float
    """The difference of the two lists' mean scores, in standard deviations of all their words."""
    low: float
    """The lower end of the effect's 95% interval, for other such words in `x` and `y`."""
    high: float
    """The upper end."""
    p: float
    """The chance of so large an effect if the words were dealt to `x` and `y` by lot."""
    groups: Table | None
    """For each `group`, the mean `score` of `x` less that of `y`, with `low` and `high` for the sample of
    documents; its `gap` from the first group, with `gap_low` and `gap_high`; and the group's own `effect`
    and `p`. None for a test of the model's vectors.
    """
    words: Table
    """Each `term` of `x` and `y`, its `list` and its `score`: mean cosine with `a`, less that with `b`."""

class Thesaurus(Report):
    """The file of neighbours that was written."""
    file: str
    """Its path."""
    terms: int
    """How many terms it has neighbours for."""
    metric: str
    """The name of the metric."""

class OddOneOut(Report):
    """The word that fits a list least."""
    odd_one: str
    """That word."""
    words: Table
    """Each word's mean similarity to the others, lowest first."""

class Clusters(Report):
    """A list of words in clusters."""
    purity: float
    """The share of words in their cluster's commonest class. Absent if the list has no classes."""
    entropy: float
    """How mixed the clusters' classes are. Absent if the list has no classes."""
    clusters: Table
    """Each cluster's size and words."""

class Norms(Report):
    """Rated scales, learned from some words and estimated for all."""
    rated_words: int
    """How many words the file rates."""
    scales: Table
    """How well each scale is predicted, with examples from both ends."""
    estimates: Table
    """A row for every word of the model. It is too long to be shown with the rest."""

class Similarities(Report):
    """A table of word pairs with the similarities that models give them."""
    pairs: int
    """How many rows the file has."""
    columns: list[str]
    """The names of its two columns of words."""
    file: str | None
    """The path of the copy, if one was written."""
    table: Table
    """The file's rows with the new columns, whether or not they are shown."""
    models: Table
    """Each model's column, and how many pairs it scored."""

class SlotFit(Report):
    """How well nouns fit one slot of a verb."""
    typical_fillers: list[str]
    """The words whose centroid is the slot's prototype."""
    fit: Table | None
    """Each noun's fit and its count in the slot (without the text, its weight), if nouns were given."""

class Queries:
    def compare(self, other: Model | str, *, n: int = 15, neighbours: int = 25, word: Sequence[str] = (), min_count: int | None = None, limit: int = 5000) -> Comparison:
        """Compare two models: neighbour overlap, alignment, and the words that changed most.

        `change` is how many standard deviations further a word moved than words of its frequency do.
        It is no test. To ask whether periods or groups of one corpus use a word differently, use `contrast`.
        """
    def stability(self, word: str, *others: str, n: int = 10, resamples: int = 20, level: float = 0.9, seed: int = 0, metric: MetricLike = None) -> Stability:
        """Estimate which neighbours and similarities a fresh corpus of the same size would give again.

        Each neighbour of WORD, and each of OTHERS, gets an interval for its similarity with WORD in such a
        corpus, and its chance of being among the n nearest there. The estimates come from rebuilds on halves
        and quarters of the documents. Every rebuild takes about as long as the build did.
        """
    def frequencies(self, *words: str, by: str | None = None, cut: Sequence[str | float] = (), every: float | None = None, where: Mapping[str, Any] | None = None, n: int = 20, output: str | Path | None = None) -> Table:
        """Count words, phrases or patterns such as `free*` in the text, or else list the commonest words.

        `documents` is how many have the word. `dp` is 0 for a word that is spread evenly over them, and near 1
        for one that stands in one place. For given words by group, `low` and `high` are the 95% interval of the
        rate, with documents as the units.
        """
    def plot_frequencies(self, *words: str, by: str = "year", cut: Sequence[str | float] = (), every: float | None = None, where: Mapping[str, Any] | None = None, title: str | None = None) -> Picture:
        """Draw how common words are over time or by group, with 95% intervals."""
    def keywords(self, where: Mapping[str, Any] | None = None, against: Mapping[str, Any] | Model | str | None = None, *, n: int = 20, output: str | Path | None = None) -> Table:
        """List the words that are typical of some documents, against others, the rest, or another model's.

        `q` takes the documents as the units, so that one long text cannot make a keyword. The words with
        q < 0.05 come first, and at most one in twenty of them is expected to be there by chance.
        """
    def collocates(self, word: str, *, window: int | None = None, where: Mapping[str, Any] | None = None, by: str | None = None, cut: Sequence[str | float] = (), every: float | None = None, n: int = 10, measure: Sequence[str] = ("log-likelihood",), min_count: float = 0.0, separately: bool = False, output: str | Path | None = None) -> Table:
        """Rank the words near a word or phrase by an association measure, with their counts in the text.

        A model whose contexts are no windows gives its own features, unless a `window` is named.
        """
    def explain(self, a: str, b: str, *, where: Mapping[str, Any] | None = None, n: int = 20, lines: int = 4, metric: MetricLike = None) -> Explanation:
        """Show the contexts that make two words close, those that set them apart, and lines from the corpus.

        With x and y the words' rows at length one, a feature's share of the cosine is xy, and its share of
        what is missing from a cosine of 1 is (x − y)² / 2. `where` chooses the documents that counts and lines
        come from.
        """
    def kwic(self, word: str, feature: str | None = None, *, where: Mapping[str, Any] | None = None, sort: Sequence[str] = (), show: Sequence[str] = (), n: int | None = None, sentences: bool = False, window: int | None = None, relation: str | None = None, output: str | Path | None = None) -> Concordance:
        """Show the lines in which a word or phrase occurs or, with a feature, those behind their count.

        WORD may be a phrase in quotes, and have wildcards ('rail*'), choices ('labor|labour'), or conditions on
        the annotations ('lemma=be pos=ADJ'). FEATURE is a word near it, or any feature of the model.
        """
    def profile(self, word: str, *, where: Mapping[str, Any] | None = None, n: int | None = None, metric: MetricLike = None, wordnet: bool = False) -> Profile:
        """Show a word's frequency, its typical contexts with their counts and lines, and its neighbours.

        `where` chooses the documents that counts and lines come from. Scores and neighbours do not change.
        """
    def sketch(self, word: str, other: str | None = None, *, where: Mapping[str, Any] | None = None, by: str | None = None, cut: Sequence[str | float] = (), every: float | None = None, n: int = 6, window: int | None = None, output: str | Path | None = None) -> Table:
        """Show a word's collocates by grammatical relation, ranked by logDice, or how two words differ in them.

        With `by`, it compares the word in two groups of documents. An unparsed text, or a `window`, gives the
        relations left and right.
        """
    def probability(self, text: str) -> Probability:
        """Give the probability of a sentence, and of each of its words."""
    def next_words(self, text: str = "", *, n: int = 10, start: bool = False) -> Table:
        """List the likeliest words after some others."""
    def generate(self, text: str = "", *, n: int = 5, longest: int = 50, seed: int = 0) -> Table:
        """Draw sentences from a language model. Each begins with TEXT, if that is given."""
    def perplexity(self, file: str | Path, *, missing: Literal["score", "skip"] = "score", encoding: str | None = None) -> Perplexity:
        """Measure a language model on held-out text: a file or a folder.

        It is 2 to the mean of −log₂ P, over the words and stop marks. Compare only models with one vocabulary.
        """
    def tune_k(self, file: str | Path, *, missing: Literal["score", "skip"] = "score", encoding: str | None = None) -> Tuning:
        """Find the k at which add-k smoothing has the lowest perplexity on held-out text."""
    def classes(self, *words: str, bits: int | None = None, n: int = 10) -> Table:
        """List Brown clusters with their bit strings and commonest words: all, or those of some words."""
    def fill_gap(self, text: str, *, n: int = 10) -> Table:
        """List the words whose order information best fits the gap in a text such as "the _ of"."""
    def contextual_vector(self, word: str, text: str) -> Array:
        """Give a word's vector in one sentence, in the space of a contextual model."""
    def contextual_neighbours(self, word: str, text: str, *, n: int = 10) -> Table:
        """List the words closest to a word as it is used in one sentence."""
    def topics(self, *numbers: int, n: int = 10) -> Table:
        """List topics, or latent classes, with their likeliest words, and their documents or other features."""
    def document_topics(self, document: str, *, n: int = 5) -> Table:
        """Show the topics of one of the corpus's documents, or the classes of another feature, such as a verb."""
    def plot_map(self, *words: str | Iterable[str] | Mapping[str, str], file: str | Path | None = None, around: int = 0, method: Literal["mds", "pca", "t-sne"] = "mds", metric: MetricLike = None, seed: int = 0, title: str | None = None) -> Picture:
        """Draw a semantic map, with alike words close together."""
    def plot_dendrogram(self, *words: str | Iterable[str] | Mapping[str, str], file: str | Path | None = None, around: int = 0, metric: MetricLike = None, title: str | None = None) -> Picture:
        """Draw the tree of an average-link clustering."""
    def plot_graph(self, *words: str | Iterable[str] | Mapping[str, str], file: str | Path | None = None, around: int = 12, links: int = 2, metric: MetricLike = None, title: str | None = None) -> Picture:
        """Draw words and their neighbours as a graph, or write it to a .graphml file."""
    def plot_heatmap(self, *words: str | Iterable[str] | Mapping[str, str], file: str | Path | None = None, around: int = 0, cluster: bool = True, metric: MetricLike = None, title: str | None = None) -> Picture:
        """Draw the similarity of every word with every other."""
    def plot_features(self, x: str, y: str, *words: str | Iterable[str] | Mapping[str, str], file: str | Path | None = None, around: int = 0, counts: bool = False, where: Mapping[str, Any] | None = None, title: str | None = None) -> Picture:
        """Draw words by how strongly they go with the features X and Y."""
    def plot_dimensions(self, x: int, y: int, *words: str | Iterable[str] | Mapping[str, str], file: str | Path | None = None, around: int = 0, title: str | None = None) -> Picture:
        """Draw words on the dimensions X and Y, numbered from 1."""
    def plot_singular_values(self, *, title: str | None = None) -> Picture:
        """Draw the singular values, and the variance that the dimensions keep."""
    def plot_ratings(self, data: str, *, labels: int = 8, metric: MetricLike = None, encoding: str | None = None) -> Picture:
        """Draw the model's similarities against human ratings, from a file or a named set."""
    def plot_change(self, other: Model | str, word: str, *, n: int = 10, title: str | None = None) -> Picture:
        """Draw how a word's neighbours differ between two models, such as two periods."""
    def export(self, file: str | Path, *, format: Literal["word2vec", "word2vec-binary", "glove", "npz", "csv", "projector", "triples", "matrix-market", "arpa", "paths"] | None = None, limit: int | None = None, dense: bool = False) -> Table:
        """Write the vectors, counts, n-grams or classes for another tool.

        FILE is compressed if it ends in .gz, .bz2 or .xz. For projector it is a folder.
        """
    def report(self, *, output: str | Path | None = None, title: str = "", description: str = "", author: str = "", by: str | None = None, cut: Sequence[str | float] = (), every: float | None = None, control: Sequence[str] = (), cluster: str | None = None, show: Sequence[str] = (), quotes: bool = True, limit: int | None = None, word: Sequence[str] = (), n: int = 10, evaluate: Sequence[tuple[str, str]] = ()) -> WrittenPage:
        """Write one HTML file that works offline, with a word search, evidence, a map and a citation.

        With `by`, it lists the words that differ most between the groups or periods, and shows each word's
        frequency and use in them.
        """
    def text_vector(self, text: str | list[str], *, method: Literal["sum", "centroid", "product", "convolution"] = "centroid") -> Array:
        """Make one vector for a phrase or a text."""
    def phrase(self, text: str, *, method: Literal["sum", "centroid", "product", "convolution"] = "centroid", n: int = 10, metric: MetricLike = None) -> Table:
        """List the words closest to a phrase or a text, other than its own."""
    def text_similarity(self, a: str, b: str, *, method: Literal["sum", "centroid", "product", "convolution"] = "centroid", metric: MetricLike = None) -> float:
        """Say how alike two phrases or texts are."""
    def compositionality(self, text: str, *, n: int = 8, metric: MetricLike = None) -> Compositionality:
        """Compare a phrase's own vector with what its parts add up to. An idiom scores low.

        If the phrase is not one of the model's terms, its vector is made from its occurrences in the corpus.
        """
    def search(self, text: str, *, n: int = 10, space: Literal["tfidf", "lsa"] | None = None, expand: int = 0, metric: str = "cosine") -> Table:
        """Rank the corpus's documents for a query."""
    def similar_documents(self, document: str, *, n: int = 10, space: Literal["tfidf", "lsa"] | None = None, metric: str = "cosine") -> Table:
        """List the documents most like one of the corpus's own, named in full or by a part of its name."""
    def senses(self, word: str, *, k: int = 3, n: int = 10, lines: int = 3, window: int = 20, sample: int = 2000, seed: int = 0, encoder: str | None = None) -> Senses:
        """Cluster the centroids of a word's contexts, and show each sense's typical words and lines."""
    def sense_purity(self, file: str | Path, *, seed: int = 0, encoder: str | None = None, encoding: str | None = None) -> Table:
        """Score `senses` on sentences whose senses are known: a table with `target`, `sense` and `sentence`.

        Each word gets as many clusters as it has senses. No clustering can fall below the most frequent sense,
        so `chance` gives the purity of random clusters of the same sizes.
        """
    def axis(self, *words: str, low: Sequence[str], high: Sequence[str], file: str | Path | None = None, n: int = 10, metric: MetricLike = None, uses: bool = False, by: str | None = None, cut: Sequence[str | float] = (), every: float | None = None, where: Mapping[str, Any] | None = None, cluster: str | None = None, vectors: Model | str | None = None, output: str | Path | None = None) -> Table:
        """Rank words along an axis: by mean similarity to the high words, less that to the low ones.

        With `uses`, it measures the words' uses in the text, as it does with `by`, `where`, `cluster` or
        `vectors`. Each score then has a 95% interval, and 0 is where the text lies in general.
        """
    def contrast(self, *words: str, by: str, cut: Sequence[str | float] = (), every: float | None = None, control: Sequence[str] = (), cluster: str | None = None, where: Mapping[str, Any] | None = None, vectors: Model | str | None = None, n: int = 20, limit: int = 5000, lines: int = 2, output: str | Path | None = None) -> Contrast:
        """Test whether words are used differently in different groups or periods. With no word, rank them all.

        Each use of a word gets a vector from the words around it, and the groups' mean vectors are compared.
        The effect is 0 if the word keeps the same company in all groups, and about 1 if they share none of it.
        """
    def plot_trend(self, *words: str, by: str = "year", cut: Sequence[str | float] = (), every: float | None = None, toward: Sequence[str] = (), cluster: str | None = None, where: Mapping[str, Any] | None = None, vectors: Model | str | None = None, n: int = 4, title: str | None = None) -> Picture:
        """Draw words through the periods: their rate, how far their use moves, and toward what."""
    def plot_contrast(self, *words: str, by: str, cut: Sequence[str | float] = (), every: float | None = None, control: Sequence[str] = (), cluster: str | None = None, where: Mapping[str, Any] | None = None, vectors: Model | str | None = None, n: int = 10, limit: int = 5000, title: str | None = None) -> Picture:
        """Draw how much the groups differ in their use of words, and what each leans toward."""
    def trend(self, *words: str, by: str = "year", cut: Sequence[str | float] = (), every: float | None = None, toward: Sequence[str] = (), cluster: str | None = None, where: Mapping[str, Any] | None = None, vectors: Model | str | None = None, n: int = 5, output: str | Path | None = None) -> Trend:
        """Follow words through periods: how common they are, how far their use moves, and toward what.

        The distance from the first period is the effect of `contrast`: 0 for the same company, and about 1 for
        nothing in common. The 95% intervals say what other documents of the same kind might have given.
        """
    def weat(self, x: str | Path | Sequence[str], y: str | Path | Sequence[str], a: str | Path | Sequence[str], b: str | Path | Sequence[str], *, uses: bool = False, by: str | None = None, cut: Sequence[str | float] = (), every: float | None = None, where: Mapping[str, Any] | None = None, cluster: str | None = None, vectors: Model | str | None = None) -> Weat:
        """Test whether the words X are nearer to A, and the words Y to B (the word embedding association test).

        Each list is a file with a word on each line, or words joined by commas. With `uses`, `by`, `where`,
        `cluster` or `vectors`, the words of X and Y are measured by their uses in the text.
        """
    def calculate(self, *expression: str, n: int = 10, metric: MetricLike = None) -> Table:
        """List the words closest to a sum such as `king - man + woman` or `bank - 0.5*money`."""
    def most_similar(self, positive: Sequence[str] = (), *, negative: Sequence[str] = (), topn: int = 10, metric: MetricLike = None) -> Table:
        """List the words closest to the positive words less the negative ones, with gensim's names."""
    def analogy(self, a: str, b: str, c: str, *, n: int = 10, method: Literal["add", "multiply"] = "add", metric: MetricLike = None) -> Table:
        """Complete `A is to B as C is to ?`, as in `man king woman`."""
    def distances(self, *words: str | Iterable[str], file: str | Path | None = None, metric: MetricLike = None, similarity: bool = False, missing: Literal["error", "skip"] = "error", output: str | Path | None = None) -> Table:
        """Give the distance of every word, in the rows, to every word, in the columns."""
    def batch_neighbours(self, *words: str | Iterable[str], n: int = 10, file: str | Path | None = None, metric: MetricLike = None, missing: Literal["error", "skip"] = "error", output: str | Path | None = None) -> Table:
        """List the neighbours of many words, far faster than one by one."""
    def thesaurus(self, *, output: str | Path | None = None, n: int = 10, metric: MetricLike = None) -> Thesaurus:
        """Write the neighbours of the whole vocabulary: word, rank, neighbour and score."""
    def neighbours(self, word: str, n: int = 10, *, metric: MetricLike = None) -> Table:
        """List the words closest to a word."""
    def similarity(self, a: str, b: str, *, metric: MetricLike = None) -> float:
        """Say how alike two words are."""
    def distance(self, a: str, b: str, *, metric: MetricLike = None) -> float:
        """Say how far apart two words are."""
    def dimensions(self, *numbers: int, n: int = 8) -> Table:
        """Show the words and features at both ends of latent dimensions, by default the first five."""
    def odd_one_out(self, *words: str, metric: MetricLike = None) -> OddOneOut:
        """Find the word that is least like the others."""
    def clusters(self, *words: str, k: int | None = None, file: str | Path | None = None, method: Literal["bisection", "k-means", "hierarchical"] = "bisection", seed: int = 0, metric: MetricLike = None) -> Clusters:
        """Put a list of words into clusters, each with its most central word first."""
    def norms(self, file: str | Path, *, scale: list[str] | None = None, output: str | Path | None = None, folds: int = 10, seed: int = 0, encoding: str | None = None) -> Norms:
        """Learn rated scales, such as valence, from a table of words, and estimate them for every word."""
    def similarities(self, file: str | Path, *, also: Sequence[Model | str] = (), columns: tuple[str, str] | None = None, output: str | Path | None = None, metric: MetricLike = None, encoding: str | None = None) -> Similarities:
        """Add each model's similarities to a table of word pairs.

        A pair that a model cannot score gets NA, and the column `missing` names the word.
        """
    def slot_fit(self, verb: str, slot: str, *nouns: str, fillers: int = 20, metric: MetricLike = None) -> SlotFit:
        """Say how well nouns fit a slot of a structured model, as in `eat obj bread stone`.

        The fit is a noun's similarity to the centroid of the slot's typical fillers, by local mutual
        information (Baroni and Lenci 2010). A noun is left out of its own prototype.
        """
    def synonym_questions(self, *, n: int = 80, seed: int = 0, output: str | Path | None = None) -> Table:
        """Generate synonym questions about a model's words from WordNet. No person has checked them.

        The target and the answer share their first sense. The distractors have the same part of speech,
        are about as common as the answer, and have no relation to the target.
        """
    neighbors = neighbours
