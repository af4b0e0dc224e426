"""Word lists that give a type to a phrase."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from kbp.gazetteer import gazetteer
from kbp.pipeline.annotate.tokens import split_words
from kbp.records import Type
from kbp.resources import word_list


class Lexicon:
    """A phrase with a capital matches only as written; one in lower case matches in any case."""

    def __init__(self, lists: Mapping[Type, Iterable[str]]) -> None:
        self._types = {tuple(split_words(phrase)): type for type, phrases in lists.items() for phrase in phrases}
        self._longest: dict[str, int] = {}
        for phrase in sorted(filter(None, self._types), key=len):
            for first in (phrase[0], phrase[0].title(), phrase[0].upper()):
                self._longest[first] = len(phrase)

    def type_of(self, words: list[str]) -> Type | None:
        return self._types.get(tuple(words)) or self._types.get(tuple(map(str.lower, words)))

    def find(self, words: list[str]) -> Iterator[tuple[int, int, Type]]:
        """The longest phrase that starts at each word."""
        for first in [i for i, word in enumerate(words) if word in self._longest]:
            for last in range(min(len(words), first + self._longest[words[first]]), first, -1):
                if type := self.type_of(words[first:last]):
                    yield first, last, type
                    break


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(
        {
            Type.NATIONALITY: [*gazetteer().adjectives, *word_list("peoples")],
            Type.TITLE: word_list("titles"),
            Type.RELIGION: word_list("religions"),
            Type.IDEOLOGY: word_list("ideologies"),
            Type.CAUSE_OF_DEATH: word_list("causes_of_death"),
            Type.CHARGE: word_list("charges"),
        }
    )
