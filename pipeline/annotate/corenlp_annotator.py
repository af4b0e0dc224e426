"""CoreNLP as an annotator: its fine-grained names, dependencies and coreference."""

from kbp.pipeline.annotate.analysis import Analysis, TokenRange
from kbp.pipeline.annotate.corenlp_server import CoreDocument, CoreNLPServer, find_jars
from kbp.records import Type

ANNOTATORS = "tokenize,pos,lemma,ner,depparse,coref"
TYPES = {type.name: type for type in Type} | {"STATE_OR_PROVINCE": Type.STATE, "CRIMINAL_CHARGE": Type.CHARGE}


class CoreNLPAnnotator:
    """Runs a CoreNLP server from the first `analyse` until `close` or the end of the process."""

    def __init__(self) -> None:
        self.version = " ".join(["corenlp 1", *(jar.stem for jar in find_jars() if jar.match("stanford-corenlp-*"))])
        self._server: CoreNLPServer | None = None

    def analyse(self, text: str) -> Analysis:
        self._server = self._server or CoreNLPServer(ANNOTATORS)
        return to_analysis(text, self._server.annotate(text))

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None


def to_analysis(text: str, parsed: CoreDocument) -> Analysis:
    tokens = [token for sentence in parsed.sentence for token in sentence.token]
    # The character that each UTF-16 unit belongs to.
    character = [i for i, char in enumerate(text) for _ in range(2 if char > "\uffff" else 1)]
    tags = [token.pos for token in tokens]
    heads, deprels = [-1] * len(tokens), ["root"] * len(tokens)
    for sentence in parsed.sentence:
        base = sentence.tokenOffsetBegin - 1  # Edges count a sentence's tokens from 1.
        for edge in sentence.basicDependencies.edge:
            heads[base + edge.target], deprels[base + edge.target] = base + edge.source, edge.dep
    names = [
        # Despite their names, these fields count from the start of the text.
        (mention.tokenStartInSentenceInclusive, mention.tokenEndInSentenceExclusive, str(TYPES[mention.ner]))
        for sentence in parsed.sentence
        for mention in sentence.mentions
        # CoreNLP labels "he" and "her" as persons too.
        if mention.ner in TYPES and not (mention.ner == "PERSON" and _is_pronoun(mention.entityMentionText))
    ]
    return Analysis(
        starts=[character[token.beginChar] for token in tokens],
        ends=[character[token.endChar - 1] + 1 for token in tokens],
        sentences=[(sentence.tokenOffsetBegin, sentence.tokenOffsetEnd) for sentence in parsed.sentence],
        tags=tags,
        names=sorted(names),
        chains=_chains(parsed),
        heads=heads,
        deprels=deprels,
    )


def _is_pronoun(word: str) -> bool:
    return word.lower() in {"he", "him", "his", "she", "her", "hers"}


def _chains(parsed: CoreDocument) -> list[list[TokenRange]]:
    chains = []
    for chain in parsed.corefChain:
        heads = {
            parsed.sentence[mention.sentenceIndex].tokenOffsetBegin + mention.headIndex
            for mention in chain.mention
            if mention.mentionType != "LIST"  # "They" of "Ann and Tom" is neither of the two.
        }
        if len(heads) > 1:
            chains.append([(head, head + 1) for head in sorted(heads)])
    return sorted(chains)
