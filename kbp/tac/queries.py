"""Query files: the cold-start forms of 2014 to 2016, the single-hop form of 2009 to 2014, and hand-written ones."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from lxml import etree

from kbp.errors import InputError
from kbp.records import EntryPoint, Query
from kbp.slots import SLOTS, SlotTable
from kbp.tac.ids import handwritten_id, hop0_id
from kbp.tac.tables import at_line

_ELEMENTS = ("name", "docid", "beg", "end", "enttype", "slot", "slot0", "slot1", "ignore", "nodeid", "mention")
_EXPANDED_ID = re.compile(r"_[0-9a-f]{10}$")
_LATE_DECLARATION = re.compile(rb"\A(\xef\xbb\xbf)?(\s+)(<\?xml[^>]*>)")
_BARE_AMPERSAND = re.compile(rb"&(?!#?\w+;)")
_PLACES = ("city", "stateorprovince", "country")
# What `ignore` calls the slots that were later renamed or split.
_FORMER_SLOTS = {slot.tacred: [slot.name] for slot in SLOTS if slot.tacred} | {
    "per:member_of": ["per:employee_or_member_of"],
    "per:place_of_birth": [f"per:{place}_of_birth" for place in _PLACES],
    "per:place_of_death": [f"per:{place}_of_death" for place in _PLACES],
    "per:residences": [f"per:{places}_of_residence" for places in ("cities", "statesorprovinces", "countries")],
    "org:headquarters": [f"org:{place}_of_headquarters" for place in _PLACES],
}

_Fields = defaultdict[str, list[str]]  # The texts of a query's elements, by tag.


@dataclass(frozen=True)
class QuerySet:
    """A file's queries. In the single-hop form there is one for each slot asked, and an entity's share an id."""

    queries: list[Query]
    single_hop: bool = False
    entry_points: dict[str, list[str]] = field(default_factory=dict)  # The ids that each LDC query expands to.
    slots: SlotTable = SLOTS  # The table that they were read against.


def read_queries(path: Path, *, id_prefix: str | None = None, slots: SlotTable = SLOTS) -> QuerySet:
    """Read any form. LDC queries give a query for each entry point, under `id_prefix` or else their year's."""
    root = _parse(path)
    elements = [(element, _fields(path, element)) for element in root.iter("{*}query")]
    if not elements:
        raise InputError(path, "there is no <query> element")
    ldc_form = bool(id_prefix) or any(len(fields["name"]) > 1 or "mention" in fields for _, fields in elements)
    queries: dict[tuple[str, str], Query] = {}
    entry_points: dict[str, list[str]] = {}
    seen: set[str] = set()
    for element, fields in elements:
        with at_line(path, element.sourceline):
            given = element.get("id", "").strip()
            if given.startswith("#") or re.search(r"[:\t\r\n]", given):
                raise ValueError(f"the id {given!r} starts with '#' or holds a colon, a tab or a line end")
            if given and given in seen:
                raise ValueError(f"the id {given!r} is used twice")
            seen.add(given)
            expand = len(fields["name"]) > 1 or (ldc_form and not _EXPANDED_ID.search(given))
            prefix = (id_prefix or _usual_prefix(given, fields)) if expand else None
            found = _queries(given, fields, prefix, slots)
            if expand and found:
                entry_points[given or found[0].id] = list(dict.fromkeys(query.id for query in found))
            for query in found:
                queries.setdefault((query.id, query.slot), query)
    single_hop = not any(_slots(fields, slots) for _, fields in elements)
    return QuerySet(list(queries.values()), single_hop, entry_points, slots)


def dead_end(query: Query, slots: SlotTable) -> str | None:
    """Why the query's second slot can never be asked, if that is so."""
    first = slots[query.slot]
    if query.next_slot and slots[query.next_slot].subject_type not in map(first.filler_type, first.filler_types):
        return f"query {query.id}: an answer to {query.slot} can have no {query.next_slot}, so hop 1 will be empty"
    return None


