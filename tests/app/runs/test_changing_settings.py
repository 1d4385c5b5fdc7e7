"""Whatever is chosen from the controls, in whatever order, can be fitted and written as a link."""

import random
from urllib.parse import parse_qsl, urlencode

import pytest

import xgb_core
from xgb_app.links.read_link import parameters_of
from xgb_app.links.write_link import parameter_fields
from xgb_app.runs.chosen_run import Run
from xgb_app.runs.settings import (
    algorithms_for,
    applicable_settings,
    initial_settings,
    params_of,
    settings_of,
    with_changes,
)
from xgb_app.runs.source import Source
from xgb_app.widgets.parameter_controls import STOPS, applies, choices_for
from xgb_core.inputs.keywords import resolve
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.inputs.problem import prepare
from xgb_core.io.tables.datasets import DATASETS


def chosen_columns(source):
    """What the controls that are neither lists nor numbers can give."""
    numbers, (first, *others) = source.X.select_dtypes("number").columns, source.X.columns
    return {
        "enable_categorical": [True, False],
        "monotone_constraints": ["", *(f"{name}:{way}" for name in numbers[:2] for way in (1, -1))],
        "interaction_constraints": ["", "[]", *(f"{first}:{other}" for other in others[:2])],
    }


def walk(source, seed, count):
    """The settings after each of many random uses of the controls that are on show."""
    draw, settings = random.Random(seed), initial_settings(source, {})
    kinds = [name for name, parameter in PARAMETERS.items() if parameter.choices]
    for _ in range(count):
        params = params_of(source, settings)
        name = draw.choice([name for name in (*PARAMETERS, *kinds * 3) if applies(name, source, params)])
        low = PARAMETERS[name].low
        typed = [0.25, None] if name == "base_score" else [low + 1, low + 2, low + PARAMETERS[name].above_low]
        typed = chosen_columns(source).get(name, typed)
        value = draw.choice(choices_for(name, source, params) or STOPS.get(name) or typed)
        settings = with_changes(settings, {name: value})
        yield name, value, settings


@pytest.mark.parametrize("name", ["dosage", "sine", "moons", "iris", "ten_points", "ten_values", "rent"])
def test_any_use_of_the_controls_is_possible_and_takes_effect(name):
    source = Source.bundled(name)
    for control, value, settings in walk(source, name, 400):
        params = resolve(applicable_settings(source, settings), source.task, [])
        if value is None and params.algorithm == "residual":
            value = 0  # unset, the residual tree starts from 0
        assert getattr(params, control) in (value, (value,))
        assert resolve(settings_of(params), source.task, []) == params


@pytest.mark.parametrize("name", ["dosage", "sine", "moons", "iris", "ten_points", "ten_values", "rent"])
def test_any_settings_come_back_from_their_link(name):
    source = Source.bundled(name)
    initial = initial_settings(source, {})
    for _, _, settings in walk(source, name, 400):
        query = urlencode(parameter_fields(Run(source, settings), initial))
        restored = with_changes(initial, parameters_of(dict(parse_qsl(query))))
        assert params_of(source, restored) == params_of(source, settings), query


@pytest.mark.parametrize("name", DATASETS)
def test_every_set_opens_with_its_algorithm_and_takes_the_others_on_offer(name):
    source = Source.bundled(name)
    assert params_of(source, initial_settings(source, {})).algorithm == DATASETS[name].algorithm
    X, y, _, eval_set = source.parts
    for algorithm in algorithms_for(source):
        settings = applicable_settings(source, initial_settings(source, {"algorithm": algorithm}))
        assert prepare(X, y, settings, None, eval_set).params.algorithm == algorithm


def test_adaboost_opens_as_the_textbook_has_it():
    source = Source.bundled("moons")
    params = params_of(source, initial_settings(source, {"algorithm": "adaboost"}))
    assert (params.eta, params.max_depth, params.n_estimators) == (1, 1, 20)


def test_a_misspelt_parameter_is_not_dropped_in_silence():
    with pytest.raises(xgb_core.InputError, match="max_depth"):
        applicable_settings(Source.bundled("sine"), {"max_dept": 2})
