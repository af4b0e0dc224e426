"""Fetching the optional annotators' models: the only part of kbp that uses the network."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from kbp.errors import KbpError
from kbp.pipeline.annotate.stanza_annotator import check_libraries, load_pipeline
from kbp.resources import RESOURCES

_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"


def download_stanza(folder: Path) -> None:
    check_libraries()
    try:
        # Unlike `stanza.download`, loading also fetches the transformer that coreference runs on.
        load_pipeline(folder, device="cpu", download=True)
    except (OSError, ValueError) as error:
        raise KbpError(f"cannot download Stanza's models to {folder}: {error}") from error


def download_corenlp(folder: Path) -> None:
    """Have Maven fetch the jars, so that its mirrors, proxies and local repository apply."""
    maven = shutil.which("mvn")
    if not maven:
        raise KbpError("CoreNLP is downloaded with Maven, and `mvn` is not on the PATH. Install Maven and Java.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as staging:
            shutil.copy(RESOURCES / "corenlp.pom", Path(staging, "pom.xml"))
            command = [maven, "--batch-mode", "--quiet", _COPY_JARS, "-DoutputDirectory=jars"]
            done = subprocess.run(command, cwd=staging, capture_output=True, text=True, errors="replace")
            if done.returncode:
                cause = (done.stdout + done.stderr).strip().partition("\n")[0]
                raise KbpError(f"Maven could not download CoreNLP: {cause}")
            for jar in Path(staging, "jars").glob("*.jar"):
                jar.replace(folder / jar.name)
    except OSError as error:
        raise KbpError(f"cannot write {folder}: {error.strerror or error}") from error
