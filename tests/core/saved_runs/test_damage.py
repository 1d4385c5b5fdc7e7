import io
import json
import tracemalloc
import zipfile
from functools import cache

import numpy as np
import pytest

import xgb_core
from tests.core.saved_runs.runs import assert_same_numbers, example
from xgb_core.io.saved_runs import run_bytes, stored_rounds


@cache
def saved(kind="pruned"):
    return run_bytes(example(kind))


def entries_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, entry in entries.items():
            archive.writestr(name, entry)
    return content.getvalue()


def npy(array):
    content = io.BytesIO()
    np.save(content, array, allow_pickle=True)
    return content.getvalue()


def described(kind="pruned", **changes):
    entries = entries_of(saved(kind))
    return zipped(entries | {"run.json": json.dumps(json.loads(entries["run.json"]) | changes)})


def fault(content):
    with pytest.raises(xgb_core.InputError) as caught:
        xgb_core.load(content)
    assert caught.value.worded("zh")
    return " ".join([caught.value.code, caught.value.values.get("part", "")]).strip()


def test_other_files_are_named_as_such(tmp_path):
    assert fault(b"") == "run_empty"
    assert fault(b"x,y\n1,2\n") == fault(zipped({"xl/workbook.xml": ""})) == "run_other_kind"
    assert fault(zipped({"run.json": "[]"})) == "run_other_kind"
    assert fault(saved()[:-30]) == "run_cut_short"
    assert fault(tmp_path / "absent") == fault(tmp_path) == fault(None) == "run_cannot_open"
    assert fault(described(version=3)) == "run_newer"


@pytest.mark.parametrize("kind", ["pruned", "linear", "own-loss"])
def test_each_missing_or_shortened_part_is_named(kind):
    entries = entries_of(saved(kind))
    for name in set(entries) - {"run.json"}:
        assert (
            fault(zipped({key: entries[key] for key in entries if key != name})) == f"run_part_absent {name}"
        )
        assert fault(zipped(entries | {name: entries[name][:-1]})) == f"run_part_invalid {name}"


def test_a_flipped_bit_is_refused_or_harmless():
    content, trace, random = saved(), example("pruned"), np.random.default_rng(0)
    refused = 0
    for place in random.integers(len(content), size=200):
        damaged = bytearray(content)
        damaged[place] ^= 1 << int(random.integers(8))
        try:
            assert_same_numbers(xgb_core.load(damaged), trace)
        except xgb_core.InputError:
            refused += 1
    assert refused > 100


def places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [each for key in keys for each in [(*path, key), *places(value[key], (*path, key))]]


def test_any_wrong_value_in_the_description_is_refused_or_gives_a_working_trace():
    entries, random = entries_of(saved("classes")), np.random.default_rng(0)
    wrong = [None, -1, 10**30, 1.5, float("nan"), "x", [], {}, [[1]], True]
    for path in places(json.loads(entries["run.json"])):
        for choice in random.choice(len(wrong), 3, replace=False):
            holder = description = json.loads(entries["run.json"])
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = wrong[choice]
            try:
                trace = xgb_core.load(zipped(entries | {"run.json": json.dumps(description)}))
            except xgb_core.InputError as error:
                assert error.code.startswith("run_")
            else:
                assert len(trace.history) == 3 and len(trace.rounds[0].trees[0].root.candidates())


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("left", child) for child in (0, 2, -1, -2, 999)],
        *[("feature", column) for column in (-1, -2, 999)],
        *[("stop", reason) for reason in (b"max_depth", b"pruned", b"bored")],
        ("feature_sample", 5),
        ("threshold", np.nan),
        ("G", np.inf),
    ],
)
def test_nodes_that_do_not_make_a_tree_are_refused(field, value):
    entries = entries_of(saved())
    nodes = np.load(io.BytesIO(entries["nodes.npy"]))
    nodes[field][0] = value
    assert fault(zipped(entries | {"nodes.npy": npy(nodes)})) == "run_part_invalid nodes.npy"


def test_a_pickled_array_is_never_opened():
    objects = npy(np.array([{}] * 54, dtype=object))
    assert fault(zipped(entries_of(saved()) | {"labels.npy": objects})) == "run_part_invalid labels.npy"


def test_a_notice_of_another_release_keeps_its_text():
    trace = xgb_core.load(described(notices=[{"code": "gone", "values": {}, "text": "Mind {this}."}]))
    assert [notice.worded("zh") for notice in trace.notices] == ["Mind {this}."]


def test_size_is_refused_before_the_memory_is_spent():
    entries = entries_of(saved())
    claims_a_gigabyte = bytearray(saved())
    size = claims_a_gigabyte.rindex(b"PK\x01\x02") + 24
    claims_a_gigabyte[size : size + 4] = (2**30).to_bytes(4, "little")
    long_text = {"name": "note", "kind": "text", "values": ["x" * 10**6], "others": []}
    one_text_in_every_row = entries_of(described(rows=[1000], columns=[long_text]))
    cases = {
        "run_too_large.unpacked": bytes(claims_a_gigabyte),
        "run_too_large.description": zipped(entries | {"run.json": b" " * 17 * 2**20}),
        "run_too_large.entries": zipped({str(name): "" for name in range(10_001)}),
        "run_too_large.rows": described(rows=[10**9]),
        "run_too_large.rounds": described(rounds=10**9),
        "run_too_large.margins": described(rows=[500_000], rounds=10_000),
        "run_part_invalid run.json": zipped(entries, zipfile.ZIP_BZIP2),
    }
    repeated = zipped(one_text_in_every_row | {"columns/0.npy": npy(np.zeros(1000, "<i4"))})
    tracemalloc.start()
    faults = [fault(content) for content in (*cases.values(), repeated)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert faults == [*cases, "run_too_large.unpacked"]
    assert peak < 20 * 2**20


def test_a_run_that_could_not_be_opened_is_not_saved(monkeypatch, tmp_path):
    content = saved()
    monkeypatch.setattr(stored_rounds, "MAX_STEPS", 100)
    assert fault(content) == "run_too_large.work"
    (tmp_path / "run").write_bytes(b"old")
    with pytest.raises(xgb_core.InputError, match="too large"):
        example("pruned").save(tmp_path / "run")
    assert (tmp_path / "run").read_bytes() == b"old"


@pytest.mark.parametrize(
    "header", [b"{'descr': '<f8', (", b"{'descr': '''", b"\t{\n  1\n 2", b"{1: ]", b"\0"]
)
def test_a_damaged_array_header_in_a_sound_archive(header):
    entries = entries_of(run_bytes(example("pruned")))
    entries["labels.npy"] = b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header
    assert fault(zipped(entries)) == "run_part_invalid labels.npy"
