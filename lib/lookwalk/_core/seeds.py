"""Random numbers from one seed, split by name."""

import hashlib
import json

import numpy as np


def named_generator(seed: int, *names: object) -> np.random.Generator:
    """Make a random stream that does not depend on what any other has drawn.

    Parameters
    ----------
    seed
        The run's seed.
    *names
        What the stream is for, such as a participant and an action. Each counts as its text.

    Returns
    -------
    numpy.random.Generator
        The same stream for the same seed and names.
    """
    label = json.dumps([int(seed), *map(str, names)]).encode()
    entropy = int.from_bytes(hashlib.sha256(label).digest()[:16], "big")
    return np.random.default_rng(entropy)
