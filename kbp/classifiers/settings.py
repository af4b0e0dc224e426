"""Everything that defines a classifier and its training. Importing this loads no model library."""

from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from kbp.records import Record


class Arch(StrEnum):
    PA_LSTM = "pa-lstm"
    LSTM = "lstm"
    CNN = "cnn"
    CNN_PE = "cnn-pe"
    SDP_LSTM = "sdp-lstm"
    LR = "lr"


class Optimizer(StrEnum):
    ADAGRAD = "adagrad"
    ADAM = "adam"
    SGD = "sgd"


class Settings(Record):
    arch: Arch = Arch.PA_LSTM
    mask: bool = True
    position_attention: bool = True  # The terms W_s and W_o of equation 3.
    one_vs_rest: bool = False
    min_count: int = Field(2, ge=1)
    word_size: int = Field(300, ge=1)  # A file of vectors sets it.
    channel_size: int = Field(30, ge=1)  # Parts of speech, entity tags, dependency labels and positions.
    hidden_size: int = Field(200, ge=1)
    dropout: float = Field(0.5, ge=0, lt=1)
    word_dropout: float | None = Field(None, ge=0, lt=1)

    negatives: float = Field(1.0, ge=0, le=1)
    at_least_one: bool = False  # Of each bag of distant labels, learn only from the likeliest row.
    optimizer: Optimizer = Optimizer.ADAM
    learning_rate: float | None = Field(None, gt=0, allow_inf_nan=False)
    vectors_rate: float = Field(0.1, ge=0, le=1)  # Pre-trained vectors learn at this share of the rate.
    batch_size: int = Field(50, ge=1)  # On average: a batch of short sentences holds more.
    epochs: int = Field(30, ge=1)
    patience: int = Field(5, ge=1)
    seed: int = Field(0, ge=0, lt=2**32)
    bfloat16: bool = False

    @model_validator(mode="after")
    def _check_switches(self) -> Self:
        if not self.position_attention and self.arch != Arch.PA_LSTM:
            raise ValueError(f"{self.arch} has no position-aware attention to switch off")
        return self

    @property
    def unknown_rate(self) -> float:
        """The word dropout asked for, or else that of section 4.2."""
        if self.word_dropout is not None:
            return self.word_dropout
        return 0.06 if self.arch == Arch.SDP_LSTM else 0.04

    @property
    def rates(self) -> list[float]:
        """Each epoch's learning rate: level for half of the epochs, then falling evenly."""
        usual = {Optimizer.ADAGRAD: 0.05, Optimizer.ADAM: 0.002, Optimizer.SGD: 1.0}[self.optimizer]
        return [(self.learning_rate or usual) * min(1, 2 - 2 * epoch / self.epochs) for epoch in range(self.epochs)]
