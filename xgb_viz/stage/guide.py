"""What the stage tells a newcomer about a whole run: what is predicted, and what each symbol means."""

import re
from functools import cache

from markupsafe import Markup, escape

from xgb_core.support.catalogues import catalogue_part
from xgb_core.trace import Trace
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.text.markup import shortened, strong, tag
from xgb_viz.text.phrases import class_name
from xgb_viz.text.words import Words

# A letter that stands alone in a sentence of the catalogues, and outside its fields.
SYMBOL = re.compile(r"(?<![A-Za-z{_.'’&#;])([ghGHwcrpeyŷFTSnλγηαδ])(?![A-Za-z}_'’;])")


def task(trace: Trace, words: Words) -> Markup:
    """What is being predicted, and from what."""
    problem = trace.problem
    names = problem.encoding.source_names
    first, second = (strong(shortened(name, 20)) for name in (names[0], names[-1]))
    count = "one" if len(names) == 1 else "two" if len(names) == 2 else "many"
    features = words.html(f"task.{count}", first=first, second=second, count=strong(len(names)))
    kind = "number" if not trace.classes else "class" if problem.outputs == 1 else "classes"
    values = {"target": strong(shortened(problem.target.name, 20)), "count": len(trace.classes or ())}
    name = strong(shortened(class_name(trace, 0), 20)) if trace.classes else ""
    return words.html(f"task.{kind}", name=name, features=features, **values)


def symbols(trace: Trace, words: Words) -> dict[str, str]:
    """Each symbol's meaning in this run. One letter can mean different things to different algorithms."""
    meanings: dict[str, str] = {}
    for group in ("all", textbook_of(trace).name, *["linear"] * trace.params.linear):
        prefix = f"symbol.{group}."
        entries = catalogue_part(words.language, prefix).items()
        meanings |= {key.removeprefix(prefix): text for key, text in entries}
    return meanings | {words("formula.gain"): meanings["gain"], words("formula.similarity"): meanings["sim"]}


@cache
def with_symbols_marked(template: str) -> Markup:
    """A template as HTML. It is marked before it is filled, so that no user's text is taken for a symbol."""
    marked = SYMBOL.sub(lambda found: tag("span", found[0], data_symbol=found[0]), str(escape(template)))
    return Markup(marked.replace("{metric}", '<span data-symbol="{metric}">{metric}</span>'))
