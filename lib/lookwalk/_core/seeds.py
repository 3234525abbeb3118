"""Random numbers from one seed, split by name."""

import hashlib
import json

import numpy as np


def named_generator(seed: int, *names: object) -> np.random.Generator:
    """A stream that depends on the seed and the names alone, not on what was drawn before."""
    label = json.dumps([int(seed), *map(str, names)]).encode()
    return np.random.default_rng(int.from_bytes(hashlib.sha256(label).digest()[:16], "big"))
