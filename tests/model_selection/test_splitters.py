"""The splitters and train_test_split."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import model_selection as reference

from knnlib.model_selection import splitters

rng = np.random.default_rng(0)
INDICES, Y, GROUPS = np.arange(53), rng.choice(["c", "a", "b"], 53), rng.integers(9, size=53) * 3
K_FOLD_NAMES = ["KFold", "StratifiedKFold", "GroupKFold"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (name, options)
        for name in K_FOLD_NAMES
        for options in ({}, {"n_splits": 4}, {"n_splits": 4, "shuffle": True, "random_state": 7})
    ]
    + [("LeaveOneOut", {}), ("LeaveOneGroupOut", {})],
)
def test_folds_match_sklearn(name, options):
    data = INDICES, Y, GROUPS if "Group" in name else None
    splitter = getattr(splitters, name)(**options)
    reference_splitter = getattr(reference, name)(**options)
    np.testing.assert_equal(list(splitter.split(*data)), list(reference_splitter.split(*data)))
    assert splitter.get_n_splits(*data) == reference_splitter.get_n_splits(*data)


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("name", K_FOLD_NAMES)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 5), st.booleans())
def test_folds_equal_sklearn_on_random_labels_and_groups(name, seed, n_splits, shuffle):
    generator = np.random.default_rng(seed)
    n_samples = generator.integers(20, 60)
    y = generator.choice(4, n_samples, p=[0.1, 0.6, 0.05, 0.25])
    groups = generator.permutation(np.r_[:5, generator.integers(12, size=n_samples - 5)])
    data = y, y, groups if name == "GroupKFold" else None
    options = {"shuffle": True, "random_state": seed} if shuffle else {}
    actual, expected = (
        list(getattr(module, name)(n_splits, **options).split(*data))
        for module in (splitters, reference)
    )
    np.testing.assert_equal(actual, expected)


@pytest.mark.parametrize("name", K_FOLD_NAMES)
def test_shuffling_without_random_state_uses_the_global_seed(name):
    data = INDICES, Y, GROUPS if name == "GroupKFold" else None
    folds = []
    for module in splitters, reference:
        np.random.seed(3)  # noqa: NPY002
        folds.append(list(getattr(module, name)(shuffle=True).split(*data)))
    np.testing.assert_equal(*folds)


@pytest.mark.parametrize("name", K_FOLD_NAMES)
def test_invalid_shuffle_parameters_are_rejected(name):
    with pytest.raises(ValueError, match="random_state=0 has no effect with shuffle=False"):
        getattr(splitters, name)(random_state=0)
    with pytest.raises(TypeError, match="shuffle must be True or False; got 'no'"):
        getattr(splitters, name)(shuffle="no")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"test_size": 0.4},
        {"train_size": 0.3},
        {"train_size": 9, "test_size": 4},
        {"shuffle": False},
    ],
)
def test_train_test_split_matches_sklearn(options):
    frame = pd.DataFrame({"row": INDICES}, index=INDICES[::-1])
    actual_parts = splitters.train_test_split(frame, Y, INDICES.tolist(), random_state=3, **options)
    expected_parts = reference.train_test_split(
        frame, Y, INDICES.tolist(), random_state=3, **options
    )
    for actual, expected in zip(actual_parts, expected_parts, strict=True):
        assert type(actual) is type(expected)
        np.testing.assert_array_equal(actual, expected)


def test_rounding_error_does_not_increase_the_test_size():
    assert len(splitters.train_test_split(range(100), test_size=0.07)[1]) == 7


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=4, max_size=40), st.integers(0, 9))
def test_stratified_split_keeps_class_proportions(labels, seed):
    y, indices = np.array(labels), np.arange(len(labels))
    train, test = splitters.train_test_split(indices, stratify=y, test_size=0.3, random_state=seed)
    assert sorted([*train, *test]) == indices.tolist()
    expected_counts = np.bincount(y, minlength=4) * len(test) / len(y)
    assert np.abs(np.bincount(y[test], minlength=4) - expected_counts).max() < 1


def test_grouped_split_keeps_groups_whole():
    train, test = splitters.train_test_split(GROUPS, groups=GROUPS, test_size=2, random_state=0)
    assert (len(set(train)), len(set(test)), len(train) + len(test)) == (7, 2, 53)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: list(splitters.KFold(5).split([1, 2])), "n_splits=5 folds from 2 samples"),
        (lambda: list(splitters.KFold(1).split(INDICES)), "n_splits"),
        (
            lambda: list(splitters.GroupKFold(10).split(INDICES, groups=GROUPS)),
            "10 folds from 9 groups",
        ),
        (lambda: list(splitters.GroupKFold().split(INDICES)), "requires groups"),
        (
            lambda: list(splitters.StratifiedKFold().split(INDICES, Y[1:])),
            "53 samples, but y has 52",
        ),
        (lambda: splitters.train_test_split(INDICES, Y[1:]), "array 1 has 52"),
        (lambda: splitters.train_test_split(INDICES, test_size=53), "0 for training"),
        (lambda: splitters.train_test_split(INDICES, test_size=1.5), "test_size"),
        (lambda: splitters.train_test_split(INDICES, stratify=Y, groups=GROUPS), "combined"),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("make_generator", [np.random.RandomState, np.random.default_rng])
def test_random_state_accepts_a_generator(make_generator):
    first_split, same_seed_split, other_seed_split = (
        splitters.train_test_split(range(40), random_state=make_generator(seed))
        for seed in (0, 0, 1)
    )
    assert first_split == same_seed_split != other_seed_split
