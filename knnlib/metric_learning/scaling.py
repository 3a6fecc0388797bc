"""Feature scaling for the learners, which makes their defaults independent of the units of X."""

import numpy as np

from knnlib._utils.validation import Array
from knnlib.preprocessing import StandardScaler


def compute_mean_and_scale(X: Array, standardize: bool) -> tuple[Array, Array]:
    """Return the mean and the scale of each feature.

    With ``standardize``, the scale is the feature's standard deviation. Otherwise all features
    have the same scale: the root mean square standard deviation of the non-constant features.
    """
    scaler = StandardScaler().fit(X)
    is_varying = (X[0] != X).any(axis=0)
    if standardize or not is_varying.any():
        return scaler.mean_, scaler.scale_
    common_scale = np.hypot.reduce(scaler.scale_[is_varying]) / np.sqrt(is_varying.sum())
    return scaler.mean_, np.full(X.shape[1], common_scale)
