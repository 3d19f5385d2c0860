"""The neighbour graph, drawn or as GraphML."""

from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from matplotlib.collections import LineCollection
from scipy.sparse.csgraph import shortest_path

from dsmcore import Table
from dsmcore.toolkit import Array, Picture, shown
from dsmcore_builtin.queries.pictures.chosen import Chosen
from dsmcore_builtin.queries.pictures.points import without_scales, word_points
from dsmcore_builtin.queries.pictures.projection import mds


def neighbour_graph(chosen: Chosen, links: int, title: str) -> Picture:
    similarities = (chosen.similarities + chosen.similarities.T) / 2
    linked = _linked(chosen, links)
    edges = np.argwhere(np.triu(linked))
    weights, points = similarities[*edges.T], _layout(linked)
    strengths = (weights - weights.min()) / (np.ptp(weights) or 1)
    with word_points(chosen, points, title) as (picture, axes):
        lines = LineCollection(list(points[edges]), linewidths=0.5 + 2 * strengths, color="#d0d5db", zorder=0)
        axes.add_collection(lines)
        without_scales(axes, f"A thicker line joins closer words, by {chosen.scorer.metric.name}")
    rows = ((chosen.terms[a], chosen.terms[b], weight) for (a, b), weight in zip(edges, weights, strict=True))
    picture.table = Table(("a", "b", "similarity"), rows, title)
    picture.writers[".graphml"] = partial(_write_graphml, chosen, edges, weights)
    return picture


def _linked(chosen: Chosen, links: int) -> Array:
    """Link each word to its nearest few in the picture, and to the centre that brought it in."""
    count = len(chosen.rows)
    others = np.where(np.eye(count), -np.inf, chosen.similarities)
    linked = np.zeros((count, count), bool)
    np.put_along_axis(linked, np.argsort(-others, axis=1, kind="stable")[:, :links], True, axis=1)
    linked[np.arange(count), chosen.brought_by] = True
    np.fill_diagonal(linked, False)
    return linked | linked.T


def _layout(linked: Array) -> Array:
    """Place the words by their distances along the links, with unconnected parts just beyond each other."""
    steps = shortest_path(linked, unweighted=True)
    return mds(np.minimum(steps, steps[np.isfinite(steps)].max() + 1) ** 0.8)[0]


def _write_graphml(chosen: Chosen, edges: Array, weights: Array, path: Path) -> None:
    add = ElementTree.SubElement
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = ("label", "node", "string"), ("class", "node", "string"), ("weight", "edge", "double")
    for name, owner, kind in keys:
        add(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph = add(root, "graph", edgedefault="undirected")
    for number, (term, name) in enumerate(zip(chosen.terms, chosen.classes, strict=True)):
        node = add(graph, "node", id=f"n{number}")
        add(node, "data", key="label").text = shown(term)  # XML cannot hold control characters.
        add(node, "data", key="class").text = shown(name)
    for (a, b), weight in zip(edges, weights.tolist(), strict=True):
        add(add(graph, "edge", source=f"n{a}", target=f"n{b}"), "data", key="weight").text = repr(weight)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