def _parse(path: Path) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        if not (content := path.read_bytes()).strip():
            raise InputError(path, "the file is empty")
        root = etree.fromstring(_mended(content), parser)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except etree.XMLSyntaxError as error:
        hint = "; save the file as UTF-8" if "encod" in error.msg.lower() else ""
        cause = "XML entity expansion is refused" if "amplification" in error.msg else f"bad XML: {error.msg}{hint}"
        raise InputError(path, cause, error.lineno) from error
    dtd = root.getroottree().docinfo.internalDTD
    if (dtd is not None and dtd.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InputError(path, "XML entity declarations and external entities are refused; write the text in place")
    return root


def _mended(content: bytes) -> bytes:
    """Allow what people type, with every line where it was: blank lines above the declaration, and `AT&T`."""
    if b"\0" in content:  # UTF-16, in which a byte is not a character.
        return content
    return _BARE_AMPERSAND.sub(b"&amp;", _LATE_DECLARATION.sub(rb"\1\3\2", content))


def _fields(path: Path, query: etree._Element) -> _Fields:
    fields: _Fields = defaultdict(list)
    for element in query.iterdescendants():
        tag = element.tag.rpartition("}")[2].lower()
        if meant := _misspelt(tag):
            raise InputError(path, f"unknown element <{tag}>. Did you mean <{meant}>?", element.sourceline)
        text = "".join(element.itertext()) if len(element) else element.text or ""
        if text.strip():
            fields[tag].append(text.strip())
    return fields


@cache
def _misspelt(tag: str) -> str | None:
    if tag in _ELEMENTS or tag == "mentions":
        return None
    return next(iter(get_close_matches(tag, _ELEMENTS, n=1, cutoff=0.7)), None)


def _usual_prefix(ldc_id: str, fields: _Fields) -> str:
    year = re.match(r"CS(\d\d)_", ldc_id)
    return f"CSSF{year[1]}" if year else "CSSF16" if "mention" in fields else "CSSF15"


def _queries(given: str, fields: _Fields, prefix: str | None, table: SlotTable) -> list[Query]:
    slots = _slots(fields, table)
    chains = [slots] if slots else [[slot] for slot in _all_slots(fields, table)]
    entries = _entries(fields)
    queries = []
    for name, entry in entries:
        if prefix and entry and entry.start is not None and entry.end is not None:
            id = hop0_id(prefix, (entry.doc_id, entry.start, entry.end), slots)
        elif given and len(entries) == 1:
            id = given
        else:
            place = [entry.doc_id, str(entry.start)] if entry else []
            id = handwritten_id([name, *place, *(slots or [fields["enttype"][0].lower()])])
        for slot, *rest in chains:
            queries.append(Query(id=id, name=name, slot=slot, next_slot=rest[0] if rest else None, entry=entry))
    return queries


def _entries(fields: _Fields) -> list[tuple[str, EntryPoint | None]]:
    names, doc_ids, begs, ends = (fields[tag] for tag in ("name", "docid", "beg", "end"))
    if not names:
        raise ValueError("the query has no <name>")
    if len(doc_ids) not in (0, len(names)) or len(begs) not in (0, len(doc_ids)) or len(ends) != len(begs):
        raise ValueError("each <name> needs one <docid>, <beg> and <end>, or a <docid> alone, or none of them")
    if not doc_ids:
        return [(name, None) for name in names]
    if not begs:
        return [(name, EntryPoint(doc_id=doc_id)) for name, doc_id in zip(names, doc_ids, strict=True)]
    for offset in begs + ends:
        if not offset.isdecimal():
            raise ValueError(f"<beg> and <end> are character offsets, and {offset!r} is not one")
    return [
        (name, EntryPoint(doc_id=doc_id, start=int(beg), end=int(end) + 1))
        for name, doc_id, beg, end in zip(names, doc_ids, begs, ends, strict=True)
    ]


def _only(fields: _Fields, tag: str) -> str | None:
    if len(fields[tag]) > 1:
        raise ValueError(f"the query has several <{tag}> elements; write a query for each")
    return fields[tag][0].lower() if fields[tag] else None


def _slots(fields: _Fields, table: SlotTable) -> list[str]:
    """The slot to ask, then the slot to ask of its fillers if any. Empty in the single-hop form."""
    now, first, second = (_only(fields, tag) for tag in ("slot", "slot0", "slot1"))
    slots = [table[name].name for name in (first or now, second) if name]
    if second and not (first or now):
        raise ValueError("the query has a <slot1> but no <slot0>")
    if now and first and now != first:
        if now != second:
            raise ValueError(f"<slot> is {now!r}, which is neither <slot0> nor <slot1>")
        return [now]  # A query that the official tools generated for the second round.
    return slots


def _all_slots(fields: _Fields, table: SlotTable) -> list[str]:
    type = _only(fields, "enttype")
    if type not in ("per", "org"):
        raise ValueError("the query needs a <slot>, or an <enttype> of PER or ORG to ask all the slots of that type")
    ignored = set()
    for name in " ".join(fields["ignore"]).lower().replace(",", " ").split():
        ignored.update(_FORMER_SLOTS.get(name) or [table[name].name])
    return [slot.name for slot in table if slot.tacred and slot.name.startswith(type) and slot.name not in ignored]
