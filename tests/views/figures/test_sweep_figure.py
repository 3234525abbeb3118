import numpy as np
import pandas as pd

from lookwalk import views


def test_a_sweeps_figure_shows_what_varies_and_only_that():
    rows = [
        {"a": a, "b": b, "agent": agent, "both": a * 10 + b, "first": a, "fixed": 1}
        for a in (2, 1)
        for b in (0, 4)
        for agent in ("common", "people")
    ]
    table = pd.DataFrame(rows)
    axes = views.draw_sweep(table, ["a", "b"]).axes

    panels = [(ax.get_title("left"), ax.get_xlabel()) for ax in axes]
    assert panels == [("both", "a"), ("first", "a"), ("both", "b")]
    mean_line = axes[0].lines[1]
    np.testing.assert_array_equal(mean_line.get_xydata(), [[1, 12], [2, 22]])
    assert mean_line.get_color() == views.COLOURS["common"]
    assert views.draw_sweep(table.drop(columns=["both", "first"]), ["a", "b"]) is None
