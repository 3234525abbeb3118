import json
import re

from lookwalk import views


def test_the_page_plays_the_whole_walk_under_an_escaped_name(short_walk):
    page = views.replay({"<b>": short_walk})
    assert "<option>&lt;b&gt;</option>" in page
    (figure,) = re.findall(r'<script type="application/json">(.*?)</script>', page)
    frames = json.loads(figure)["frames"]
    pelvis_x_m = [frame["data"][0]["x"][0] for frame in frames]
    assert abs(pelvis_x_m[-1] - pelvis_x_m[0] - 2) < 0.1
