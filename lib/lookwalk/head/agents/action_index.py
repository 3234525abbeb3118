"""Check and resolve the `action` argument that both kinds of crowd are stepped with."""

import numpy as np
from numpy.typing import ArrayLike

from lookwalk.errors import InputError, require_choice


def action_index(action: str | ArrayLike, actions: tuple[str, ...], agent_count: int) -> np.ndarray:
    """Resolve what a crowd's agents are doing to indices into its actions.

    Parameters
    ----------
    action
        One name or index for all agents, or an index for each.
    actions
        The actions that the crowd has profiles for.
    agent_count
        The number of agents.

    Returns
    -------
    numpy.ndarray
        Indices into `actions`, of shape () or (agents,).

    Raises
    ------
    InputError
        If the name is unknown, or the indices have the wrong shape, type or range.
    """
    if isinstance(action, str):
        require_choice("action", action, actions)
        return np.array(actions.index(action))
    index = np.asarray(action)
    is_well_formed = index.shape in ((), (agent_count,)) and index.dtype.kind in "iu"
    if not is_well_formed or index.min() < 0 or index.max() >= len(actions):
        raise InputError(
            f"action must be a name, or for each of the {agent_count} agents "
            f"an index from 0 to {len(actions) - 1}."
        )
    return index
