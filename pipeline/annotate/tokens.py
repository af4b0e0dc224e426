"""Tokens and sentences, by rule."""

import html
import re
import unicodedata
from functools import lru_cache

from kbp.pipeline.annotate.analysis import TokenRange
from kbp.resources import word_list

LONGEST_SENTENCE = 120  # Tokens. Longer ones are cut, which keeps the number of pairs linear in the text.

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad]|&(?:[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash)|szlig);)"
_APOSTROPHE = r"(?:['’´]|&(?:apos|rsquo|#0?39|#8217|#x27);)"
_CLITIC = rf"{_APOSTROPHE}(?:[sSmd]|re|ve|ll)(?!{_LETTER})"
_EMOJI = r"\u20e3\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f"  # These make no tokens.
_DOMAIN = r"(?:[\w-]{1,63}\.){1,6}(?:com|org|net|edu|gov|info|int|io|example|co\.[a-z]{2})(?:\.[a-z]{2})?\b"
_URL_REST = r"""[^\s<>"”()\[\]]*[\w/]"""
URL = re.compile(rf"(?:https?://|www\.){_URL_REST}|{_DOMAIN}(?:/{_URL_REST})?")
_TOKEN = re.compile(
    "|".join(
        [
            r"[A-Za-z]+(?=[ ,\n])",  # Most tokens, matched quickly.
            URL.pattern,
            r"(?:[A-Za-z]\.){2,}",
            rf"(?:{'|'.join(map(re.escape, word_list('abbreviations')))}|[A-ZÀ-Þ])\.(?![a-z.])",
            rf"\d+(?:[,.:/]\d+)+(?!{_LETTER})",
            _CLITIC,
            rf"{_LETTER}+(?:(?!{_CLITIC}){_APOSTROPHE}{_LETTER}+)*",
            r"&#?\w{2,8};",
            r"-{2,}|\.{2,}|``|''",
            rf"[^\s\u200b-\u200f\ufeff{_EMOJI}]",
        ]
    )
)
_PLAIN = str.maketrans(
    {"’": "'", "´": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‑": "-", "‐": "-", "—": "--", "\u00ad": None}
)
_PARAGRAPH_END = re.compile(r"\u2029|\n[^\S\n]*\n|\r[ \t]*\r|\n(?=[^\S\n]*[•*][ \t])")
_OPENERS = frozenset(word_list("sentence_openers"))


@lru_cache(maxsize=200_000)
def normalise(token: str) -> str:
    word = unicodedata.normalize("NFC", html.unescape(token)).translate(_PLAIN)
    return '"' if word in ("``", "''") else "_".join(word.split()) or "_"


def tokenise(text: str) -> tuple[list[int], list[int]]:
    """Where each token starts and ends. Hyphens are tokens, so that "Oslo-based" shows its city."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    return [start for start, _ in spans], [end for _, end in spans]


def words_of(text: str, starts: list[int], ends: list[int]) -> list[str]:
    return [normalise(text[start:end]) for start, end in zip(starts, ends, strict=True)]


def split_words(text: str) -> list[str]:
    return [normalise(token) for token in _TOKEN.findall(text)]


def split_sentences(text: str, words: list[str], starts: list[int], ends: list[int]) -> list[TokenRange]:
    paragraph_ends = iter([*(match.start() for match in _PARAGRAPH_END.finditer(text)), len(text)])
    paragraph_end = next(paragraph_ends)
    sentences = []
    first, stopped = 0, False
    for i, word in enumerate(words):
        if stopped and word in "\"')]" and starts[i] == ends[i - 1] and i - first < LONGEST_SENTENCE:
            continue
        if i > first and (
            starts[i] > paragraph_end
            or (stopped and not word[0].islower() and word not in ".,;:!?)")
            or (word in _OPENERS and words[i - 1][-1] == ".")
            or (
                words[i - 1] == "--" and i - first < 9 and words[first].isupper() and len(words[first]) > 2
            )  # A dateline.
            or i - first >= LONGEST_SENTENCE
        ):
            sentences.append((first, i))
            first = i
        while starts[i] > paragraph_end:
            paragraph_end = next(paragraph_ends)
        stopped = word in ".!?"
    return [*sentences, (first, len(words))] if words else []
