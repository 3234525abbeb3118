"""What all explorers share: controls above a picture that is redrawn whenever one changes."""

import html
import io
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lookwalk.errors import LookwalkError

if TYPE_CHECKING:
    from ipywidgets import Widget
    from matplotlib.figure import Figure
    from PIL.Image import Image

# A Matplotlib figure, a Pillow image, or the text of an SVG.
Drawing: TypeAlias = "Figure | Image | str"

PICTURE_WIDTH_PX = 810
ERROR_COLOUR = "#B03A00"
CONTROL_STYLE = {"style": {"description_width": "205px"}, "layout": {"width": "425px"}}
PNG_COMPRESSION = 1  # the fastest, since the user is waiting


class EncodedImage(NamedTuple):
    """A picture as an image widget takes it.

    Attributes
    ----------
    format
        The MIME subtype: `png` or `svg+xml`.
    content
        The bytes of the file.
    """

    format: str
    content: bytes


def explore(
    draw: Callable[..., tuple[Drawing, str]],
    controls: dict[str, "Widget"],
    *,
    follow: Callable[[str], None] | None = None,
) -> None:
    """Show controls above a picture and a caption, which are redrawn when a control changes.

    The first picture is stored with the cell, so it stands in wherever widgets cannot run. An
    error in drawing it is raised, where `ipywidgets.interact` would swallow it. A later error is
    shown in place of the picture.

    Parameters
    ----------
    draw
        Takes each control's value as a keyword argument. Returns a drawing (a Matplotlib figure,
        a Pillow image or the text of an SVG) and a caption.
    controls
        Widgets, by the name of the argument that each sets. That is also its default label.
    follow
        Called with the name of the control that changed. It may set other controls, and the
        picture is then drawn once.

    Examples
    --------
    >>> def draw(radius):
    ...     return f'<svg><circle r="{radius}"/></svg>', f"A radius of {radius:g}."
    >>> explore(draw, {"radius": slider(10, 1, 50, 1)})  # doctest: +SKIP
    """
    import ipywidgets

    picture = picture_widget()
    caption = ipywidgets.HTML()
    updating = threading.Lock()

    def redraw() -> None:
        drawing, text = draw(**{name: control.value for name, control in controls.items()})
        with picture.hold_sync():
            picture.format, picture.value = encode_drawing(drawing)
        picture.layout.visibility = "visible"
        caption.value = caption_html(text)

    def on_change(name: str, _change: object) -> None:
        if not updating.acquire(blocking=False):  # `follow` has set another control
            return
        try:
            if follow:
                follow(name)
            redraw()
        except Exception as error:
            message = str(error) if isinstance(error, LookwalkError) else repr(error)
            picture.layout.visibility = "hidden"
            caption.value = caption_html(message, ERROR_COLOUR)
        finally:
            updating.release()

    redraw()
    for name, control in controls.items():
        control.description = control.description or name
        control.observe(partial(on_change, name), "value")
    display_explorer([control_row(controls.values()), caption], picture)


def slider(value: float, low: float, high: float, step: float) -> "Widget":
    """Make a slider for `explore`. It reports its value on release, not during a drag.

    Parameters
    ----------
    value
        The starting value.
    low, high
        The ends of its range, which is widened if need be to take in `value`.
    step
        The smallest change.

    Returns
    -------
    ipywidgets.FloatSlider
        The slider.

    Examples
    --------
    >>> slider(7, 0, 5, 0.5).max
    7.0
    """
    import ipywidgets

    return ipywidgets.FloatSlider(
        value,
        min=min(low, value),
        max=max(high, value),
        step=step,
        continuous_update=False,
        readout_format=".0f" if step >= 1 else ".2f",
        **CONTROL_STYLE,
    )


def menu(options: Iterable[Any], value: Any = None) -> "Widget":
    """Make a drop-down menu for `explore`.

    Parameters
    ----------
    options
        The values, or pairs of a label and a value.
    value
        The starting value. By default, the first.

    Returns
    -------
    ipywidgets.Dropdown
        The menu.

    Examples
    --------
    >>> menu(["standing", "walking"]).value
    'standing'
    """
    import ipywidgets

    # To ipywidgets, an explicit None means that nothing is selected.
    selection = {} if value is None else {"value": value}
    return ipywidgets.Dropdown(options=list(options), **selection, **CONTROL_STYLE)


def control_row(controls: Iterable["Widget"]) -> "Widget":
    """Lay controls out side by side, wrapping at the edge of the page.

    Parameters
    ----------
    controls
        From left to right.

    Returns
    -------
    ipywidgets.HBox
        The row.
    """
    import ipywidgets

    return ipywidgets.HBox(list(controls), layout={"flex_flow": "row wrap"})


def picture_widget() -> "Widget":
    """Make the widget that holds an explorer's picture.

    Returns
    -------
    ipywidgets.Image
        An empty image, which shrinks to fit a narrow page.
    """
    import ipywidgets

    return ipywidgets.Image(layout={"max_width": "100%", "width": f"{PICTURE_WIDTH_PX}px"})


def display_explorer(rows: list["Widget"], picture: "Widget") -> None:
    """Display widgets above a picture, which stands in for them wherever they cannot run.

    Parameters
    ----------
    rows
        The controls and the caption, from the top down.
    picture
        An image widget that already holds its first picture.
    """
    import ipywidgets
    from IPython.display import display

    box = ipywidgets.VBox([*rows, picture]).add_class("lookwalk-explorer")
    content = bytes(picture.value)
    bundle = box._repr_mimebundle_()
    bundle[f"image/{picture.format}"] = content if picture.format == "png" else content.decode()
    bundle["text/plain"] = "An explorer"
    display(bundle, raw=True)


def encode_drawing(drawing: Drawing) -> EncodedImage:
    """Encode a drawing for an image widget.

    Parameters
    ----------
    drawing
        A Matplotlib figure, a Pillow image, or the text of an SVG.

    Returns
    -------
    EncodedImage
        An SVG as it is, and anything else as a PNG.
    """
    if isinstance(drawing, str):
        return EncodedImage("svg+xml", drawing.encode())
    stream = io.BytesIO()
    if hasattr(drawing, "savefig"):
        options = {"compress_level": PNG_COMPRESSION}
        drawing.savefig(stream, format="png", dpi=100, pil_kwargs=options)
    else:
        drawing.save(stream, "png", compress_level=PNG_COMPRESSION)
    return EncodedImage("png", stream.getvalue())


def caption_html(text: str, colour: str = "inherit") -> str:
    """Format plain text as a caption.

    Parameters
    ----------
    text
        Shown as it is, with its line breaks: it is read neither as HTML nor as mathematics.
    colour
        A CSS colour.

    Returns
    -------
    str
        An HTML paragraph.
    """
    style = (
        f"color: {colour}; line-height: 1.4; max-width: {PICTURE_WIDTH_PX}px; white-space: pre-line"
    )
    return f'<p class="mathjax_ignore tex2jax_ignore" style="{style}">{html.escape(text)}</p>'
