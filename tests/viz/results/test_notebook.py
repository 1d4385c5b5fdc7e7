"""The public chart functions."""

import pandas as pd
import pytest
from plotly.graph_objects import Figure

import xgb_core
import xgb_viz
from tests.viz.results.twins import ROUNDS, twins
from tests.viz.runs import run

CHARTS = [name.removeprefix("plot_") for name in xgb_viz.__all__ if name.startswith("plot_")]
REFUSED = {
    "own loss": {"objective"},
    "not replayed": {"objective", "cv"},
    "linear": {"gain_by_round"},
    "linear classes": {"gain_by_round"},
    "one leaf": {"beeswarm", "importance", "gain_by_round"},
}
KINDS = ["dosage", "two classes", "three classes", "adaboost", "huber", "quantile", "weighted", *REFUSED]


def plot(name, trace, *arguments, **options):
    row = (0,) if name in ("row", "waterfall", "contributions") and not arguments else ()
    return getattr(xgb_viz, f"plot_{name}")(trace, *row, *arguments, **options)


@pytest.mark.parametrize("kind", KINDS)
def test_each_chart_is_valid_plotly_or_says_why_it_does_not_apply(kind):
    trace, refused = run(kind), set()
    for name in CHARTS:
        try:
            figure = plot(name, trace, language="zh", **({"nfold": 2} if name == "cv" else {}))
        except xgb_core.InputError:
            refused.add(name)
        else:
            assert isinstance(figure, Figure) and figure.data
    assert refused == REFUSED.get(kind, set()) | ({"residuals"} if trace.classes else {"confusion", "roc"})


def test_options_choose_the_rows_the_round_and_the_class():
    both = twins("iris")
    p, y = both.predicted(2, 1)[:, 1] > 0.3, both.labels(1) == 1
    figure = plot("confusion", both.trace, threshold=0.3, class_name=1, rounds=2, held_out=True)
    assert list(map(list, figure.data[0].z)) == pd.crosstab(y, p).to_numpy().tolist()
    line = plot("row", both.trace, 4, class_name=2, held_out=True).data[0]
    assert line.y[-1] == pytest.approx(both.predicted(ROUNDS, 1)[4, 2], abs=1e-4)


def test_named_runs_are_drawn_together():
    figure = plot(
        "curves", {"slow": twins("diabetes").trace, "fast": twins("diabetes", eta=1.0).trace}, "mae"
    )
    assert [line.name for line in figure.data] == ["slow", "fast"] * 2
    assert figure.layout.yaxis.title.text == "mae"


def test_a_column_s_name_stays_text():
    X = pd.DataFrame({"<a href='x'>$a$</a>": [1, 2, 3, 4]})
    trace = xgb_core.fit(X, [1.0, 2, 5, 9], n_estimators=2)
    for name in (
        "fit",
        "importance",
        "gain_by_round",
        "contributions",
        "beeswarm",
        "dependence",
        "partial_dependence",
    ):
        drawn = str(plot(name, trace).to_dict())
        assert "href" in drawn and "<a" not in drawn and "$a$" not in drawn


@pytest.mark.parametrize(
    ("name", "kind", "arguments", "options", "cause"),
    [
        ("curves", "dosage", ["auc"], {}, "rmse"),
        ("curves", "dosage", [], {"language": "fr"}, "zh"),
        ("cv", "dosage", [], {"nfold": 9}, "9"),
        ("fit", "hist", ["nothing"], {}, "nothing"),
        ("fit", "hist", [["a", "b", "city=Ely"]], {}, "one feature or two"),
        ("fit", "dosage", [], {"rounds": 3}, "2"),
        ("residuals", "dosage", [], {"held_out": True}, "eval_set"),
        ("roc", "two classes", [], {"threshold": 2}, "from 0 to 1"),
        ("confusion", "three classes", [], {"threshold": 0.3}, "class_name"),
        ("waterfall", "dosage", [4], {}, "no row 4"),
        ("waterfall", "hist", [{"town": "Ely"}], {}, "no column “town”"),
        ("waterfall", "hist", [{"a": "much"}], {}, "much"),
        ("dependence", "hist", ["city=Ely"], {}, "a, b, city"),
        ("dependence", "hist", ["a"], {"colour": "town"}, "town"),
        ("partial_dependence", "hist", ["town"], {}, "a, b, city"),
        ("beeswarm", "hist", [], {"rounds": 0}, "first round"),
        ("row", "three classes", [0], {"class_name": "nothing"}, "low, mid, top"),
    ],
)
def test_bad_input_names_its_cause(name, kind, arguments, options, cause):
    with pytest.raises(xgb_core.InputError, match=cause):
        plot(name, run(kind), *arguments, **options)


@pytest.mark.parametrize("name", CHARTS)
def test_only_a_trace_is_taken(name):
    with pytest.raises(xgb_core.InputError, match="Give a trace"):
        plot(name, "run.boostlab")


def test_runs_on_other_rows_are_not_drawn_together():
    with pytest.raises(xgb_core.InputError, match="same rows"):
        plot("curves", {"one": run("dosage"), "other": run("hist")})
