import grimp
import numpy as np
import xarray as xr

from lookwalk import head


def test_it_has_the_faults_of_real_exports():
    recordings = head.synthesize_recordings(participants=2)
    cohort = head.clean(head.resample(recordings))
    files = head.describe_recordings(recordings)
    quality = head.quality_table(files, cohort, head.measure_drift(cohort))
    assert len(quality) == 2 * 6 * 5
    assert quality["rate_hz"].between(7.8, 10).all()
    assert quality["duration_s"].between(179, 420).all()
    assert (quality[["duplicates", "artifacts", "invalid_rows", "gaps"]].sum() > 0).all()
    assert any((np.abs(np.diff(recording["yaw"])) > 300).any() for recording in recordings)
    assert cohort.origin == "synthetic"


def test_a_recording_depends_only_on_the_seed_and_its_names(recordings):
    def alone(seed):
        return head.synthesize_recordings(
            participants=1, sessions=1, duration_s=60, actions=["walking"], seed=seed
        )[0]

    xr.testing.assert_identical(alone(0), recordings[2])
    assert not alone(1).equals(recordings[2])


def test_it_shares_no_code_with_the_agents():
    graph = grimp.build_graph("lookwalk", cache_dir=None)
    agents = graph.find_descendants("lookwalk.head.agents")
    imported = graph.find_upstream_modules("lookwalk.head.synthetic_cohort")
    assert "lookwalk.head.agents.state_machine" in agents
    assert "lookwalk.head.cohort" in imported
    assert imported.isdisjoint(agents)
