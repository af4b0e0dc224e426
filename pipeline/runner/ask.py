"""One question with no query file: the stages run once for each entity, however many slots are asked of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import accumulate
from string import ascii_lowercase

import regex

from kbp.names import core, fold, shortens
from kbp.pipeline.link.profiles import profile
from kbp.pipeline.runner.library import Annotations, Library
from kbp.pipeline.runner.stages import STAGES, Hop
from kbp.records import Entity, EntryPoint, Fact, Query, Type
from kbp.slots import Slot
from kbp.statements import Statement, readable

MOST_NAMESAKES = 10
MOST_SUGGESTED = 5
_LONGEST_WORD = 20
# For each type of entity, a slot that any entity of the type can have, under which a name is sought.
_PROBES = {"PER": "per:alternate_names", "ORG": "org:alternate_names", "GPE": "gpe:member_of"}
_KINDS = {"PER": "a person", "ORG": "an organisation", "GPE": "a place"}


@dataclass(frozen=True)
class Subject:
    """One of the entities that bear the name asked about."""

    name: str
    type: Type
    entry: EntryPoint  # A mention of it, for use in a query file.
    documents: list[str]
    statements: list[Statement]


@dataclass(frozen=True)
class Reply:
    subjects: list[Subject]  # The namesakes: those with answers first, and then the most mentioned.
    notes: list[str]  # Why nothing was found, or what was left unread.

    @property
    def statements(self) -> list[Statement]:
        return [statement for subject in self.subjects for statement in subject.statements]


def ask(name: str, slots: Sequence[Slot], next_slots: Sequence[Slot], library: Library) -> Reply:
    """Whichever of the slots suit each entity of this name, and then of `next_slots` suit each filler."""
    library.workers.failures.clear()
    probes = [Query(id=type, name=name, slot=slot) for type, slot in _PROBES.items()]
    sought = _linked(probes, library)
    passages = [id for hit in sought.hits for id, _ in hit.passages]
    if not passages:
        return _under_another_name(name, slots, next_slots, library)
    entries = _entries(sought, slots)
    if not entries and (fuller := _fuller_organisations(name, sought, slots)):
        return _taken_for(fuller, f"{name!r} is only part of a name.", slots, next_slots, library)
    # The annotator may have missed the name or its type, which the slot then gives.
    presumed = not entries and len({slot.subject_type for slot in slots}) == 1
    if presumed:
        entry = EntryPoint(doc_id=library.passage(passages[0]).doc_id)
        entries = [Query(id="0", name=name, slot=_PROBES[slots[0].subject_type], entry=entry)]
    hop = _linked(entries[:MOST_NAMESAKES], library)
    hop.entities = _kept_apart(sorted(hop.entities, key=lambda entity: -len(entity.chains)))
    found = _facts(hop, slots, library)
    further = _second_hop([fact for facts in found.values() for fact in facts if not fact.dropped], next_slots, library)
    subjects = []
    for entity in hop.entities:
        assert entity.query and entity.query.entry
        chains = set(entity.chains)
        kept = [fact for fact in found[entity.id] if not fact.dropped]
        statements = [replace(Statement.of(fact, chains), next=further.get(_filler_id(fact), ())) for fact in kept]
        documents = list(dict.fromkeys(hop.docs[id].passage.doc_id for id, _ in entity.chains))
        if statements or not presumed:
            subjects.append(Subject(readable(entity.name), entity.type, entity.query.entry, documents, statements))
    subjects.sort(key=lambda subject: not subject.statements)
    notes = []
    if not any(subject.statements for subject in subjects):
        notes.append(_why_empty(name, sought.entities, slots, [fact for facts in found.values() for fact in facts]))
    elif presumed:
        notes.append(f"{name!r} was taken for {_KINDS[slots[0].subject_type]} only because the slot is asked of one.")
    if len(entries) > MOST_NAMESAKES:
        notes.append(f"Only {MOST_NAMESAKES} of {len(entries)} entities of this name are shown; give a fuller name.")
    if (total := max(hit.total for hit in sought.hits)) > (limit := library.reader.settings.max_passages):
        notes.append(f"The name is in {total:,} passages, of which {limit} were read; --max-passages raises the limit.")
    return Reply(subjects, notes)


def _linked(queries: list[Query], library: Library) -> Hop:
    hop = Hop(queries, Annotations(library.cache, {}))
    for stage in ("retrieve", "annotate", "link"):
        STAGES[stage](hop, library)
    return hop


def _entries(sought: Hop, slots: Sequence[Slot]) -> list[Query]:
    """A query with an entry point for each entity of the name, if one of the slots suits its type."""
    types = {slot.subject_type for slot in slots}
    places = []
    for entity in sorted(sought.entities, key=lambda entity: -len(entity.chains)):
        if (type := entity.type.entity_type) and type in types:
            first = profile(sought.docs[entity.chains[0][0]], entity.chains[0][1])
            places += [(type, name, entry) for name, entry in [(first.names[0], first.entry), *entity.namesakes]]
    return [Query(id=str(i), name=name, slot=_PROBES[type], entry=at) for i, (type, name, at) in enumerate(places)]


def _kept_apart(entities: list[Entity]) -> list[Entity]:
    """A chain that could be any namesake's goes to the most mentioned, unless it is another's entry point."""
    owners = {entity.chains[0]: entity.id for entity in entities}
    distinct = {entity.id: entity for entity in entities}.values()
    return [
        entity.model_copy(update={"chains": [c for c in entity.chains if owners.setdefault(c, entity.id) == entity.id]})
        for entity in distinct
    ]


def _facts(hop: Hop, slots: Sequence[Slot], library: Library) -> dict[str, list[Fact]]:
    """By entity id, in the order of the slots."""
    asked = [
        entity.model_copy(update={"query": entity.query.model_copy(update={"slot": slot.name})})
        for entity in hop.entities
        for slot in slots
        if entity.query and entity.type in slot.subject_types
    ]
    work = replace(hop, entities=asked)
    for stage in ("candidates", "extract", "infer"):
        STAGES[stage](work, library)
    facts = defaultdict(list)
    for fact in work.facts:
        facts[fact.entity_id].append(fact)
    return facts


def _filler_id(fact: Fact) -> str:
    return f"{fact.evidence[0].doc_id}:{fact.filler_span.start}"


def _second_hop(facts: list[Fact], slots: Sequence[Slot], library: Library) -> dict[str, tuple[Statement, ...]]:
    queries = {}
    for fact in facts:
        type = library.reader.knowledge.slots[fact.slot].filler_type(fact.filler_type)
        if any(slot.subject_type == type for slot in slots):
            id, span = _filler_id(fact), fact.filler_span
            entry = EntryPoint(doc_id=fact.evidence[0].doc_id, start=span.start, end=span.end)
            queries[id] = Query(id=id, name=fact.filler, slot=_PROBES[type], entry=entry, hop=1, prior=fact.confidence)
    hop = _linked(list(queries.values()), library)
    found = _facts(hop, slots, library)
    return {
        entity.query.id: tuple(
            Statement.of(fact, set(entity.chains))
            for fact in found[entity.id]
            if not fact.dropped and fact.query_id == entity.query.id
        )
        for entity in hop.entities
        if entity.query
    }


def _why_empty(name: str, entities: list[Entity], slots: Sequence[Slot], dropped: list[Fact]) -> str:
    kinds = {type for entity in entities if (type := entity.type.entity_type)}
    types = {slot.subject_type for slot in slots}
    if not kinds and len(types) > 1:
        hint = "A full slot name, such as per:title or org:parents, says what it is."
        return f"{name!r} is in the documents, but was not read as a name. {hint}"
    if kinds and kinds.isdisjoint(types):
        read_as = " or ".join(_KINDS[kind] for kind in sorted(kinds))
        return f"{name!r} was read as {read_as}, but {slots[0].name} is asked of {_KINDS[slots[0].subject_type]}."
    if dropped:
        best = max(dropped, key=lambda fact: fact.confidence)
        return (
            f"No answer. The nearest was {best.slot} {readable(best.filler)} at {best.confidence:.2f} ({best.dropped})."
        )
    return f"{name!r} is in the documents, but no sentence was read as giving an answer."


def _fuller_organisations(name: str, sought: Hop, slots: Sequence[Slot]) -> list[str]:
    """Such as "Norvane Labs" for "Norvane", the most mentioned first. Linking does this for people."""
    if all(slot.subject_type != "ORG" for slot in slots):
        return []
    short = core(name, Type.ORGANIZATION)
    forms = defaultdict(list)
    for doc in sought.docs.values():
        for mention in doc.mentions:
            if mention.type is Type.ORGANIZATION and mention.kind == "name":
                text = readable(doc.span(mention.first, mention.last).one_line)
                if len(long := core(text, mention.type)) > len(short) and shortens(short, long, mention.type):
                    forms[long].append(text)
    return [texts[0] for texts in sorted(forms.values(), key=len, reverse=True)]


def _taken_for(
    names: list[str], why: str, slots: Sequence[Slot], next_slots: Sequence[Slot], library: Library
) -> Reply:
    """The reply about the one name that may have been meant. Among several, the user must choose."""
    if len(names) > 1:
        return Reply([], [f"{why} Did you mean {' or '.join(map(repr, names[:MOST_SUGGESTED]))}?"])
    reply = ask(names[0], slots, next_slots, library)
    return replace(reply, notes=[f"{why} It was taken for {names[0]!r}.", *reply.notes])


def _under_another_name(name: str, slots: Sequence[Slot], next_slots: Sequence[Slot], library: Library) -> Reply:
    """No document has the name, but some may give it a middle name or another order, or spell it otherwise."""
    index, sought = library.index, fold(" ".join(reversed(name.split(",", 1))))
    words = [form for word in sought for form in ([word] if index.search([word], limit=1).total else _slips(word))]
    runs = {run for id, _ in index.search(words, limit=30).hits for run in _capitalised_runs(index.passage(id).text)}
    fuller = sorted(run for run in runs if fold(run)[:1] == sought[:1] and shortens(sought, fold(run), Type.PERSON))
    fuller = [
        run for run in fuller if fold(run)[-1] == sought[-1] and index.search([" ".join(fold(run))], limit=1).total
    ]
    missing = f"No document mentions {name!r}."
    if fuller:
        return _taken_for(fuller, missing, slots, next_slots, library)
    nearest = get_close_matches(name.title(), runs, n=1, cutoff=0.8)
    return Reply([], [f"{missing} Did you mean {nearest[0]!r}?" if nearest else missing])


def _slips(word: str) -> Iterator[str]:
    """The words that are one slip of the keyboard away."""
    for i in range(min(len(word), _LONGEST_WORD) + 1):
        before, after = word[:i], word[i:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        yield from (before + letter + rest for letter in ascii_lowercase for rest in (after, after[1:]))


def _capitalised_runs(text: str) -> Iterator[str]:
    """Each run of up to four capitalised words or initials."""
    for match in regex.finditer(r"\b(?:(\p{Lu}\.|\p{Lu}[\w-]+) ?){1,4}", readable(text), overlapped=True):
        yield from accumulate(match.captures(1), lambda run, word: f"{run} {word}")
