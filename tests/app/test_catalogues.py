import tomllib
from collections import Counter
from string import Formatter

import pytest

from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.support.assets import asset
from xgb_core.support.catalogues import LANGUAGES, catalogue, entries


def fields(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


def test_both_languages_have_the_same_keys():
    assert catalogue("en").keys() ^ catalogue("zh").keys() == set()


def test_each_message_has_the_same_fields_in_both_languages():
    english, chinese = catalogue("en"), catalogue("zh")
    assert [
        key for key in english.keys() & chinese.keys() if fields(english[key]) != fields(chinese[key])
    ] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_key_is_defined_in_two_files(language):
    files = asset("messages", language).glob("*.toml")
    counts = Counter(key for file in files for key, _ in entries(tomllib.loads(file.read_text("utf-8"))))
    assert len(counts) > 100
    assert [key for key, count in counts.items() if count > 1] == []


def test_every_parameter_has_a_label_and_a_line_of_help():
    wanted = {f"parameter.{name}.{part}" for name in PARAMETERS for part in ("label", "help")}
    assert wanted - catalogue("en").keys() == set()
