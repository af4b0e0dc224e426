import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlparse

import pytest

from kbp.errors import KbpError
from kbp.pipeline.annotate.corenlp_annotator import CoreNLPAnnotator
from kbp.pipeline.annotate.corenlp_server import CoreNLPServer


@pytest.fixture
def empty_jars(tmp_path, monkeypatch):
    monkeypatch.setenv("CORENLP_HOME", str(tmp_path))
    for name in ("stanford-corenlp-4.5.10.jar", "stanford-corenlp-4.5.10-models.jar"):
        (tmp_path / name).touch()
    return tmp_path


def test_missing_models_name_the_download(empty_jars):
    (empty_jars / "stanford-corenlp-4.5.10-models.jar").unlink()
    with pytest.raises(KbpError, match="kbp download corenlp"):
        CoreNLPAnnotator()


def test_missing_java_is_named(empty_jars, monkeypatch):
    monkeypatch.setenv("PATH", str(empty_jars))
    with pytest.raises(KbpError, match="`java` is not on the PATH"):
        CoreNLPAnnotator()


def test_server_that_cannot_start_is_an_error(corenlp, empty_jars):
    with pytest.raises(KbpError, match="did not start"):
        CoreNLPAnnotator().analyse("Hello.")


def test_fine_labels_become_our_types(corenlp):
    text = "😀 Anna Berg, a Catholic lawyer from Texas, was charged with fraud. She denied it."
    analysis = corenlp.analyse(text)
    names = {text[analysis.starts[first] : analysis.ends[last - 1]]: label for first, last, label in analysis.names}
    assert names == {
        "Anna Berg": "PERSON",
        "Catholic": "RELIGION",
        "lawyer": "TITLE",
        "Texas": "STATE",
        "fraud": "CHARGE",
    }


def test_server_is_private_and_stops_on_close(corenlp, monkeypatch):
    server = CoreNLPServer("tokenize")
    port = urlparse(server.url).port
    if Path("/proc/net/tcp").exists():
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
        [address] = [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"]
        assert address.split(":")[0].endswith("0100007F")  # 127.0.0.1, in the kernel's byte order.
    stranger = HTTPConnection("127.0.0.1", port)
    stranger.request("POST", "/")
    assert stranger.getresponse().status == 404
    with socket.socket() as proxy:  # Bound but not listening, so it refuses whatever is sent to it.
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.delenv("NO_PROXY", raising=False)
        assert len(server.annotate("Hello there.").sentence) == 1
    server.close()
    with pytest.raises(KbpError, match="has stopped"):
        server.annotate("Hello there.")


def test_server_ends_with_a_process_that_dies_abruptly(corenlp):
    script = (
        "import os; from kbp.pipeline.annotate.corenlp_server import CoreNLPServer;"
        "server = CoreNLPServer('tokenize'); print(server.url, flush=True); input(); os._exit(0)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        port = urlparse(parent.stdout.readline().decode()).port
        with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
            parent.communicate(b"\n")
            assert connection.recv(1) == b""
