import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lookwalk import InputError, place
from lookwalk._io.yaml_parsing import MAX_YAML_DEPTH, parse_yaml

WORDS = st.sampled_from(["a", "b", "c", "wall"])
MAPPINGS = st.dictionaries(WORDS, WORDS)


def parse(text):
    return parse_yaml(text, Path("my.yaml"))


@given(MAPPINGS, MAPPINGS, MAPPINGS, st.sampled_from(["*x", "[*x, *y]", "[*y, *x]", "[]"]))
def test_merges_agree_with_pyyaml(first, second, own, sources):
    entries = [*(f"{key}: {value}" for key, value in own.items()), f"<<: {sources}"]
    text = f"x: &x {json.dumps(first)}\ny: &y {json.dumps(second)}\n"
    text += f"z: &z {{{', '.join(entries)}}}\nagain: {{<<: *z}}"
    assert parse(text) == yaml.safe_load(text)


def test_a_wall_that_is_merged_from_another_has_its_height_and_its_own_path(tmp_path):
    (tmp_path / "scene.yaml").write_text(
        "walls:\n  a: &w {path_m: [[0, 0], [6, 0]], height_m: 3}\n"
        "  b: {<<: *w, path_m: [[0, 4], [6, 4]]}\n"
    )
    scene = place.load_scene(tmp_path / "scene.yaml")
    corners = scene.triangles[scene.owners == scene.elements.index("b")]
    assert (corners[..., 1].mean(), corners[..., 2].max()) == pytest.approx((4, 3))


def test_a_quoted_merge_key_is_a_name():
    assert parse("'<<': a") == {"<<": "a"}


def chain(link, count, first="x"):
    """Each value is the link, with the value before it in the place of every @."""
    lines = [f"k{n}: &k{n} {link.replace('@', f'*k{n - 1} ')}" for n in range(1, count)]
    return "\n".join([f"k0: &k0 {first}", *lines])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: a is set twice"),
        ("a: &a {b: 1}\nc: {<<: *a, b: 2, b: 3}", "b is set twice"),
        ("a: &a {b: 1}\nc: {<<: *a, <<: *a}", "<< is set twice"),
        ("a: {<<: 3}", "merges only"),
        ("a: {{b}}", "a name is plain text"),
        ("a: &a [*a]", "inside what it stands for"),
        ("a: &a {<<: *a}", "inside what it stands for"),
        ("a: \0", "not valid YAML"),
        (chain("[@, @, @, @, @, @, @, @, @]", 12), "limit of 4 MiB"),
        (chain("{<<: [@, @, @, @, @, @, @, @, @]}", 12, "{a: b}"), "limit of 4 MiB"),
        (chain("[@, @, @, @, @, @, @, @, @]", 4, "x" * 10_000), "limit of 4 MiB"),
        (chain("[@]", 2000), "limit of 50 levels"),
        ("a: " + "[" * 5000 + "]" * 5000, "limit of 50 levels"),
        ("- " * 5000 + "a", "limit of 50 levels"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=f"(?s)my.yaml.*{cause}"):
        parse(text)


def test_nesting_at_the_limit():
    text = "[" * MAX_YAML_DEPTH + '"a"' + "]" * MAX_YAML_DEPTH
    assert parse(text) == json.loads(text)
    with pytest.raises(InputError, match="levels"):
        parse(f"[{text}]")
