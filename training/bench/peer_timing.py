"""How fast CoreNLP's whole kbp pipeline reads text, and in how much memory."""

import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from kbp.pipeline.annotate.corenlp_server import CoreNLPServer
from kbp.records import Record
from training.bench.peer_store import SETUPS


class Timing(Record):
    setup: str
    words: int  # Runs of characters between white space.
    startup_seconds: float  # From starting Java until its first sentence is annotated.
    seconds: float  # After start-up.
    words_per_second: float
    peak_megabytes: int  # Java's resident memory; the Python client is not charged to CoreNLP.


def time_peer(texts: Sequence[str], setup: str, *, threads: int = 2) -> Timing:
    """Annotate the texts in a fresh server, `threads` at a time. Reads the memory from /proc, so needs Linux."""
    started = time.perf_counter()
    with closing(CoreNLPServer(SETUPS[setup], threads=threads)) as server, ThreadPoolExecutor(threads) as pool:
        server.annotate("Ann Lee was born in Oslo in 1970. She is a lawyer.")
        ready = time.perf_counter()
        for _ in pool.map(server.annotate, texts):
            pass
        seconds = time.perf_counter() - ready
        [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
    words = sum(len(text.split()) for text in texts)
    return Timing(
        setup=setup,
        words=words,
        startup_seconds=round(ready - started, 1),
        seconds=round(seconds, 1),
        words_per_second=round(words / seconds, 1),
        peak_megabytes=int(kilobytes) // 1024,
    )
