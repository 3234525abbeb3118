import json

import pytest

from motion_files import write_trc
from support import lookwalk

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_inspect_describes_a_trial(trc, mot):
    result = lookwalk("inspect", write_trc(trc), "-p", "forces", mot, "--json")
    summary = json.loads(result.stdout)
    expected = {
        "rate_hz": 100,
        "unit": "mm",
        "up": "+Y",
        "forward": "+X",
        "plates": 2,
        "mass_kg": 64,
    }
    assert summary.items() >= (expected | {"marker_set": "plug_in_gait", "problem": ""}).items()
    assert "left_heel: LHEE" in summary["landmarks"]
    assert summary["stances"] == ["left 0.00-3.00 s, measured", "right 0.00-3.00 s, measured"]
