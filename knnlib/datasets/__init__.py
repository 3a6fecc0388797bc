"""The book's data sets. They are included in the package, so nothing is downloaded.

Each loader returns a :class:`Dataset` and accepts the keyword arguments of :class:`Options`.
"""

from knnlib.datasets.cohort import load_cohort
from knnlib.datasets.dataset import Dataset, Options
from knnlib.datasets.listener import make_listener
from knnlib.datasets.real import (
    load_house_votes,
    load_hypothyroid,
    load_optdigits,
    load_penguins,
    load_sotu,
    load_spect_heart,
    load_taipei_houses,
    load_vowel,
    load_wine,
    load_zoo,
)

__all__ = [
    "Dataset",
    "Options",
    "load_cohort",
    "load_house_votes",
    "load_hypothyroid",
    "load_optdigits",
    "load_penguins",
    "load_sotu",
    "load_spect_heart",
    "load_taipei_houses",
    "load_vowel",
    "load_wine",
    "load_zoo",
    "make_listener",
]
