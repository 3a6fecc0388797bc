"""The data set loaders and their keyword arguments."""

import subprocess
import sys
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets as sklearn_datasets
from sklearn.neighbors import KNeighborsClassifier

from knnlib import datasets

# Data set name: (file name, shape of the file, shape of `data` with dropna=True).
DATA_FILES = {
    "penguins": ("penguins.csv", (344, 8), (342, 4)),
    "wine": ("wine.csv", (178, 14), (178, 13)),
    "zoo": ("zoo.csv", (101, 18), (101, 15)),
    "house_votes": ("house_votes.csv", (435, 17), (232, 16)),
    "spect_heart": ("spect_heart.csv", (267, 24), (267, 22)),
    "hypothyroid": ("hypothyroid.csv.gz", (3163, 10), (2000, 9)),
    "taipei_houses": ("taipei_houses.csv", (414, 7), (414, 6)),
    "vowel": ("vowel.csv.gz", (990, 13), (990, 10)),
    "optdigits": ("optdigits.csv.gz", (5620, 66), (5620, 64)),
    "sotu": ("sotu_word_counts.csv.gz", (237, 306), (237, 300)),
}


@pytest.mark.parametrize("name", DATA_FILES)
def test_frame_equals_pandas_read_csv(name):
    file_name, shape, _ = DATA_FILES[name]
    expected = pd.read_csv(files("knnlib.datasets") / "data" / file_name)
    assert expected.shape == shape
    pd.testing.assert_frame_equal(getattr(datasets, f"load_{name}")(dropna=False).frame, expected)


@pytest.mark.parametrize("name", DATA_FILES)
def test_dropna_keeps_finite_rows_and_records_the_dropped_rows(name):
    loader = getattr(datasets, f"load_{name}")
    filtered, unfiltered = loader(dropna=True), loader(dropna=False)
    assert filtered.data.shape == DATA_FILES[name][2]
    assert np.isfinite(filtered.data).all()
    assert np.array_equal(np.delete(unfiltered.data, filtered.dropped_rows, axis=0), filtered.data)
    assert np.array_equal(np.delete(unfiltered.target, filtered.dropped_rows), filtered.target)
    assert "Credit:" in loader.__doc__


def test_wine_and_test_digits_match_sklearn():
    wine, digits = sklearn_datasets.load_wine(), sklearn_datasets.load_digits()
    assert np.array_equal(datasets.load_wine().data, wine.data)
    assert np.array_equal(datasets.load_wine().target, wine.target + 1)
    X, y = datasets.load_optdigits(split="test", return_X_y=True)
    assert np.array_equal(X, digits.data)
    assert np.array_equal(y, digits.target)


def test_vowel_split_gives_the_published_accuracy():
    model = KNeighborsClassifier(1).fit(*datasets.load_vowel(split="train", return_X_y=True))
    X, y = datasets.load_vowel(split="test", return_X_y=True)
    assert ((model.predict(X) == y).sum(), len(y)) == (260, 462)


def test_dropping_many_rows_warns_at_the_callers_line():
    with pytest.warns(UserWarning, match="203 of the 435 rows") as warning_records:
        X, _ = datasets.load_house_votes(return_X_y=True)
    assert len(X) == 232
    assert warning_records[0].filename == __file__


def test_text_features_are_codes_in_arrays_and_text_in_frames():
    options = {"features": ["sex", "island"], "dropna": False}
    assert np.array_equal(
        datasets.load_penguins(**options).data[:4],
        [[1, 2], [0, 2], [0, 2], [np.nan, 2]],
        equal_nan=True,
    )
    X, y = datasets.load_penguins(as_frame=True, return_X_y=True, **options)
    assert X.iloc[0].tolist() == ["male", "Torgersen"]
    assert X["sex"].isna().sum() == 11
    assert y.name == "species"


def test_modifying_a_dataset_does_not_affect_the_next_load():
    modified = datasets.load_wine()
    modified.data[:] = modified.target[:] = modified["alcohol"][:] = 0
    reloaded = datasets.load_wine()
    assert (reloaded.data[0, 0], reloaded.target[0], reloaded["alcohol"][0]) == (14.23, 1, 14.23)


@pytest.mark.parametrize(
    ("loader", "options", "message"),
    [
        (datasets.load_wine, {"features": ["colour"]}, "no column 'colour'.*alcohol"),
        (datasets.load_wine, {"features": []}, "at least one column"),
        (datasets.load_wine, {"split": "train"}, "no official split"),
        (datasets.load_vowel, {"split": "dev"}, "'train' or 'test'"),
        (datasets.make_listener, {"n_tracks": 0}, "n_tracks"),
    ],
)
def test_invalid_options_are_rejected(loader, options, message):
    with pytest.raises(ValueError, match=message):
        loader(**options)


def test_loading_arrays_does_not_import_pandas():
    code = "import sys, knnlib.datasets as d; d.load_zoo(); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_listener_is_seeded_and_labels_follow_the_probabilities():
    listener, same_seed, other_seed = (datasets.make_listener(5000, seed) for seed in (1, 1, 2))
    assert np.array_equal(listener.data, same_seed.data)
    assert not np.array_equal(listener.data, other_seed.data)
    assert listener.data[:, 1:].min() >= 0
    assert listener.data[:, 1:].max() <= 1
    for mask in (listener["chance_liked"] < 0.5, listener["chance_liked"] >= 0.5):
        assert listener.target[mask].mean() == pytest.approx(
            listener["chance_liked"][mask].mean(), abs=0.03
        )


def test_counts_in_the_credits_match_the_data():
    assert np.isnan(datasets.load_house_votes(dropna=False).data).sum() == 392
    assert datasets.load_hypothyroid(dropna=False).frame.duplicated().sum() == 216
    houses = datasets.load_taipei_houses().frame
    assert houses.duplicated(["latitude", "longitude"], keep=False).sum() == 223
