"""Say why an agent looks where it does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lookwalk.errors import InputError, require_range
from lookwalk.gaze.state import REASONS
from lookwalk.gaze.stepping import Gazers

TERMS = ["angle", "distance", "priority", "sound", "motion"]


def explain_choice(gazers: Gazers, agent: int = 0, *, names: Sequence[str] = ()) -> pd.DataFrame:
    """Each target at the last tick: its weighted terms, novelty, utility and outcome."""
    from lookwalk.gaze import attention

    if gazers._scene is None:
        raise InputError("Nothing has been chosen yet: call step_gaze first.")
    require_range("agent", agent, 0, len(gazers._agents) - 1)
    own, settings, novelty = gazers._agents[agent], gazers._record[0], gazers._novelty[agent]
    if len(names) not in (0, len(novelty)):
        raise InputError(f"There are {len(novelty)} targets, and {len(names)} names.")
    rows, outcomes = [], []
    for at in range(len(novelty)):
        *terms, cosine = attention.terms(own, agent, at, gazers._scene, settings)
        rows.append(terms)
        if at == own["target"]:
            outcomes.append(f"chosen: {REASONS[own['reason']]}")
        elif np.isnan(cosine):
            outcomes.append("excluded: absent")
        elif cosine < attention.least_cosines(settings)[0]:
            outcomes.append("excluded: outside the field of view")
        elif not attention.cell(gazers._scene[5], agent, at):
            outcomes.append("excluded: no line of sight")
        else:
            outcomes.append("passed over")
    table = pd.DataFrame(rows, columns=TERMS).assign(novelty=novelty)
    table.insert(0, "target", list(names) or range(len(novelty)))
    return table.assign(utility=table[TERMS].sum(axis=1, skipna=False) * novelty, outcome=outcomes)
