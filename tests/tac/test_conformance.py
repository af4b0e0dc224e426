import json

import pytest

from kbp.tac.ids import hop0_id, hop1_id
from kbp.tac.spans import parse_spans
from tests.tac.examples import DATA


def load(path):
    return json.loads(path.read_text("utf-8"))


def flat(tree, path=()):
    if not isinstance(tree, dict):
        return {path: tree}
    return {leaf: value for key, branch in tree.items() for leaf, value in flat(branch, (*path, key)).items()}


CASES = [
    (case.name, variant)
    for case in sorted((DATA / "cases").iterdir())
    for variant in [None, *load(case / "expected.json").get("variants", {})]
]
VERDICTS = load(DATA / "validator/expected.json")


@pytest.mark.parametrize(("name", "variant"), CASES)
def test_scores_agree_with_nist(kbp, name, variant):
    case = DATA / "cases" / name
    default = load(case / "expected.json")
    expected = default["variants"][variant] if variant else default
    options = [f"--{option.replace('_', '-')}={value}" for option, value in expected.get("options", {}).items()]
    if "id_prefix" in default:
        options += ["--ldc-queries", case / "ldc_queries.xml", "--id-prefix", default["id_prefix"]]
    files = [f"--{path.stem}={path}" for path in [case / "queries.xml", *case.glob("*.tsv")]]
    actual = json.loads(kbp("score", *files, *options, "--json").out)
    for family in {"sf", "ldc_max", "ldc_mean"} & expected.keys():
        for part, figures in expected[family].items():
            assert flat(actual[family][part]) == pytest.approx(flat(figures), abs=0.000101), (family, part)
    assert (actual.get("id_prefix"), actual.get("entry_points")) == (
        default.get("id_prefix"),
        default.get("entry_points"),
    )


@pytest.mark.parametrize("name", VERDICTS)
def test_verdicts_agree_with_nist(kbp, name):
    folder, expected = DATA / "validator", VERDICTS[name]
    files = ["--queries", folder / "queries.xml", "--doc-lengths", folder / "doclengths.tsv"]
    result = kbp("validate", *files, "--submission", folder / f"{name}.tsv", "--json")
    actual = json.loads(result.out)
    assert (actual["verdict"], actual.get("repaired")) == (expected["verdict"], expected.get("repaired"))
    assert bool(actual["problems"]) == bool(expected["problems"])
    assert result.status == (expected["verdict"] == "reject")


def test_ids_agree_with_nist():
    vectors = load(DATA / "query_ids.json")
    for v in vectors["hop0"]:
        assert hop0_id(v["prefix"], (v["docid"], v["beg"], v["end"] + 1), v["slots"]) == v["id"]
    for v in vectors["hop1"]:
        assert hop1_id(v["parent"], v["filler"], parse_spans(v["provenance"])) == v["id"]
