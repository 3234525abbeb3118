"""The explorers, in Chromium against JupyterLab. Screenshots go to LOOKWALK_SCREENSHOTS, if set."""

import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from jupyterlab_driver import answer_s, control, drag, jupyterlab, run_all
from lookwalk.runs.configuration.projects import start_project
from support import ROOT, edit, write_export


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    project = tmp_path_factory.mktemp("lab")
    start_project(project)
    for path in project.glob("notebooks/*.ipynb"):
        if not path.name.startswith("00"):
            edit(path, 'study: str = \\"demo\\"', 'study: str = \\"smoke\\"')
    with jupyterlab(project, ROOT / "binder/workspace.json") as (address, token):
        yield project, address, token


def opened(browser, lab, notebook, explorers):
    _, address, token = lab
    place = f"/workspaces/{notebook[:2]}/tree/notebooks/{notebook}.ipynb" if notebook else ""
    return run_all(browser, f"{address}lab{place}?token={token}", explorers)


def caption(explorer):
    return explorer.locator(".widget-html p")


def assert_answers(explorer, change, name):
    words, picture = caption(explorer).inner_text(), explorer.locator("img").screenshot()
    answer_s(explorer, change)
    expect(caption(explorer)).not_to_have_text(words, timeout=60_000)
    assert explorer.locator("img").screenshot() != picture
    if folder := os.environ.get("LOOKWALK_SCREENSHOTS"):
        explorer.screenshot(path=Path(folder, f"{name}.png"))


def test_the_server_wants_its_token(browser, lab):
    page = browser.new_page()
    assert lab[1].startswith("http://127.0.0.1:")
    assert page.request.get(f"{lab[1]}api/contents").status == 403


def test_binders_workspace_opens_the_tour_which_needs_no_earlier_run(browser, lab, tmp_path):
    with opened(browser, lab, "", 3) as page:
        states, agents, upload = page.locator(".lookwalk-explorer").all()
        assert_answers(states, lambda: drag(states, "min_movement_deg", 0.95), "tour_states")
        expect(control(states, "state_window_s")).to_be_hidden()
        estimators = control(states, "profile_estimator").locator("select")
        assert_answers(states, lambda: estimators.select_option("windows"), "tour_estimator")
        assert_answers(states, lambda: drag(states, "state_window_s", 0.55), "tour_windows")
        assert_answers(agents, lambda: drag(agents, "scan_amplitude_deg", 0.9), "tour_agents")
        before = agents.locator("img").screenshot()
        time.sleep(1)
        assert agents.locator("img").screenshot() != before, "the heads should be moving"

        path = write_export(tmp_path / "my head ü.csv", seconds=45)
        header, *rows = path.read_text().splitlines()
        path.write_text(
            "\n".join(
                [
                    f"{header},device",
                    *(f"{row},{name}" for row in rows for name in ("<b>cap", "foot")),
                ]
            )
        )
        with path.open("a") as stream:
            stream.write(("\n" + " " * 999) * 11_000)  # past what Jupyter takes by default
        with page.expect_file_chooser() as chooser:
            upload.get_by_text("Your export").click()
        chooser.value.set_files(path)
        expect(caption(upload)).to_contain_text(
            "2 devices: <b>cap, foot. Set device", timeout=60_000
        )
        expect(upload.locator("img")).to_be_hidden()
        field = control(upload, "device").locator("input")
        field.fill("cap")
        field.press("Enter")
        expect(caption(upload)).to_contain_text("my head ü.csv: 45 s at 10.0 Hz", timeout=60_000)
        expect(caption(upload)).to_contain_text("Measured data")
        assert_answers(upload, lambda: drag(upload, "yaw_cutoff_hz", 0.02), "tour_upload")


@pytest.mark.parametrize(
    ("notebook", "explorers", "menu", "slider"),
    [
        # The last one first, since Run All must work in any order.
        ("04_loso_evaluation", 1, "recording", "directional_bias_deg"),
        ("01_preprocessing", 1, "recording", "yaw_cutoff_hz"),
        ("02_segmentation", 2, "recording", "yaw_cutoff_hz"),
        ("03_profiles", 1, "action", "yaw_cutoff_hz"),
        ("08_measured_motion", 1, "stance", "cutoff_hz"),
        ("10_gaze_control", 1, "binocular", "azimuth_deg"),
        ("11_virtual_human", 1, "persona", "time_s"),
    ],
)
def test_run_all_then_move_a_control(browser, lab, notebook, explorers, menu, slider):
    with opened(browser, lab, notebook, explorers) as page:
        explorer = page.locator(".lookwalk-explorer").first
        choices = control(explorer, menu).locator("select")
        last = choices.locator("option").count() - 1
        assert_answers(explorer, lambda: choices.select_option(index=last), f"{notebook}_menu")
        assert_answers(explorer, lambda: drag(explorer, slider, 0.1), notebook)
    assert list(lab[0].glob(f"outputs/smoke/*/{notebook}/*.png"))
