"""Everything that a user can set."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from platformdirs import user_cache_path
from pydantic import Field, ModelWrapValidatorHandler, ValidationError, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticCustomError, PydanticKnownError

from kbp.errors import InputError, KbpError, SettingError, suggestion
from kbp.files import read_text
from kbp.records import Record


class Settings(Record):
    inference: Literal["pooled", "sum", "single-label"] = "pooled"
    min_confidence: float = Field(0.5, gt=0, allow_inf_nan=False)
    max_passages: int = Field(100, gt=0)  # For each query.
    annotator: Literal["compact", "stanza", "corenlp"] = "compact"
    stanza_dir: Path | None = None
    model: Path | None = None  # A model from `kbp train`, in place of the shipped LSTM.
    knowledge: tuple[Path, ...] = ()  # The user's patterns, word lists and slots.
    encoding: str = "utf-8"

    # The system of Surdeanu et al. (2011), with `inference`.
    min_votes: int | None = Field(None, gt=0)  # Each member of the model infers its own facts, and they vote.
    support: Literal["evidence", "closest"] = "evidence"  # What an answer cites.
    extra_corpus: tuple[Path, ...] = ()  # Documents that lend evidence, and are never cited.

    # Parts that can be switched off, to measure what they add.
    patterns: bool = True
    lstm: bool = True
    coreference: bool = True
    implications: bool = True
    constraints: bool = True

    # Where the work is done, which never changes the results.
    cache: Path = Field(default_factory=lambda: user_cache_path("kbp"))
    workers: int | None = Field(None, gt=0)  # By default, one for each core.
    scheduler: str | None = None  # The address of a Dask scheduler.
    device: str = "cpu"

    @field_validator("min_confidence")
    @classmethod
    def _only_sums_exceed_one(cls, value: float, info: ValidationInfo) -> float:
        if value > 1 and info.data.get("inference") == "pooled":
            raise PydanticKnownError("less_than_equal", {"le": 1})
        return value

    @field_validator("device")
    @classmethod
    def _known_device(cls, value: str) -> str:
        if value not in ("cpu", "cuda"):
            raise PydanticCustomError("device", "unknown device '{value}'; use cpu or cuda", {"value": value})
        return value

    @model_validator(mode="wrap")
    @classmethod
    def _raise_our_own(cls, values: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            return validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(next(iter(fault["loc"]), "settings"))
            unknown = f"no such setting.{suggestion(name, cls.model_fields)}"
            raise SettingError(name, unknown if fault["type"] == "extra_forbidden" else fault["msg"]) from error

    @property
    def version(self) -> str:
        """The settings that results depend on."""
        return self.model_dump_json(exclude={"cache", "workers", "scheduler"})


def load_settings(path: Path | str | None = None, **overrides: object) -> Settings:
    """Settings from a TOML file, in which paths are relative to the file, and then from `overrides`."""
    values: dict[str, Any] = {}
    path = Path(path) if path else None
    text = read_text(path) if path else ""
    if path:
        try:
            values = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            hint = "; replace any no-break spaces and curly quotes" if set(text) & set("\u00a0“”‘’") else ""
            raise InputError(path, f"not TOML: {error}{hint}") from error
        values = {name.replace("-", "_"): value for name, value in values.items()}
        for name in values.keys() & {"cache", "model", "stanza_dir"}:
            values[name] = path.parent / Path(str(values[name])).expanduser()
        for name in values.keys() & {"knowledge", "extra_corpus"}:
            files = values[name] if isinstance(values[name], list) else [values[name]]
            values[name] = [path.parent / Path(str(file)).expanduser() for file in files]
    try:
        return Settings.model_validate(values | overrides)
    except SettingError as error:
        name, cause = error.name, error.cause
        if path is None or name in overrides:
            raise KbpError(f"--{name.replace('_', '-')}: {cause}") from error
        lines = (
            n for n, line in enumerate(text.split("\n"), 1) if line.replace("-", "_").lstrip("[ ").startswith(name)
        )
        raise InputError(path, f"{name}: {cause}", next(lines, None)) from error
