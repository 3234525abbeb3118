from lookwalk import views


def test_each_footstep_is_drawn_where_it_falls(short_walk):
    _, (ax,) = views.panels([""])
    views.draw_footsteps(ax, short_walk)
    outlines = {polygons.get_label(): polygons.get_paths() for polygons in ax.collections}
    for side in ("left", "right"):
        footsteps = short_walk.footsteps.query("side == @side")[["x_m", "y_m"]].to_numpy()
        assert len(footsteps) >= 2
        for outline, footstep in zip(outlines[side], footsteps, strict=True):
            assert outline.contains_point(footstep)
