"""Pictures. Each is a matplotlib figure in Python, and a file from `dsm plot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

from dsmcore import Model, load
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.toolkit import dense, lookup, only_for, stored_model
from dsmcore_builtin.queries.evidence.features import has_features
from dsmcore_builtin.queries.needs import is_dense
from dsmcore_builtin.queries.options import EncodingOption, MetricOption, WhereOption
from dsmcore_builtin.queries.pictures.chosen import Words, choose
from dsmcore_builtin.queries.pictures.projection import FEWEST, NAMES, Method, project

if TYPE_CHECKING:
    from dsmcore.toolkit import Picture


_File: TypeAlias = Annotated[Path | None, "A list of words, or a table of words and their classes."]
_Around: TypeAlias = Annotated[int, "Add this many neighbours of each word, in its colour."]
_Title: TypeAlias = Annotated[str | None, "The title.  [default: the model's name]"]
_MOST_POINTS, _MOST_ROWS, _MOST_CELLS, _MOST_CHANGED = 1500, 600, 200, 100


def plot_map(
    model: Model,
    *words: Words,
    file: _File = None,
    around: _Around = 0,
    method: Annotated[Method, "How to place the words."] = "mds",
    metric: MetricOption = None,
    seed: Annotated[int, "Decides where t-SNE starts."] = 0,
    title: _Title = None,
) -> "Picture":
    """Draw a semantic map, with alike words close together."""
    from dsmcore_builtin.queries.pictures.points import without_scales, word_points

    if method not in NAMES or not 0 <= seed < 2**32:
        raise DsmError(f"The method is one of {', '.join(NAMES)}, and the seed is from 0 to {2**32 - 1}.")
    chosen = choose(model, words, file, around, metric)
    chosen = chosen.between(FEWEST[method], _MOST_POINTS, f"A map by {NAMES[method]}")
    points, caption = project(chosen, method, seed)
    with word_points(chosen, points, _titled(model, title)) as (picture, axes):
        without_scales(axes, caption)
    return picture


def plot_dendrogram(
    model: Model,
    *words: Words,
    file: _File = None,
    around: _Around = 0,
    metric: MetricOption = None,
    title: _Title = None,
) -> "Picture":
    """Draw the tree of an average-link clustering."""
    from dsmcore_builtin.queries.pictures.trees import dendrogram

    chosen = choose(model, words, file, around, metric).between(2, _MOST_ROWS, "A dendrogram")
    return dendrogram(chosen, _titled(model, title))


def plot_graph(
    model: Model,
    *words: Words,
    file: _File = None,
    around: _Around = 12,
    links: Annotated[int, "Link each word to this many of the nearest in the picture."] = 2,
    metric: MetricOption = None,
    title: _Title = None,
) -> "Picture":
    """Draw words and their neighbours as a graph, or write it to a .graphml file."""
    from dsmcore_builtin.queries.pictures.graph import neighbour_graph

    if links < 1:
        raise DsmError(f"Give each word at least one link, not {links}.")
    chosen = choose(model, words, file, around, metric).between(2, _MOST_POINTS, "A graph")
    return neighbour_graph(chosen, links, _titled(model, title))


def plot_heatmap(
    model: Model,
    *words: Words,
    file: _File = None,
    around: _Around = 0,
    cluster: Annotated[bool, "Put alike words next to each other."] = True,
    metric: MetricOption = None,
    title: _Title = None,
) -> "Picture":
    """Draw the similarity of every word with every other."""
    from dsmcore_builtin.queries.pictures.trees import heat_map

    chosen = choose(model, words, file, around, metric).between(2, _MOST_CELLS, "A heat map")
    return heat_map(chosen, _titled(model, title), cluster)


@only_for(has_features)
def plot_features(
    model: Model,
    x: str,
    y: str,
    *words: Words,
    file: _File = None,
    around: _Around = 0,
    counts: Annotated[bool, "Show counts in the text, not scaled scores."] = False,
    where: WhereOption = None,
    title: _Title = None,
) -> "Picture":
    """Draw words by how strongly they go with the features X and Y."""
    from dsmcore_builtin.queries.evidence.counting.counts import cell_counts
    from dsmcore_builtin.queries.evidence.parts import part_of
    from dsmcore_builtin.queries.pictures.points import on_axes

    if where and not counts:
        raise DsmError("Scores are those of the whole corpus. Use `where` with `counts` (--counts).")
    space, unit = model.scaled, "count" if counts else "score"
    columns = []
    for feature in x, y:
        spelled = (lookup(model).meant if feature in space.features else lookup(model).spell)(feature)
        if (column := space.features.position(spelled)) is None:
            hint = did_you_mean(feature, space.features, 3)
            raise DsmError(f"{model.name!r} has no feature {feature!r}.{hint}")
        columns.append(column)
    chosen = choose(model, words, file, around, None).between(1, _MOST_POINTS, "The picture")
    features = [space.features[column] for column in columns]
    if counts:
        points = cell_counts(model, chosen.terms, features, part_of(model, where)).astype(float)
    else:
        points = dense(space.cells[space.terms.positions(chosen.terms)][:, columns]) / space.denominator
    names = [f"{unit} with {feature}" for feature in features]
    return on_axes(chosen, points, names, _titled(model, title))


@only_for(is_dense)
def plot_dimensions(
    model: Model, x: int, y: int, *words: Words, file: _File = None, around: _Around = 0, title: _Title = None
) -> "Picture":
    """Draw words on the dimensions X and Y, numbered from 1."""
    from dsmcore_builtin.queries.pictures.points import on_axes

    if model.space.is_sparse:
        raise DsmError(f"{model.name!r} has features, not dimensions. Use plot_features (dsm plot features).")
    if not 1 <= min(x, y) <= max(x, y) <= model.space.shape[1]:
        raise DsmError(f"{model.name!r} has the dimensions 1 to {model.space.shape[1]}, not {x} and {y}.")
    chosen = choose(model, words, file, around, None).between(1, _MOST_POINTS, "The picture")
    names = [f"dimension {x}", f"dimension {y}"]
    return on_axes(chosen, dense(chosen.vectors[:, [x - 1, y - 1]]), names, _titled(model, title))


@only_for(lambda model: "singular_values" in model.space.parts)
def plot_singular_values(model: Model, *, title: _Title = None) -> "Picture":
    """Draw the singular values, and the variance that the dimensions keep."""
    from dsmcore_builtin.queries.pictures.charts import singular_values

    return singular_values(model.singular_values, model.variance_explained, _titled(model, title))


def plot_ratings(
    model: Model,
    data: str,
    *,
    labels: Annotated[int, "Name this many of the pairs on which they differ most."] = 8,
    metric: MetricOption = None,
    encoding: EncodingOption = None,
) -> "Picture":
    """Draw the model's similarities against human ratings, from a file or a named set."""
    from dsmcore import evaluate
    from dsmcore_builtin.queries.pictures.charts import ratings

    if not 0 <= labels <= _MOST_POINTS:
        raise DsmError(f"Label from 0 to {_MOST_POINTS:,} pairs, not {labels}.")
    result = evaluate(model, "similarity", data, metric=metric, items=True, resamples=0, encoding=encoding)
    return ratings(result, labels)


def plot_change(
    model: Model,
    other: Model | str,
    word: str,
    *,
    n: Annotated[int, "How many neighbours to take from each model."] = 10,
    title: Annotated[str | None, "The title."] = None,
) -> "Picture":
    """Draw how a word's neighbours differ between two models, such as two periods."""
    from dsmcore_builtin.queries.pictures.charts import changed_company

    if not 1 <= n <= _MOST_CHANGED:
        raise DsmError(f"Take from 1 to {_MOST_CHANGED} neighbours, not {n}.")
    return changed_company((model, load(other, stored_model(model).store)), word, n, title)


def _titled(model: Model, title: str | None) -> str:
    return model.name if title is None else title
