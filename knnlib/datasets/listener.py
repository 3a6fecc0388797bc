"""A simulated listener, the running example of the first chapter."""

from typing import Any, Unpack

import numpy as np

from knnlib._utils.validation import check_count
from knnlib.datasets.dataset import Options, build_dataset

FEATURE_NAMES = ["tempo", "energy", "danceability", "acousticness"]

# Each of the listener's two preferences has a prototype track and a scale for each feature.
PROTOTYPES = np.array([[124, 0.78, 0.75, 0.15], [92, 0.22, 0.40, 0.85]])
FEATURE_SCALES = np.array([[40, 0.22, 0.22, 0.45], [60, 0.20, 0.45, 0.25]])


def make_listener(n_tracks: int = 200, random_state: int = 0, **options: Unpack[Options]) -> Any:
    """Simulate tracks and whether one listener liked them. No real person or track is involved.

    The features are ``tempo``, in beats per minute, and ``energy``, ``danceability`` and
    ``acousticness``, each from 0 to 1. The listener prefers two kinds of music, dance music and
    quiet acoustic music, so the classes are not linearly separable. The target ``liked`` (1 or 0)
    is drawn with the probability in the column ``chance_liked``, which decreases with the distance
    to the nearer of two prototype tracks.

    Parameters
    ----------
    n_tracks : int, default 200
    random_state : int, default 0
        The same seed gives the same tracks.
    **options
        See :class:`Options`.

    Examples
    --------
    >>> make_listener()
    <simulated listener: 200 rows, 4 features, target liked>
    """
    check_count(n_tracks, "n_tracks")
    rng = np.random.default_rng(random_state)
    energy = rng.beta(1.6, 1.6, n_tracks)
    noise = rng.normal(size=(3, n_tracks))
    tempo = np.clip(95 + 45 * energy + 22 * noise[0], 55, 200).round()
    danceability = _apply_sigmoid(1.2 * (energy - 0.4) + 0.95 * noise[1])
    acousticness = _apply_sigmoid(4 * (0.47 - energy) + 1.1 * noise[2])
    tracks = np.column_stack([tempo, energy, danceability, acousticness]).round(2)

    scaled_differences = (tracks[:, None] - PROTOTYPES) / FEATURE_SCALES
    prototype_distances = np.linalg.norm(scaled_differences, axis=2).min(axis=1)
    probabilities = _apply_sigmoid(7 * (1.3 - prototype_distances))
    liked = (rng.random(n_tracks) < probabilities).astype(int)

    columns = dict(zip(FEATURE_NAMES, tracks.T, strict=True))
    columns |= {"liked": liked, "chance_liked": probabilities}
    return build_dataset("simulated listener", columns, "liked", FEATURE_NAMES, **options)


def _apply_sigmoid(x: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-x))
