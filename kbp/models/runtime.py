"""Running a shipped network, which was trained in torch and exported to ONNX."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from kbp.errors import KbpError
from kbp.models.words import Floats
from kbp.resources import MODELS

Scalar = TypeVar("Scalar", bound=np.generic)


@cache
def _session(name: str, device: str) -> onnxruntime.InferenceSession:
    provider = "CPUExecutionProvider" if device == "cpu" else "CUDAExecutionProvider"
    if provider not in onnxruntime.get_available_providers():
        raise KbpError(f"the shipped models need onnxruntime-gpu, in place of onnxruntime, to run on {device!r}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # The runner starts one process for each core.
    options.enable_mem_pattern = False  # Shapes never repeat.
    quantised = name == "tagger" and device == "cpu"  # ONNX Runtime has integer LSTMs for the CPU alone.
    path = MODELS / (f"{name}.int8.onnx" if quantised else f"{name}.onnx")
    return onnxruntime.InferenceSession(path, options, providers=[provider])


def run_network(name: str, inputs: Sequence[NDArray[Any]], device: str = "cpu") -> list[Floats]:
    session = _session(name, device)
    feed = {argument.name: value for argument, value in zip(session.get_inputs(), inputs, strict=True)}
    outputs: list[Floats] = session.run(None, feed)
    return outputs


def pad(rows: Sequence[NDArray[Scalar]]) -> NDArray[Scalar]:
    """Stack arrays of different lengths, with zeros after the shorter ones."""
    padded = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for i, row in enumerate(rows):
        padded[i, : len(row)] = row
    return padded
