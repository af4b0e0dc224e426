"""Sets that label the relations in single sentences."""

import bz2
import csv
import html
from collections.abc import Iterator
from pathlib import Path

from kbp.slots import SLOTS
from training.data.documents import WIKIDATA, stated
from training.data.labelled import Joined, Labelled, Marked, read_gzip, read_json, read_json_lines

_KNOWLEDGENET = {
    "DATE_OF_BIRTH": "born_on",
    "DATE_OF_DEATH": "died_on",
    "DATE_FOUNDED": "founded_on",
    "NATIONALITY": "origin",
    "PLACE_OF_BIRTH": "born_in",
    "PLACE_OF_RESIDENCE": "lives_in",
    "HEADQUARTERS": "headquarters",
    "EDUCATED_AT": "school",
    "EMPLOYEE_OR_MEMBER_OF": "employee",
    "CHILD_OF": "parent",
    "SPOUSE": "spouse",
    "SUBSIDIARY_OF": "part_of",
    "FOUNDED_BY": "founded_by",
}
_KNOWLEDGENET_KINDS = {"CEO": "~top_member ~employee", "POLITICAL_AFFILIATION": "employee"}
_CROWDTRUTH = {
    "per:title": "title",
    "per:founded_org": "~founded_by",
    "per:place_of_birth": "born_in",
    "per:cause_of_death": "cause_of_death",
    "per:top_member_employee_of_org": "top_member employee",
    "per:employee_or_member_of": "employee",
    "per:spouse": "spouse",
    "per:age": "age",
    "per:place_of_death": "died_in",
    "per:schools_attended": "school",
    "org:place_of_headquarters": "headquarters",
    "per:charges": "charges",
    "per:origin": "origin",
    "per:places_of_residence": "lives_in",
}
_FEWREL = {
    "child": "~parent",
    "father": "parent",
    "mother": "parent",
    "sibling": "sibling",
    "spouse": "spouse",
    "religion": "religion",
    "residence": "lives_in",
    "occupation": "title",
    "member of": "employee ~member",
    "member of political party": "employee",
    "military branch": "employee",
    "headquarters location": "headquarters",
    "subsidiary": "~part_of",
    "league": "~member",
}
_CORE = {"shareholder_of": "~shareholder", "subsidiary_of": "part_of", "acquired_by": "part_of"}
# Where a set gives a pair one label, that label leaves these others open.
_OVERLAPPING = [
    {"employee", "top_member", "founded_by", "shareholder"},
    {"born_in", "lives_in", "origin"},
    {"died_in", "lives_in"},
    {"employee", "lives_in", "origin"},
    {"part_of", "member", "shareholder", "founded_by", "headquarters"},
]

Extent = tuple[int, int]


def _pair(source: str, text: str, head: Extent, relations: str, tail: Extent, weight: float = 1.0) -> Labelled:
    facts = stated("head", relations, "tail")
    given = {fact.relation for fact in facts}
    unsure = {relation for group in _OVERLAPPING if group & given for relation in group}
    mentions = [Marked(*head, "head"), Marked(*tail, "tail")]
    return Labelled(source, text, mentions, facts, relations=frozenset(SLOTS.relations) - unsure, weight=weight)


def read_knowledgenet(data: Path) -> Iterator[Labelled]:
    for row in read_json_lines(data / "knowledgenet/train.jsonl.gz"):
        spans = {tuple(fact[role]) for fact in row["facts"] for role in ("subject", "object")}
        mentions = [Marked(start, end, str([start, end])) for start, end in sorted(spans)]
        names = _KNOWLEDGENET | _KNOWLEDGENET_KINDS
        facts = [s for f in row["facts"] for s in stated(str(f["subject"]), names[f["property"]], str(f["object"]))]
        complete = frozenset(_KNOWLEDGENET[name] for name in row["labelled"] if name in _KNOWLEDGENET)
        yield Labelled("knowledgenet", row["text"], mentions, facts, relations=complete, exhaustive=True)


def read_angeli(data: Path) -> Iterator[Labelled]:
    labels = {s.tacred: "~" * (s.direction == "reverse") + s.relation for s in SLOTS if s.tacred} | {"no_relation": ""}
    unreliable = ("per:charges", "per:cause_of_death", "org:member_of", "org:members")
    with bz2.open(data / "angeli-kbp/annotated_sentences.csv.bz2", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            confidence = float(row["confidence"]) if row["confidence"][:1].isdigit() else 0
            if row["relation"] in labels and row["relation"] not in unreliable and confidence >= 0.6:
                head, tail = (_unescaped_extent(row, role) for role in ("entity", "slotValue"))
                yield _pair("angeli", _unescape(row["sentence"]), head, labels[row["relation"]], tail, confidence**2)


def _unescape(text: str) -> str:
    return html.unescape(html.unescape(text))


def _unescaped_extent(row: dict[str, str], role: str) -> Extent:
    start, end = (len(_unescape(row["sentence"][: int(row[f"{role}CharOffset{edge}"])])) for edge in ("Begin", "End"))
    return start, end


def read_crowdtruth(data: Path) -> Iterator[Labelled]:
    for row in csv.DictReader(read_gzip(data / "crowdtruth/sent-vec.csv.gz").split("\n")):
        joined = Joined(row["sentence"].split())
        relations = " ".join(relation for column, relation in _CROWDTRUTH.items() if float(row[column]) >= 0.5)
        if (relations or float(row["none"]) >= 0.6) and max(int(row["e1"]), int(row["e2"])) < len(joined.starts):
            head, tail = (joined.extent(int(row[f"b{i}"]), int(row[f"e{i}"])) for i in (1, 2))
            yield _pair("crowdtruth", joined.text, head, relations, tail)


def read_fewrel(data: Path) -> Iterator[Labelled]:
    for name in ("wiki80_dev", "wiki80_train_0.1"):
        for row in read_json_lines(data / f"fewrel-wiki80/{name}.txt.gz"):
            if relations := _FEWREL.get(row["relation"]):
                joined = Joined(row["token"])
                yield _pair(
                    "fewrel", joined.text, joined.extent(*row["h"]["pos"]), relations, joined.extent(*row["t"]["pos"])
                )
    by_property = read_json(data / "fewrel-wiki80/val_wiki.json.gz")
    for property in ("P26", "P25", "P40", "P463"):
        for row in by_property[property]:
            joined = Joined(row["tokens"])
            head, tail = (joined.extent(row[role][2][0][0], row[role][2][0][-1] + 1) for role in "ht")
            yield _pair("fewrel", joined.text, head, WIKIDATA[property], tail)


def read_core(data: Path) -> Iterator[Labelled]:
    for row in read_json(data / "core/train.json.gz"):
        if row["relation"] not in ("merged_with", "brand_of", "product_or_service_of"):
            joined = Joined(row["context"])
            one, other = (joined.extent(row[f"{role}_start"], row[f"{role}_end"] + 1) for role in ("e1", "e2"))
            head, tail = (other, one) if row["invert_relation"] else (one, other)
            yield _pair("core", joined.text, head, _CORE.get(row["relation"], ""), tail)
