"""Stage 2: sentences, tokens, fine-grained types and coreference, from any annotator."""

from bisect import bisect_left, bisect_right
from collections import Counter
from datetime import date

from kbp.pipeline.annotate.aliases import chain_aliases
from kbp.pipeline.annotate.analysis import Analysis, Annotator, TokenRange
from kbp.pipeline.annotate.anaphors import FIRST_PERSON, agrees, find_anaphors
from kbp.pipeline.annotate.fine_types import Draft, typed_mentions
from kbp.pipeline.annotate.lexicon import Lexicon
from kbp.pipeline.annotate.name_chains import chain_names, merge
from kbp.pipeline.annotate.resolver import resolve
from kbp.pipeline.annotate.tokens import words_of
from kbp.pipeline.annotate.values import normalise_date
from kbp.records import AGENTS, AnnotatedDocument, Mention, Passage, Post, Type


def annotate(
    passage: Passage, annotator: Annotator, lexicon: Lexicon | None = None, *, coreference: bool = True
) -> AnnotatedDocument:
    """Annotate a passage. The phrases of `lexicon` take their listed type, whatever the annotator says."""
    analysis = annotator.analyse(passage.text)
    words = words_of(passage.text, analysis.starts, analysis.ends)
    starts = [passage.start + start for start in analysis.starts]
    ends = [passage.start + end for end in analysis.ends]

    def tokens(start: int, end: int) -> TokenRange:
        return bisect_right(ends, start), bisect_left(starts, end)

    given = [(*tokens(post.author.start, post.author.end), Type.PERSON) for post in passage.posts if post.author]
    if passage.given:
        given += Lexicon({passage.given.type: [passage.given.name]}).find(words)
    given += lexicon.find(words) if lexicon else ()
    drafts = typed_mentions(analysis, words, given)
    chain_names(drafts, words, fixed={first for first, _, _ in given}, short_forms=coreference)
    if coreference:
        anaphors = find_anaphors(drafts, words, analysis)
        if analysis.chains is None:
            resolve(drafts, anaphors, words, analysis.tags)
        else:
            _adopt(analysis.chains, drafts, anaphors, words)
        for post in passage.posts:
            _speak_as_author(post, drafts, anaphors, words, starts)
        drafts = _with_anaphors(drafts, anaphors, words)
        chain_aliases(drafts, words)

    def mention(draft: Draft) -> Mention:
        value = None
        if draft.type is Type.DATE:
            value = _date(draft, words, analysis, _day_written(passage, starts[draft.first]))
        return Mention(
            first=draft.first,
            last=draft.last,
            sentence=draft.sentence,
            type=draft.type,
            kind=draft.kind,
            chain=draft.chain,
            value=value,
        )

    return AnnotatedDocument(
        passage=passage,
        words=words,
        starts=starts,
        ends=ends,
        tags=analysis.tags,
        sentences=analysis.sentences,
        mentions=list(map(mention, drafts)),
        heads=analysis.heads,
        deprels=analysis.deprels,
    )


def _adopt(chains: list[list[TokenRange]], drafts: list[Draft], anaphors: list[Draft], words: list[str]) -> None:
    """Follow the annotator's own coreference, between mentions that can be the same kind of thing."""
    mentions = [*drafts, *anaphors]
    covering = {i: mention for mention in mentions for i in range(mention.first, mention.last)}
    for chain in chains:
        members = [covering[last - 1] for _, last in chain if last - 1 in covering]
        leader = min((m for m in members if m.type.entity_type), key=lambda m: m.kind != "name", default=None)
        for member in members:
            word = words[member.first].lower()
            if leader and (member.type is leader.type or (member.kind != "name" and agrees(member, word, leader))):
                merge(mentions, member.chain, leader)


def _speak_as_author(
    post: Post, drafts: list[Draft], anaphors: list[Draft], words: list[str], starts: list[int]
) -> None:
    author = next((draft for draft in drafts if post.author and starts[draft.first] == post.author.start), None)
    for anaphor in anaphors:
        if author and post.start <= starts[anaphor.first] < post.end and words[anaphor.first].lower() in FIRST_PERSON:
            anaphor.chain, anaphor.type = author.chain, author.type


def _with_anaphors(drafts: list[Draft], anaphors: list[Draft], words: list[str]) -> list[Draft]:
    """Keep the anaphors that stand for an entity, named or not. A title that does ("the singer") is a title no more."""
    named = {draft.chain for draft in drafts}
    sizes = Counter(anaphor.chain for anaphor in anaphors)
    titles = {draft.last - 1: draft for draft in drafts if draft.type is Type.TITLE}
    kept = []
    for anaphor in anaphors:
        idle = anaphor.first in titles or (sizes[anaphor.chain] == 1 and words[anaphor.first] in ("it", "they"))
        if anaphor.type.entity_type and (anaphor.chain in named or (anaphor.type in AGENTS and not idle)):
            kept.append(anaphor)
    replaced = {anaphor.first for anaphor in kept}
    return sorted(
        [*(draft for draft in drafts if draft.last - 1 not in replaced), *kept], key=lambda draft: draft.first
    )


def _day_written(passage: Passage, offset: int) -> date | None:
    return next((post.date for post in passage.posts if post.date and post.start <= offset < post.end), passage.date)


def _date(draft: Draft, words: list[str], analysis: Analysis, today: date | None) -> str | None:
    before = range(analysis.sentences[draft.sentence][0], draft.first)
    tenses = [words[i] for i in before if words[i] == "will" or analysis.tags[i] == "VBD"]
    future = tenses[-1:] == ["will"]
    return normalise_date(words[draft.first : draft.last], today, future=future)
