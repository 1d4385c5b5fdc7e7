import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from xgb_core import InputError, fit, load_dataset
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.io.tables.examples import split_table
from xgb_core.io.tables.reader import read_file
from xgb_core.support.assets import asset
from xgb_core.support.catalogues import LANGUAGES, catalogue


@pytest.mark.parametrize(
    ("name", "shape", "missing"),
    [("penguins", (344, 7), 19), ("mushroom", (8124, 22), 2480), ("bike_sharing", (8645, 12), 0)],
)
def test_real_sets_have_their_published_size(name, shape, missing):
    X, y = load_dataset(name)
    assert (X.shape, X.isna().sum().sum(), y.hasnans) == (shape, missing, False)


def test_mushrooms_have_their_published_classes():
    X, y = load_dataset("mushroom")
    assert y.value_counts().to_dict() == {"edible": 4208, "poisonous": 3916}
    # The set's documentation gives a rule on odour that misses 120 poisonous ones.
    assert (X["odor"].isin(["almond", "anise", "none"]) & (y == "poisonous")).sum() == 120


@pytest.mark.parametrize(
    ("name", "options"), [("breast_cancer", {}), ("iris", {}), ("diabetes", {"scaled": False})]
)
def test_copies_equal_scikit_learns(name, options):
    source = getattr(datasets, f"load_{name}")(**options)
    X, y = load_dataset(name)
    assert list(X.columns) == list(source.feature_names)
    np.testing.assert_array_equal(X, source.data)
    np.testing.assert_array_equal(
        y, source.target_names[source.target] if "target_names" in source else source.target
    )


@pytest.mark.parametrize("name", DATASETS)
def test_each_set_is_described_and_would_be_used_whole(name):
    X, y = load_dataset(name)
    assert DATASETS[name].credit and name in asset("datasets", "LICENCES.md").read_text("utf-8")
    assert all(catalogue(each)[f"dataset.{name}.{key}"] for each in LANGUAGES for key in ("title", "about"))
    # Every mushroom has the same type of veil.
    pd.testing.assert_frame_equal(
        split_table(X.join(y), y.name).X, X.drop(columns="veil-type", errors="ignore")
    )


@pytest.mark.parametrize("name", [name for name, each in DATASETS.items() if each.file.endswith(".csv")])
def test_the_reader_agrees_with_pandas_on_clean_files(name):
    X, y = load_dataset(name)
    reading = read_file(asset("datasets", DATASETS[name].file))
    pd.testing.assert_frame_equal(reading.frame, X.join(y), check_dtype=False, check_exact=True)
    assert reading.notices == ()


@pytest.mark.parametrize("name", DATASETS)
def test_each_set_opens_on_a_tree_that_splits(name):
    trace = fit(*load_dataset(name), **{**DATASETS[name].params, "n_estimators": 1})
    assert trace.rounds[0].trees[0].root.split is not None


def test_an_unknown_name_lists_the_names():
    with pytest.raises(InputError, match=r"“pengiuns”.*dosage.*penguins"):
        load_dataset("pengiuns")
