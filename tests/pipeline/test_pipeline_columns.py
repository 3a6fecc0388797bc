"""Column names and categorical dtypes reach a pipeline's model, or options with names fail."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import distance as scipy_distance
from sklearn import compose, decomposition, feature_selection, impute, pipeline, preprocessing
from sklearn.model_selection import GridSearchCV

from knnlib import (
    NCA,
    KNeighborsClassifier,
    MinMaxScaler,
    NearestNeighbors,
    RobustScaler,
    StandardScaler,
    cross_val_predict,
    cross_val_score,
    distances,
    make_pipeline,
    pairwise_distances,
    select_k,
)

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["a", "b", "c"])
TRAIN, TEST = FRAME[:150], FRAME[150:]
Y = (FRAME["a"] > 0).to_numpy()
WEIGHTS = {"c": 0, "b": 0, "a": 1}


def make_classifier(w):
    return KNeighborsClassifier(metric_params={"w": w})


def make_reordering_step():
    return compose.make_column_transformer(
        (StandardScaler(), ["c", "a"]), remainder="passthrough", verbose_feature_names_out=False
    )


COLUMN_PRESERVING_STEPS = {
    "standard": [StandardScaler()],
    "min-max": [MinMaxScaler()],
    "two scalers": [RobustScaler(), StandardScaler()],
    "sklearn": [impute.SimpleImputer(), preprocessing.StandardScaler()],
    "nested": [make_pipeline(StandardScaler(), MinMaxScaler())],
    "nested sklearn": [pipeline.make_pipeline(impute.SimpleImputer(), StandardScaler())],
    "reordering": [make_reordering_step()],
    "frame output": [preprocessing.FunctionTransformer(lambda X: X[["b", "c", "a"]] * 2)],
}


@pytest.mark.parametrize("w", [WEIGHTS, pd.Series(WEIGHTS)], ids=["dict", "series"])
@pytest.mark.parametrize("name", COLUMN_PRESERVING_STEPS)
def test_named_weights_are_matched_after_steps_that_keep_columns(name, w):
    model = make_pipeline(*COLUMN_PRESERVING_STEPS[name], make_classifier(w)).fit(TRAIN, Y[:150])
    reference = KNeighborsClassifier().fit(TRAIN[["a"]], Y[:150])
    expected = reference.predict_proba(TEST[["a"]])
    assert_allclose(model.predict_proba(TEST), expected)
    assert_array_equal(
        cross_val_predict(model, FRAME, Y), cross_val_predict(reference, FRAME[["a"]], Y)
    )


def test_named_weights_are_matched_in_model_selection():
    model = make_pipeline(StandardScaler(), make_classifier(pd.Series(WEIGHTS)))
    expected = cross_val_score(KNeighborsClassifier(), FRAME[["a"]], Y).mean()
    selection = select_k(model, FRAME, Y, [5])
    search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": [5]}).fit(FRAME, Y)
    assert_allclose([selection.best_score, search.best_score_], expected)
    restored = pickle.loads(pickle.dumps(selection.best_estimator))
    assert restored.score(FRAME[["c", "a", "b"]], Y) > 0.98


def test_names_reach_a_model_inside_a_nested_pipeline():
    nested_pipeline = make_pipeline(MinMaxScaler(), make_classifier(WEIGHTS))
    assert make_pipeline(StandardScaler(), nested_pipeline).fit(FRAME, Y).score(FRAME, Y) > 0.98


@pytest.mark.parametrize("scaler", [StandardScaler(), preprocessing.StandardScaler()])
def test_integer_column_names_are_preserved(scaler):
    frame = FRAME.set_axis([2, 0, 1], axis=1)
    model = make_pipeline(scaler, make_classifier({0: 0, 1: 0, 2: 1}))
    assert model.fit(frame, Y).score(frame, Y) > 0.98


def test_weights_name_the_columns_that_a_selector_keeps():
    selector = feature_selection.VarianceThreshold()
    frame = FRAME.assign(b=1.0)
    model = make_pipeline(selector, make_classifier({"c": 0, "a": 1})).fit(frame, Y)
    assert model.score(frame, Y) > 0.98
    with pytest.raises(ValueError, match=r"the columns are \['a', 'c'\]"):
        make_pipeline(selector, make_classifier(WEIGHTS)).fit(frame, Y)


@pytest.mark.parametrize("w", [WEIGHTS, pd.Series(WEIGHTS)], ids=["dict", "series"])
@pytest.mark.parametrize(
    "steps",
    [
        [decomposition.PCA()],
        [NCA(max_iter=1)],
        [NCA(max_iter=1), StandardScaler()],
        [StandardScaler(), preprocessing.FunctionTransformer(np.fliplr)],
    ],
    ids=["pca", "nca", "nca then scaler", "undeclared reordering"],
)
def test_named_weights_are_rejected_after_steps_that_do_not_keep_columns(steps, w):
    model = make_pipeline(*steps, make_classifier(w))
    with pytest.raises(ValueError, match=r"w names .*\['c', 'b', 'a'\]"):
        model.fit(FRAME, Y)
    with pytest.raises(ValueError, match=r"w names .*\['c', 'b', 'a'\]"):
        cross_val_score(model, FRAME, Y)


def test_a_sklearn_pipeline_needs_frame_output_for_named_weights():
    model = pipeline.make_pipeline(
        preprocessing.StandardScaler(), make_classifier(pd.Series(WEIGHTS))
    )
    with pytest.raises(ValueError, match="no column names"):
        model.fit(FRAME, Y)
    assert model.set_output(transform="pandas").fit(FRAME, Y).score(FRAME, Y) > 0.98


def test_steps_of_other_libraries_and_callers_receive_plain_arrays():
    input_types = set()
    recorder = preprocessing.FunctionTransformer(lambda X: input_types.add(type(X)) or X[:, :2])
    model = make_pipeline(StandardScaler(), recorder, KNeighborsClassifier()).fit(FRAME, Y)
    assert input_types == {np.ndarray}
    assert type(model[:1].transform(FRAME)) is np.ndarray


@pytest.mark.parametrize(
    ("metric", "options"),
    [
        ("euclidean", {"w": pd.Series(WEIGHTS)}),
        ("gower", {"ranges": pd.Series(WEIGHTS)}),
        ("mahalanobis", {"VI": FRAME.cov()}),
    ],
)
def test_named_options_are_rejected_for_data_without_names(metric, options):
    X = FRAME.to_numpy()
    with pytest.raises(ValueError, match="no column names"):
        pairwise_distances(X, metric=metric, **options)
    with pytest.raises(ValueError, match="no column names"):
        getattr(distances, metric)(X[0], X[1], **options)


@pytest.mark.parametrize("axis", ["index", "columns"])
def test_a_matrix_with_one_named_axis_is_reordered_on_both(axis):
    VI = pd.DataFrame(np.diag([0, 0, 1]), **{axis: ["c", "b", "a"]})
    actual = pairwise_distances(TEST, metric="mahalanobis", VI=VI)
    assert_allclose(actual, pairwise_distances(TEST[["a"]]))


def test_a_metric_function_receives_named_weights_in_column_order():
    actual = pairwise_distances(TEST[:5], metric=scipy_distance.cityblock, w=pd.Series(WEIGHTS))
    assert_allclose(actual, pairwise_distances(TEST[["a"]][:5]))


def test_a_fitted_pipeline_as_metric_matches_columns_by_name():
    frame = FRAME * [1, 10, 100]
    metric = make_pipeline(StandardScaler(), MinMaxScaler()).fit(frame)
    actual = pairwise_distances(frame[["c", "a", "b"]], metric=metric)
    assert_allclose(actual, pairwise_distances(preprocessing.minmax_scale(frame)), atol=1e-12)


def test_categorical_dtypes_reach_gower_through_an_imputer():
    sizes = pd.Categorical(["S", "M", "L", "XL"], ["S", "M", "L", "XL"], ordered=True)
    frame = pd.DataFrame({"size": sizes, "code": pd.Categorical([1, 1, 2, 9])})
    imputer = impute.SimpleImputer(strategy="most_frequent")
    model = make_pipeline(imputer, NearestNeighbors(4, metric="gower")).fit(frame)
    actual = model[-1].kneighbors(model[:-1].transform(frame[:1]))[0]
    assert_allclose(actual, [[0, (1 / 3 + 0) / 2, (2 / 3 + 1) / 2, 1]])


@pytest.mark.parametrize(("categorical", "expected"), [(["code"], [0, 1, 1]), ([], [0, 1 / 8, 1])])
def test_gower_needs_the_type_of_a_categorical_column_that_was_scaled(categorical, expected):
    frame = pd.DataFrame({"code": pd.Categorical([1, 2, 9])})
    search = NearestNeighbors(3, metric="gower")
    model = make_pipeline(StandardScaler(), MinMaxScaler(), search)
    with pytest.raises(ValueError, match="replaced the categories in column 'code'"):
        model.fit(frame)
    model.set_params(nearestneighbors__metric_params={"categorical": categorical}).fit(frame)
    assert_allclose(model[-1].kneighbors(model[:-1].transform(frame[:1]))[0], [expected])


def test_names_are_carried_without_pandas():
    program = """
import sys
sys.modules["pandas"] = None
import numpy as np
import knnlib

class Table:
    columns = ["a", "b"]
    def __array__(self, dtype=None, copy=None):
        return np.array([[0.0, 0], [1, 9], [9, 1]])

search = knnlib.NearestNeighbors(1, metric_params={"w": {"b": 0, "a": 1}})
model = knnlib.make_pipeline(knnlib.StandardScaler(), search).fit(Table())
assert model[-1].kneighbors()[1][0, 0] == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True)
