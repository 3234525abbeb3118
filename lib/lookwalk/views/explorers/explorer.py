"""Controls above a picture that is drawn again whenever one of them moves."""

import html
import io
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from lookwalk.errors import LookwalkError

if TYPE_CHECKING:
    from ipywidgets import Widget
    from matplotlib.figure import Figure
    from PIL.Image import Image

# A figure, a picture or the text of an SVG, and a caption.
Draw = Callable[..., tuple["Figure | Image | str", str]]
Follow = Callable[[str], None]
PROBLEM = "#B03A00"
CONTROL_STYLE = {"style": {"description_width": "205px"}, "layout": {"width": "425px"}}


def explore(draw: Draw, controls: dict[str, "Widget"], *, follow: Follow | None = None) -> None:
    """Show `draw(**values)`, which gives a figure and a caption, under the named controls.

    The first picture is stored with the cell, so it stands in wherever widgets cannot run. An
    error in it is raised, where `interact` would swallow it; a later one replaces the picture.
    `follow` is told the name of a control that moved, and may set others before the next drawing.
    """
    import ipywidgets

    picture = ipywidgets.Image(layout={"max_width": "100%", "width": "810px"})
    caption, busy = ipywidgets.HTML(), threading.Lock()

    def redraw() -> None:
        drawing, text = draw(**{name: control.value for name, control in controls.items()})
        with picture.hold_sync():
            picture.format, picture.value = encode(drawing)
        picture.layout.visibility, caption.value = "visible", paragraph(text)

    def on_change(name: str, _: object) -> None:
        if not busy.acquire(blocking=False):
            return
        try:
            if follow:
                follow(name)
            redraw()
        except Exception as error:
            cause = str(error) if isinstance(error, LookwalkError) else repr(error)
            picture.layout.visibility, caption.value = "hidden", paragraph(cause, PROBLEM)
        finally:
            busy.release()

    redraw()
    for name, control in controls.items():
        control.description = control.description or name
        control.observe(partial(on_change, name), "value")
    panel = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    show([panel, caption], picture)


def show(parts: list["Widget"], picture: "Widget") -> None:
    """Display widgets over a picture, which stands in for them wherever they cannot run."""
    import ipywidgets
    from IPython.display import display

    box = ipywidgets.VBox([*parts, picture]).add_class("lookwalk-explorer")
    still = bytes(picture.value)
    fallback = (
        {"image/png": still} if picture.format == "png" else {"image/svg+xml": still.decode()}
    )
    display(box._repr_mimebundle_() | fallback | {"text/plain": "An explorer"}, raw=True)


def slider(value: float, low: float, high: float, step: float) -> "Widget":
    """One that answers on release, and stretches to take in its starting value."""
    import ipywidgets

    ends = {"min": min(low, value), "max": max(high, value)}
    return ipywidgets.FloatSlider(
        value,
        step=step,
        continuous_update=False,
        readout_format=".0f" if step >= 1 else ".2f",
        **ends,
        **CONTROL_STYLE,
    )


def menu(options: Iterable[Any], value: Any = None) -> "Widget":
    import ipywidgets

    chosen = {} if value is None else {"value": value}
    return ipywidgets.Dropdown(options=list(options), **chosen, **CONTROL_STYLE)


def encode(drawing: "Figure | Image | str") -> tuple[str, bytes]:
    if isinstance(drawing, str):
        return "svg+xml", drawing.encode()
    buffer = io.BytesIO()
    if hasattr(drawing, "savefig"):
        drawing.savefig(buffer, format="png", dpi=100, pil_kwargs={"compress_level": 1})
    else:
        drawing.save(buffer, "png", compress_level=1)
    return "png", buffer.getvalue()


def paragraph(text: str, colour: str = "inherit") -> str:
    style = f"color: {colour}; line-height: 1.4; max-width: 810px; white-space: pre-line"
    return f'<p class="mathjax_ignore tex2jax_ignore" style="{style}">{html.escape(text)}</p>'
