import hashlib
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from typer.testing import CliRunner

from kbp.cli import app
from kbp.errors import KbpError
from kbp.pipeline.annotate.download import download_corenlp
from kbp.pipeline.annotate.stanza_annotator import StanzaAnnotator
from tests.pipeline.annotate.toy_stanza import PROCESSORS, STORY


@pytest.fixture
def mirror(tmp_path, stanza_dir):
    """The address of a local stand-in for Stanza's site, which serves the toy models."""
    site = shutil.copytree(stanza_dir, tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        resources = json.loads((site / "resources.json").read_text()) | {"url": url + "/{lang}/{filename}"}
        for processor in PROCESSORS:
            model = (site / "en" / processor / "toy.pt").read_bytes()
            resources["en"][processor]["toy"]["md5"] = hashlib.md5(model).hexdigest()
        (site / "resources_toy.json").write_text(json.dumps(resources))
        Thread(target=server.serve_forever).start()
        yield url
        server.shutdown()


def test_stanza_download_gives_a_working_folder(tmp_path, mirror):
    command = [sys.executable, "-c", "import kbp.cli; kbp.cli.main()", "download", "stanza", "--stanza-dir", "models"]
    env = os.environ | {"STANZA_RESOURCES_URL": mirror, "STANZA_RESOURCES_VERSION": "toy", "no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert StanzaAnnotator(tmp_path / "models").analyse(STORY).chains


@pytest.fixture
def maven(tmp_path, monkeypatch):
    """Puts a shell script in Maven's place."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "mvn").touch(0o755)
    return lambda script: (tmp_path / "mvn").write_text(f"#!/bin/sh\n{script}\n")


def test_corenlp_goes_to_corenlp_home(tmp_path, maven):
    maven("grep -q stanford-corenlp pom.xml && mkdir jars && touch jars/a.jar")
    result = CliRunner().invoke(app, ["download", "corenlp"], env={"CORENLP_HOME": str(tmp_path / "my jars")})
    assert result.exit_code == 0
    assert [path.name for path in (tmp_path / "my jars").iterdir()] == ["a.jar"]


def test_failed_download_leaves_no_jars(tmp_path, maven):
    maven("mkdir jars; touch jars/a.jar; echo '[ERROR] no such artifact'; exit 1")
    with pytest.raises(KbpError, match="no such artifact"):
        download_corenlp(tmp_path / "home")
    assert not any((tmp_path / "home").iterdir())


def test_missing_maven_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(KbpError, match="Install Maven"):
        download_corenlp(tmp_path)
