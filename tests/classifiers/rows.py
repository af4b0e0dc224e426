"""A tiny, learnable data set in TACRED's format."""

import json

from kbp.classifiers.examples import Example
from kbp.classifiers.settings import Settings
from kbp.classifiers.training import Data

VERBS = {"married": "per:spouse", "fathered": "per:children", "met": "no_relation"}
NAMES = ["Ana", "Bo", "Cy", "Di"]


def row(verb="married", relation="per:spouse", subject="Ana", filler="Bo", extra=0, **changes):
    return {
        "id": f"{subject}-{verb}-{filler}-{extra}",
        "docid": "doc",
        "relation": relation,
        "token": [subject, verb, filler, *["then"] * extra, "."],
        "subj_start": 0,
        "subj_end": 0,
        "obj_start": 2,
        "obj_end": 2,
        "subj_type": "PERSON",
        "obj_type": "PERSON",
        "stanford_pos": ["NNP", "VBD", "NNP", *["RB"] * extra, "."],
        "stanford_ner": ["PERSON", "O", "PERSON", *["O"] * extra, "O"],
        "stanford_head": [2, 0, 2, *[2] * extra, 2],
        "stanford_deprel": ["nsubj", "ROOT", "dobj", *["advmod"] * extra, "punct"],
    } | changes


def rows(verbs=VERBS):
    return [
        row(verb, label, NAMES[extra], NAMES[extra - 1], extra) for verb, label in verbs.items() for extra in range(4)
    ]


def examples(verbs=VERBS):
    return [Example(**each) for each in rows(verbs)]


def data(verbs=VERBS):
    return Data(examples(verbs) * 6, examples(verbs))


def tiny(**changes):
    usual = {"word_size": 16, "channel_size": 4, "hidden_size": 16, "dropout": 0.1, "learning_rate": 0.02}
    return Settings(**usual | {"epochs": 6} | changes)


def write(path, content):
    path.write_text(json.dumps(content))
    return path
