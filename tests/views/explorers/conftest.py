from typing import NamedTuple

import ipywidgets
import pytest


class Explorer(NamedTuple):
    """An explorer's widgets, with the controls and buttons by their labels."""

    controls: dict
    caption: ipywidgets.HTML
    picture: ipywidgets.Image


@pytest.fixture
def last_explorer(monkeypatch):
    """A function that returns the explorer which was displayed last."""
    displayed = []
    real_box = ipywidgets.VBox

    def record_box(children):
        displayed.append(children)
        return real_box(children)

    monkeypatch.setattr(ipywidgets, "VBox", record_box)
    monkeypatch.setattr("IPython.display.display", lambda *_, **__: None)

    def find():
        *rows, picture = displayed[-1]
        widgets = [widget for row in rows for widget in getattr(row, "children", [row])]
        (caption,) = (widget for widget in widgets if isinstance(widget, ipywidgets.HTML))
        controls = {widget.description: widget for widget in widgets if widget is not caption}
        return Explorer(controls, caption, picture)

    return find


@pytest.fixture
def assert_sliders_work_at_both_ends(last_explorer):
    """A function that takes the last explorer's sliders to their ends, and looks for errors."""

    def check(leave=""):
        controls, caption, picture = last_explorer()
        sliders = [
            control
            for name, control in controls.items()
            if isinstance(control, ipywidgets.FloatSlider) and name != leave
        ]
        assert len(sliders) >= 3
        for end in ("max", "min"):
            for slider in sliders:
                slider.value = getattr(slider, end)
                assert picture.layout.visibility == "visible", caption.value

    return check
