"""Group labelled points by class, and compute the contours of decision regions."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

PredictFunction = Callable[[NDArray[np.float64]], ArrayLike]
DEFAULT_RESOLUTION = 150


def grid(
    xlim: Sequence[float], ylim: Sequence[float], resolution: int = DEFAULT_RESOLUTION
) -> NDArray[np.float64]:
    """Return ``resolution ** 2`` evenly spaced points of a rectangle, in row-major order.

    Examples
    --------
    >>> grid((0, 1), (5, 7), resolution=2).tolist()
    [[0.0, 5.0], [1.0, 5.0], [0.0, 7.0], [1.0, 7.0]]
    """
    xs, ys = np.meshgrid(
        np.linspace(xlim[0], xlim[1], resolution), np.linspace(ylim[0], ylim[1], resolution)
    )
    return np.column_stack([xs.ravel(), ys.ravel()])


def check_points(points: ArrayLike) -> NDArray[np.float64]:
    """Validate ``points`` and return it as a float array of shape (n, 2)."""
    array = np.asarray(points, dtype=float)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise ValueError(f"points must have shape (2,) or (n, 2); got {array.shape}.")
    return array.reshape(-1, 2)


def split_by_class(
    X: ArrayLike, y: ArrayLike, classes: Sequence[Any]
) -> Iterator[NDArray[np.float64]]:
    """Yield the points of each class. Raise ValueError for a label not in ``classes``."""
    points, labels = check_points(X), np.asarray(y)
    if labels.shape != (len(points),):
        raise ValueError(f"y must have shape ({len(points)},) to match X; got {labels.shape}.")
    class_masks = [labels == label for label in classes]
    is_known = np.any([np.zeros(len(points), bool), *class_masks], axis=0)
    if not is_known.all():
        raise ValueError(
            f"y contains the label {labels[~is_known][0]}, which is not in classes={list(classes)}."
        )
    for mask in class_masks:
        yield points[mask]


def compute_class_contours(
    labels: ArrayLike, classes: Sequence[Any]
) -> Iterator[list[NDArray[Any]]]:
    """Yield the closed contours of each class, given the labels of a :func:`grid`.

    Coordinates range from 0 to 1. Holes and outer boundaries have opposite winding orders.
    """
    flat_labels = np.asarray(labels).ravel()
    resolution = math.isqrt(flat_labels.size)
    if resolution < 2 or resolution * resolution != flat_labels.size:
        raise ValueError(
            "labels must have resolution ** 2 elements, with resolution >= 2; "
            f"got {flat_labels.size}."
        )
    coordinates = np.linspace(0, 1, resolution)
    for label in classes:
        indicator = (flat_labels == label).reshape(resolution, resolution).astype(float)
        padded = np.pad(indicator, 1, mode="edge")
        slices = [slice(offset, offset + resolution) for offset in range(3)]
        windows = (padded[rows, columns] for rows in slices for columns in slices)
        local_mean = sum(windows) / 9
        # The 3 × 3 box filter reduces aliasing. With these weights, `smoothed` is above 0.5
        # exactly where `indicator` is 1, so every grid point stays in the region of its class.
        smoothed = 0.48 * indicator + 0.52 * local_mean
        generator = contourpy.contour_generator(
            coordinates, coordinates, smoothed, fill_type="OuterOffset"
        )
        polygons: Any = generator.filled(0.5, 2)
        yield [
            contour
            for xy, offsets in zip(*polygons, strict=True)
            for contour in np.split(xy, offsets[1:-1])
        ]
