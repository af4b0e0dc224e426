"""The user's own entities, and the nodes that are theirs."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kbp.corpus.entries import Skip
from kbp.corpus.tables import find_header
from kbp.errors import InputError, suggestion
from kbp.files import read_text
from kbp.graph import KnowledgeGraph, Node
from kbp.names import Name, core
from kbp.records import Type

_NAME_COLUMNS = ("names", "name", "aliases", "alias")
_PLACES = (Type.CITY, Type.STATE, Type.COUNTRY)
_TYPES: dict[str, Sequence[Type]] = {
    **dict.fromkeys(["PER", "PERSON"], (Type.PERSON,)),
    **dict.fromkeys(["ORG", "ORGANIZATION", "ORGANISATION", "COMPANY"], (Type.ORGANIZATION,)),
    **dict.fromkeys(["GPE", "PLACE"], _PLACES),
    **{type.value: (type,) for type in _PLACES},
}


@dataclass(frozen=True)
class KnownEntity:
    id: str
    types: Sequence[Type]
    names: list[str]


def read_entity_table(path: Path) -> list[KnownEntity]:
    """A CSV or TSV file with the columns id, type and names. Several rows may give names to one id."""
    lines = io.StringIO(read_text(path))
    known, number = [], 0
    try:
        header, separator, header_line = find_header(path, lines, ("id", "type"))
        if set(header).isdisjoint(_NAME_COLUMNS):
            raise InputError(path, "no column has the heading names", header_line)
        rows = csv.reader(lines, delimiter=separator[0], skipinitialspace=True, strict=True)
        number = header_line + 1
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells) and [cell.lower() for cell in cells] != header:
                known.append(_entity(header, cells))
            number = header_line + rows.line_num + 1
    except Skip as error:
        raise InputError(path, "no row names the columns id, type and names") from error
    except (csv.Error, ValueError) as error:
        raise InputError(path, str(error), number) from error
    if not known:
        raise InputError(path, "there is no row under the headings")
    return known


def _entity(header: list[str], cells: list[str]) -> KnownEntity:
    if any(cells[len(header) :]):
        raise ValueError(f"{len(cells)} cells under {len(header)} headings; put | between names, and quote any comma")
    row = dict(zip(header, cells, strict=False))
    listed = "|".join(cell for heading, cell in zip(header, cells, strict=False) if heading in _NAME_COLUMNS)
    names = [" ".join(name.split()) for name in re.findall(r"[^|;\s][^|;\n]*", listed)]
    if missing := [
        what for what, value in [("id", row.get("id")), ("type", row.get("type")), ("names", names)] if not value
    ]:
        raise ValueError(f"the row has no {missing[0]}")
    if (type := row["type"].upper()) not in _TYPES:
        raise ValueError(f"the type {row['type']!r} is not PER, ORG or GPE.{suggestion(type, _TYPES)}")
    if Type.PERSON in _TYPES[type]:  # "Varga, Ines"
        names += [" ".join(reversed(name.split(","))).strip() for name in names if name.count(",") == 1]
    return KnownEntity(row["id"], _TYPES[type], names)


def link_entities(kb: KnowledgeGraph, known: Sequence[KnownEntity]) -> None:
    """Give each id to at most one node, by name and type, and note every choice that a name could not settle."""
    ids: dict[tuple[Type, Name], set[str]] = defaultdict(set)
    for entity in known:
        for type in entity.types:
            for name in entity.names:
                ids[type, core(name, type)].add(entity.id)
    claimants: dict[str, list[Node]] = defaultdict(list)
    for node in kb.entities():
        full = [name for name in node.names if " " in name and node.type is Type.PERSON]  # A surname is not enough.
        matched = sorted({id for name in full or node.names for id in ids.get((node.type, core(name, node.type)), ())})
        if len(matched) == 1:
            claimants[matched[0]].append(node)
        elif matched:
            kb.notes.append(f"{node.name} ({node.id}) is not linked, since it could be {' or '.join(matched)}")
    for id, nodes in claimants.items():
        best = max(nodes, key=lambda node: len(node.mentions))
        best.link = id
        if len(nodes) > 1:
            kb.notes.append(
                f"{id} fits {len(nodes)} namesakes, and went to the most mentioned, {best.name} ({best.id})"
            )
    if absent := sorted({entity.id for entity in known} - claimants.keys()):
        kb.notes.append(f"entities of the table that match no node: {len(absent)}, such as {absent[0]}")
