"""Stanza as an annotator: its tokens, parts of speech, dependencies, OntoNotes names and coreference."""

import hashlib
import html
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import regex
from platformdirs import user_data_path

from kbp.errors import KbpError
from kbp.pipeline.annotate.analysis import Analysis, TokenRange

StanzaDocument = Any  # Stanza has no type hints.

_TRAINED = ("tokenize", "pos", "depparse", "ner", "coref")
_PROCESSORS = (*_TRAINED, "lemma")  # The parser asks for lemmas, which need not come from a model.
_PIECE = regex.compile(r"&#?\w{1,8};|\r\n|.", regex.DOTALL)
_BREAKS = {"\r\n": "\n", "\r": "\n", "\u2029": "\n\n"}
_INVISIBLE = regex.compile(r"(?!\s)[\p{Cc}\p{Cf}]")


def default_folder() -> Path:
    return user_data_path("kbp") / "stanza"


def check_libraries() -> None:
    if not (find_spec("transformers") and find_spec("peft")):
        raise KbpError("Stanza's coreference needs transformers and peft. Install kbp with its `stanza` extra.")


def load_pipeline(folder: Path, *, device: str | None = None, download: bool = False) -> Any:
    """Stanza's default English pipeline with coreference. Without `download` it never touches the network."""
    import stanza
    from transformers.utils.logging import disable_progress_bar

    if not download:
        disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return stanza.Pipeline(
            "en",
            dir=str(folder),
            processors=_PROCESSORS,
            download_method=stanza.DownloadMethod.DOWNLOAD_RESOURCES if download else None,
            device=device,
            logging_level="ERROR",
            coref_use_zeros=False,
        )
    except UnpicklingError as error:
        raise KbpError(
            f"torch cannot read the models in {folder}. Either one is damaged, or torch is version 2.16 or later, "
            "which refuses Stanza's file format: kbp's `stanza` extra installs a version that reads it."
        ) from error


class StanzaAnnotator:
    """Loads the models in `folder` on the first `analyse`: on to `device`, or else a GPU where there is one."""

    def __init__(self, folder: Path | None = None, device: str | None = None) -> None:
        self.folder, self.device = folder or default_folder(), device
        for pattern in ("resources.json", *(f"en/{processor}/*.pt" for processor in _TRAINED)):
            if not any(self.folder.glob(pattern)):
                raise KbpError(
                    f"{self.folder} lacks Stanza's English models ({pattern}). "
                    "Run `kbp download stanza`, or name their folder with --stanza-dir."
                )
        check_libraries()
        files = [(path.name, path.stat().st_size, path.stat().st_mtime) for path in self.folder.glob("en/*/*.pt")]
        models = hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:16]
        self.version = f"stanza 1 {metadata.version('stanza')} {models}"

    @cached_property
    def _pipeline(self) -> Any:
        try:
            return load_pipeline(self.folder, device=self.device)
        except (OSError, EOFError, RuntimeError, ValueError) as error:
            raise KbpError(
                f"cannot load Stanza's models from {self.folder}: {error}\n`kbp download stanza` completes them."
            ) from error

    def analyse(self, text: str) -> Analysis:
        plain = _PlainText.of(text)
        if not any(map(str.isalnum, plain.text)):  # Stanza can raise on a text with no words.
            return Analysis([], [], [], [], [], chains=[], heads=[], deprels=[])
        # One text at a time, since Stanza's bulk methods lose the coreference.
        return _to_analysis(plain, self._pipeline(plain.text))


@dataclass
class _PlainText:
    """A text as Stanza expects it, and the range of the original that each of its characters stands for."""

    text: str
    origins: list[tuple[int, int]]

    @classmethod
    def of(cls, original: str) -> "_PlainText":
        pieces, origins = [], []
        for match in _PIECE.finditer(original):
            piece = _BREAKS.get(match[0]) or _INVISIBLE.sub("", html.unescape(match[0]))
            pieces.append(piece)
            origins += [match.span()] * len(piece)
        return cls("".join(pieces), origins)


def _to_analysis(plain: _PlainText, parsed: StanzaDocument) -> Analysis:
    words: list[Any] = []
    sentences, heads, names = [], [], []
    for sentence in parsed.sentences:
        base = len(words)
        words += sentence.words
        sentences.append((base, len(words)))
        heads += [base + word.head - 1 if word.head else -1 for word in sentence.words]
        for name in sentence.ents:
            # Names are made of whole tokens, and "Ann's" is one token of two words.
            possessive = len(name.tokens[-1].words) > 1 and name.words[-1].xpos == "POS"
            names.append((base + name.words[0].id - 1, base + name.words[-1].id - possessive, name.type))
    # A word has no offsets of its own where it is not spelt as in its token.
    placed = [word.parent if word.start_char is None else word for word in words]
    return Analysis(
        starts=[plain.origins[word.start_char][0] for word in placed],
        ends=[plain.origins[word.end_char - 1][1] for word in placed],
        sentences=sentences,
        tags=[word.xpos for word in words],
        names=names,
        chains=_chains(parsed, sentences),
        heads=heads,
        deprels=[word.deprel for word in words],
    )


def _chains(parsed: StanzaDocument, sentences: list[TokenRange]) -> list[list[TokenRange]]:
    chains = []
    for chain in parsed.coref:
        heads = {
            sentences[mention.sentence][0] + head - 1
            for mention in chain.mentions
            if (head := _head(parsed.sentences[mention.sentence].words[mention.start_word : mention.end_word]))
        }
        if len(heads) > 1:
            chains.append([(head, head + 1) for head in sorted(heads)])
    return chains


def _head(words: list[Any]) -> int | None:
    """The id of a mention's head word. A list has none, since "they" of "Ann and Tom" is neither of the two."""
    inside = {word.id for word in words}
    head = next(word for word in words if word.head not in inside)
    dependents = [word for word in words if word.head == head.id]
    if any(word.deprel == "conj" for word in dependents):
        return None
    # The first word heads "President Ann Berg", though only the rest is a name.
    return int(max([head.id, *(word.id for word in dependents if word.deprel.startswith("flat"))]))
