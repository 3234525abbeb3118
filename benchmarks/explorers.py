"""How quickly the explorers answer in Chromium, on the demo study at the paper's size."""

import tempfile
from functools import partial
from pathlib import Path

from jupyterlab_driver import answer_s, chromium, drag, find_chromium, jupyterlab, run_all
from lookwalk.runs.configuration.projects import start_project
from measuring import report

SLIDERS = {
    "01_preprocessing": ["yaw_cutoff_hz"],
    "02_segmentation": ["state_window_s", "rapid_percentile"],
    "03_profiles": ["steady_percentile"],
    "04_loso_evaluation": ["scan_amplitude_deg"],
    "10_gaze_control": ["azimuth_deg"],
}


def main() -> None:
    with tempfile.TemporaryDirectory() as project:
        start_project(Path(project))
        with jupyterlab(Path(project)) as (address, token), chromium() as browser:
            for notebook, sliders in SLIDERS.items():
                url = f"{address}lab/tree/notebooks/{notebook}.ipynb?reset&token={token}"
                with run_all(browser, url, len(sliders)) as page:
                    for explorer, name in zip(
                        page.locator(".lookwalk-explorer").all(), sliders, strict=True
                    ):
                        moves = [
                            partial(drag, explorer, name, share)
                            for share in (0.8, 0.2, 0.9, 0.4, 0.7)
                        ]
                        slowest = max(answer_s(explorer, move) for move in moves)
                        report(f"{notebook}, {name}: slowest of five", slowest, "s", most=0.5)


if __name__ == "__main__":
    main() if find_chromium() else print("The explorers were not timed: chromium was not found.")
