"""The cohort's answer, feature and label files are consistent."""

import numpy as np

from knnlib.classroom.extraction.sentences import split_sentences
from knnlib.datasets import load_cohort
from knnlib.datasets.files import read_columns


def test_files_list_the_same_students():
    for name in ("answers", "features", "labels"):
        ids = read_columns(f"cohort_{name}.csv")["id"].tolist()
        assert ids == [f"Student {i:02}" for i in range(1, 42)]


def test_every_nonzero_score_quotes_a_sentence_of_its_answer():
    cohort = load_cohort()
    for text, scores, evidence in zip(cohort["text"], cohort.data, cohort.evidence, strict=True):
        sentences = split_sentences(str(text))
        for score, sentence in zip(scores, evidence, strict=True):
            assert sentence in sentences or (sentence == "" and score == 0), text
    assert np.abs(cohort.data).max() <= 1


def test_silent_column_lists_the_axes_without_evidence():
    cohort = load_cohort()
    axes = np.array(cohort.feature_names)
    expected = ["; ".join(axes[is_silent]) for is_silent in cohort.silent]
    assert read_columns("cohort_features.csv")["silent"].tolist() == expected


def test_scores_have_the_documented_agreement_with_the_labels():
    cohort = load_cohort()
    is_expressed = cohort.labelled != 0
    correct_sign_count = np.sum(cohort.data * cohort.labelled > 0)
    assert (correct_sign_count, is_expressed.sum()) == (161, 181)
    assert (cohort.silent[~is_expressed].sum(), (~is_expressed).sum()) == (124, 147)


def test_labels_and_silent_mask_follow_the_selected_features():
    cohort = load_cohort(features=["plan_iterate", "research_industry"], as_frame=True)
    assert cohort.labelled[:2].tolist() == [[0, -1], [1, 1]]
    assert cohort.silent.shape == cohort.data.shape == (41, 2)
