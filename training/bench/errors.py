"""Assign each missed answer to the stage that lost it, and each wrong answer to its source."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import typer

from kbp import Corpus, Settings
from kbp.names import fold as words_of
from kbp.pipeline.runner.run import Run
from kbp.pipeline.runner.stages import Hop
from kbp.records import Fact, Mention
from kbp.slots import SLOTS
from kbp.tac.ids import hop1_id
from kbp.tac.key import Judgement, Miss, fold, read_key, score_with_key
from kbp.tac.queries import read_queries


@dataclass(frozen=True)
class Error:
    cause: str
    slot: str
    subject: str
    filler: str
    detail: str = ""


def _overlap(name: str, names: list[str]) -> bool:
    words = set(words_of(name))
    return not name[0].isdigit() and any(words <= (other := set(words_of(n))) or other <= words for n in names)


class _Tracer:
    def __init__(self, hop: Hop) -> None:
        self.docs = hop.docs
        self.hits = {hit.query.id: hit for hit in hop.hits}
        self.entities = {entity.query.id: entity for entity in hop.entities if entity.query}
        self.facts, self.candidates = defaultdict(list), defaultdict(list)
        for fact in hop.facts:
            self.facts[fact.query_id].append(fact)
        for candidate in hop.candidates:
            self.candidates[candidate.passage_id].append(candidate)

    def trace(self, query_id: str, miss: Miss) -> tuple[str, str]:
        """The last stage that still had the answer."""
        names, slot = set(map(fold, miss.names)), SLOTS[miss.slot]
        if query_id not in self.entities:
            return "linking", ""
        for fact in self.facts[query_id]:
            if fold(fact.filler) in names and fact.dropped:
                return "low score" if fact.dropped.startswith("low") else "constraint", f"{fact.dropped} {_why(fact)}"
        for fact in self.facts[query_id]:
            if not fact.dropped and (_overlap(fact.filler, miss.names) or fact.filler[:4] + "-" == miss.names[0][:5]):
                return "filler's extent", f"gave {fact.filler}: {_why(fact)}"
        cause = "not retrieved", ""
        if any(
            names & {fold(self.docs[id].name(m)) for m in self.docs[id].mentions}
            for id, _ in self.hits[query_id].passages
        ):
            cause = "linking", ""
        for passage_id, chain in reversed(self.entities[query_id].chains):
            doc = self.docs[passage_id]

            def sentence(mention: Mention, passage_id: str = passage_id) -> str:
                return self.docs[passage_id].span(*self.docs[passage_id].sentences[mention.sentence]).one_line

            named = [m for m in doc.mentions if fold(m.value or doc.name(m)) in names]
            typed = {m.chain for m in named if m.type in slot.filler_types}
            for candidate in self.candidates[passage_id]:
                pair = doc.mentions[candidate.subject], doc.mentions[candidate.filler]
                if slot.relation in candidate.relations and any({chain, c} == {m.chain for m in pair} for c in typed):
                    return "low score", sentence(max(pair, key=lambda mention: mention.first))
            if chain in typed:
                cause = "coreference", "merged with the subject: " + sentence(named[0])
            elif typed:
                fillers = [m for m in named if m.chain in typed]
                anaphors = [m for m in doc.mentions if m.kind != "name" and m.sentence == fillers[0].sentence]
                cause = "coreference" if anaphors else "no candidate", sentence(fillers[0])
            elif named:
                cause = "mention mistyped", f"{named[0].type}: {sentence(named[0])}"
            elif any(name in fold(doc.passage.text) or name[:4].isdigit() for name in names):
                near = [m for m in doc.mentions if _overlap(doc.name(m), miss.names)]
                cause = "mention missed", "; ".join(f"{doc.name(m)}/{m.type}" for m in near[:3])
        return cause


def _why(fact: Fact) -> str:
    best = fact.evidence[0]
    source = best.rule or ("pattern" if best.pattern else "")
    return f"{fact.confidence} {source} <{best.subject.one_line}|{best.filler.one_line}> {best.sentence.one_line}"


def _source(judgement: Judgement, fact: Fact, missed: list[str]) -> str:
    best = fact.evidence[0]
    if judgement.wrong_parent or judgement.duplicate:
        return "wrong parent" if judgement.wrong_parent else "duplicate"
    if _overlap(fact.filler, missed):
        return "filler's extent"
    if not fact.entity_id.startswith(best.doc_id + ":"):
        return "another document"
    return "implication" if best.rule else "pattern" if best.pattern else "LSTM"


def find_errors(run: Run, key: Path) -> Iterator[Error]:
    score = score_with_key(read_key(key), run.answers)
    tracers = [_Tracer(hop) for hop in run.hops]
    children = {
        (j.query_id, fold(j.answer.filler)): hop1_id(j.query_id, j.answer.filler, j.answer.filler_provenance)
        for j in score.judgements
        if j.hop == 0 and j.outcome == "right"
    }
    missed: dict[tuple[str, int], list[str]] = defaultdict(list)
    for miss in score.missed:
        missed[miss.query_id, miss.hop] += miss.names
        ids = (
            [children.get((miss.query_id, fold(name))) for name in miss.parent.names]
            if miss.parent
            else [miss.query_id]
        )
        query_id, tracer = next(filter(None, ids), ""), tracers[miss.hop]
        cause, detail = tracer.trace(query_id, miss) if query_id else ("parent missed", "")
        subject = tracer.hits[query_id].query.name if query_id in tracer.hits else ""
        yield Error(f"missed: {cause}", miss.slot, subject, "|".join(miss.names), detail)
    kept = [fact for hop in run.hops for fact in hop.facts if not fact.dropped]
    for judgement, fact in zip(score.judgements, kept, strict=True):
        if judgement.outcome == "wrong":
            source = _source(judgement, fact, missed[judgement.query_id, judgement.hop])
            yield Error(f"wrong: {source}", fact.slot, fact.subject, fact.filler, _why(fact))


def main(benchmark: Path, cache: Path = Path("build/cache"), examples: bool = False) -> None:
    """Count the errors on a cold-start benchmark by cause or, with --examples, list them."""
    run = Corpus(benchmark / "corpus", settings=Settings(cache=cache)).answer(
        read_queries(benchmark / "queries.xml").queries
    )
    errors = list(find_errors(run, benchmark / "key.jsonl"))
    for error in dict.fromkeys(errors) if examples else ():
        print(*vars(error).values(), sep="\t")
    for cause, count in sorted(Counter(error.cause for error in errors).items()):
        print(f"{count:5} {cause}")


if __name__ == "__main__":
    typer.run(main)
