"""Sets that label whole documents with entities, and with the relations between them."""

from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from kbp.records import Type
from training.data.labelled import PLACES, PROPER, Joined, Labelled, Marked, Stated, read_json, read_json_lines

# A "~" marks a property whose head is our filler.
WIKIDATA = {
    "P569": "born_on",
    "P570": "died_on",
    "P19": "born_in",
    "P20": "died_in",
    "P551": "lives_in",
    "P27": "origin",
    "P172": "origin",
    "P26": "spouse",
    "P40": "~parent",
    "P22": "parent",
    "P25": "parent",
    "P3373": "sibling",
    "P69": "school",
    "P108": "employee",
    "P102": "employee",
    "P54": "employee",
    "P463": "employee ~member",
    "P241": "employee",
    "P527": "~employee",
    "P361": "employee",
    "P140": "religion",
    "P159": "headquarters",
    "P112": "founded_by",
    "P571": "founded_on",
    "P576": "dissolved_on",
    "P749": "part_of",
    "P355": "~part_of",
    "P488": "~top_member ~employee",
}
_DOCRED_COMPLETE = frozenset(
    (
        "born_on died_on born_in died_in origin spouse parent sibling school employee headquarters founded_by "
        "founded_on dissolved_on part_of"
    ).split()
)
_BELIEFS = {Type.RELIGION, Type.IDEOLOGY}
_DOCRED_TYPES = {
    "PER": frozenset({Type.PERSON}),
    "ORG": frozenset({Type.ORGANIZATION, *_BELIEFS}),
    "LOC": PLACES | {Type.NATIONALITY},
    "MISC": frozenset({Type.MISC, Type.NATIONALITY, Type.TITLE, Type.CAUSE_OF_DEATH, *_BELIEFS}),
    "TIME": frozenset({Type.DATE}),
    "NUM": frozenset({Type.NUMBER}),
}
_DWIE_TYPES = {
    "person": {Type.PERSON},
    "gpe0-x": {Type.NATIONALITY},
    "loc-x": {Type.NATIONALITY, Type.LOCATION},
    "ethnicity": {Type.NATIONALITY},
    "language": {Type.NATIONALITY, Type.MISC},
    "religion": {Type.RELIGION},
    "religion-x": _BELIEFS,
    "gpe0": {Type.COUNTRY},
    "gpe1": {Type.STATE},
    "gpe2": {Type.CITY},
    "organization": {Type.ORGANIZATION},
    "location": {Type.LOCATION, Type.STATE},
    "role": {Type.TITLE},
    "time": {Type.DATE},
    "value": {Type.NUMBER},
    "entity": _DOCRED_TYPES["MISC"],
}
_DWIE_RELATIONS = {
    "member_of": "employee ~member",
    "player_of": "employee",
    "coach_of": "employee",
    "spokesperson_of": "employee",
    "agent_of": "employee",
    "head_of": "top_member employee",
    "citizen_of-x": "origin",
    "citizen_of": "origin",
    "based_in2": "headquarters",
    "part_of": "part_of",
    "spouse_of": "spouse",
    "parent_of": "~parent",
    "child_of": "parent",
    "sibling": "sibling",
}


def stated(head: str, relations: str, tail: str, within: tuple[tuple[int, int], ...] = ()) -> list[Stated]:
    return [
        Stated(tail, relation[1:], head, within) if relation[0] == "~" else Stated(head, relation, tail, within)
        for relation in relations.split()
    ]


def read_docred(data: Path) -> Iterator[Labelled]:
    for row in read_json(data / "docred-train/train_annotated.json.gz"):
        if row["title"] != "Lark Force":  # It is also in Re-DocRED, from which wiki-dev is made.
            yield _docred_document("docred", row)


def read_redocred(data: Path) -> Iterator[Labelled]:
    return (_docred_document("redocred", row) for row in read_json_lines(data / "redocred/train.jsonl.gz"))


def _docred_document(source: str, row: dict[str, Any]) -> Labelled:
    joined = Joined(list(chain.from_iterable(row["sents"])))
    firsts = list(accumulate(map(len, row["sents"]), initial=0))
    mentions = [
        Marked(*joined.extent(*(firsts[m["sent_id"]] + i for i in m["pos"])), str(entity), _DOCRED_TYPES[m["type"]])
        for entity, vertex in enumerate(row["vertexSet"])
        for m in vertex
    ]
    facts = []
    for label in row["labels"]:
        within = tuple(joined.extent(firsts[i], firsts[i + 1]) for i in label["evidence"])
        facts += stated(str(label["h"]), WIKIDATA.get(label["r"], ""), str(label["t"]), within)
    return Labelled(source, joined.text, mentions, facts, PROPER, _DOCRED_COMPLETE)


def read_dwie(data: Path) -> Iterator[Labelled]:
    complete = frozenset({"employee", "top_member", "origin", "spouse", "parent", "sibling", "part_of"})
    for row in read_json_lines(data / "dwie/train.jsonl.gz"):
        mentions = []
        for mention in row["mentions"]:
            tags = row["concepts"][mention["concept"]]["tags"] or []
            types = next((types for tag, types in _DWIE_TYPES.items() if f"type::{tag}" in tags), PROPER)
            mentions.append(Marked(mention["begin"], mention["end"], str(mention["concept"]), frozenset(types)))
        facts = [
            fact for r in row["relations"] for fact in stated(str(r["s"]), _DWIE_RELATIONS.get(r["p"], ""), str(r["o"]))
        ]
        yield Labelled("dwie", row["content"].replace("\n", "\u2029"), mentions, facts, PROPER, complete)
