"""What follows the lessons: the comparison of the four methods, the glossary and the parameters."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import isfinite

from markupsafe import Markup, escape

from xgb_core.algorithms import ALGORITHMS
from xgb_core.extensions.linear import LINEAR_DEFAULTS
from xgb_core.inputs.keywords import OLD_NAMES, OLD_VALUES, WITHOUT_EFFECT
from xgb_core.inputs.parameters import PARAMETERS, Parameter
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.catalogues import LANGUAGES, catalogue
from xgb_viz.results.overlaid_runs import value_text
from xgb_viz.text.markup import Cell, each, html_table, strong, tag
from xgb_viz.text.words import Words

METHODS = {"adaboost": "AdaBoost", "gbdt": "GBDT", "xgboost": "XGBoost", "lightgbm": "LightGBM"}
ASPECTS = ("fits", "splits", "grows", "regularises", "missing", "categories", "strengths", "weaknesses")
# The names and values that xgboost does not know, and the defaults that are not its own.
OUR_NAMES = {
    *("algorithm", "loss", "min_samples_split", "min_samples_leaf", "min_impurity_decrease"),
    *("reg:huber", "binary:exponential", "exploss"),
}
OUR_DEFAULTS = ("objective", "n_estimators", "quantile_alpha", "tree_method")
OURS = "†"
READING = {
    "james": ("James, Witten, Hastie and Tibshirani (2021)", "An Introduction to Statistical Learning"),
    "hastie": ("Hastie, Tibshirani and Friedman (2009)", "The Elements of Statistical Learning"),
    "li": ("李航 Li Hang (2019)", "统计学习方法 (Statistical Learning Methods)"),
    "friedman": ("Friedman (2001)", "Greedy Function Approximation: A Gradient Boosting Machine"),
    "chen": ("Chen and Guestrin (2016)", "XGBoost: A Scalable Tree Boosting System"),
    "ke": ("Ke and others (2017)", "LightGBM: A Highly Efficient Gradient Boosting Decision Tree"),
    "prokhorenkova": (
        "Prokhorenkova and others (2018)",
        "CatBoost: Unbiased Boosting with Categorical Features",
    ),
    "lundberg": (
        "Lundberg and others (2020)",
        "From Local Explanations to Global Understanding with Explainable AI for Trees",
    ),
}


def reference_table(head: Iterable[object], lines: Iterable[Iterable[object]]) -> Markup:
    """The first cell of each line names it."""
    rows = ([Cell(first, heads="row"), *rest] for first, *rest in lines)
    return html_table(head, rows, css_class="bl-reference")


def comparison(words: Words) -> Markup:
    lines = [[words(f"comparison.{aspect}.{cell}") for cell in ("name", *METHODS)] for aspect in ASPECTS]
    works = (
        tag("li", f"{authors}, ", tag("cite", title), Markup("<br>"), words(f"reading.{key}"))
        for key, (authors, title) in READING.items()
    )
    return (
        reference_table(["", *METHODS.values()], lines)
        + tag("h4", words("catboost.title"))
        + each("<p>{}</p>", (words(f"catboost.{key}") for key in ("trees", "categories", "choice")))
        + tag("h4", words("reading.title"))
        + tag("ul", *works)
    )


def glossary(words: Words) -> Markup:
    """Each term in the reader's language first, then in the other."""
    both = [Words(language) for language in sorted(LANGUAGES, key=lambda each: each != words.language)]
    terms = [
        key.removesuffix(".term")
        for key in catalogue("en")
        if key.startswith("glossary.") and key.endswith(".term")
    ]
    lines = [
        [*(say(f"{term}.term") for say in both), words(f"{term}.symbol"), words(f"{term}.meaning")]
        for term in terms
    ]
    head = [say("reference.language") for say in both] + [
        words("reference.symbol"),
        words("reference.meaning"),
    ]
    return reference_table(head, lines)


def parameters(words: Words) -> Markup:
    columns = ("parameter", "symbol", "meaning", "values", "default", "applies")
    lines = [
        [
            tag("code", marked(name)) + each("<br><small>{}</small>", map(marked, parameter.aliases)),
            parameter.symbol,
            strong(words(f"parameter.{name}.label")) + Markup("<br>") + words(f"parameter.{name}.help"),
            values_of(parameter, words),
            defaults_of(name, words) + library_default(name, words),
            methods_with(parameter, words),
        ]
        for name, parameter in PARAMETERS.items()
    ]
    renamed = {f"{name}={old}": new for name, values in OLD_VALUES.items() for old, new in values.items()}
    old = [*OLD_NAMES.items(), *renamed.items(), (", ".join(WITHOUT_EFFECT), words("reference.no_effect"))]
    return (
        reference_table([words(f"reference.{column}") for column in columns], lines)
        + tag("h4", words("reference.spellings"))
        + reference_table([words("reference.old"), words("reference.new")], old)
    )


def marked(name: str) -> str:
    return name + OURS * (name in OUR_NAMES)


def library_default(name: str, words: Words) -> Markup:
    notes = [f"{OURS} {words(f'reference.library_{name}')}"] if name in OUR_DEFAULTS else []
    return each("<br><small>{}</small>", notes)


def values_of(parameter: Parameter, words: Words) -> str:
    if parameter.choices:
        return ", ".join(map(marked, parameter.choices))
    low = [f"{'>' if parameter.above_low else '≥'} {parameter.low:,}"] * isfinite(parameter.low)
    high = [f"{'<' if parameter.below_high else '≤'} {parameter.high:,}"] * isfinite(parameter.high)
    return words("lesson.comma").join([words(f"reference.{parameter.kind.__name__}"), *low, *high])


def defaults_of(name: str, words: Words) -> Markup:
    """The usual one, then those of the methods and losses that differ."""
    if name in ("objective", "base_score", "eval_metric"):
        return words.html("reference.from_data")
    usual = getattr(Params(), name)
    methods = {"gblinear": LINEAR_DEFAULTS} | {key: method.defaults for key, method in ALGORITHMS.items()}
    changes = {method: methods[method] for method in methods if method in methods_of(PARAMETERS[name])}
    changes |= {key: loss.defaults for key, loss in LOSSES.items()}
    others = [
        f"{key}: {values[name]:g}" for key, values in changes.items() if values.get(name, usual) != usual
    ]
    return escape(value_text(usual)) + each("<br><small>{}</small>", others)


def methods_of(parameter: Parameter) -> list[str]:
    methods = {name: Params(algorithm=name) for name in ALGORITHMS} | {"gblinear": Params(booster="gblinear")}
    return [
        name
        for name, params in methods.items()
        if any(
            parameter.applies(
                replace(params, objective=objective, tree_method="hist", enable_categorical=True)
            )
            for objective in ALGORITHMS[params.algorithm].objectives()
            if not (params.linear and LOSSES[objective].line_search)
        )
    ]


def methods_with(parameter: Parameter, words: Words) -> str:
    methods = methods_of(parameter)
    return words("reference.all") if len(methods) > len(ALGORITHMS) else ", ".join(methods)


REFERENCES: dict[str, Callable[[Words], Markup]] = {
    "comparison": comparison,
    "glossary": glossary,
    "parameters": parameters,
}
