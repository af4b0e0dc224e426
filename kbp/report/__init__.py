"""`report.html`: one self-contained page that shows a run's answers, their evidence and their scores."""

import base64
import hashlib
import json
from pathlib import Path

from kbp.files import write_whole
from kbp.report.contents import Contents
from kbp.resources import RESOURCES


def write_report(path: Path, contents: Contents) -> None:
    """The contents go in as JSON, which the page's script shows only as text. No other script may run or load."""
    page, style, *scripts = (
        (RESOURCES / "report" / name).read_text("utf-8") for name in ("page.html", "style.css", "figures.js", "page.js")
    )
    script = "".join(scripts)
    checksum = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    before, after = page.format(style=style, script=script, checksum=checksum, contents="\0").split("\0")
    # Only "<" could end the script element.
    data = json.dumps(contents, separators=(",", ":"), check_circular=False).replace("<", r"\u003c")
    with write_whole(path) as file:
        file.writelines([before, data, after])
