import pytest
from rich.console import Console

from dsmcore.results.grid import Grid


@pytest.mark.parametrize("width", [14, 80])
@pytest.mark.parametrize("word", ["dog", "猫と犬", "cafe\u0301", "[bold]", "", "two\nlines", "a long phrase"])
def test_a_grid_looks_like_richs_table(width, word):
    def printed(thing):
        with (console := Console(width=width, color_system=None)).capture() as captured:
            console.print(thing)
        return captured.get()

    grid = Grid(["term", "score"], [[word, "0.5"], ["x", "-10.25"]], [False, True])
    assert printed(grid) == printed(grid._folded())
