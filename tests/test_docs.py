"""The examples in the README and the docs, run in order in a folder that holds only `examples/`.

In a `console` block, a line that starts with `$ ` is a command, and the lines up to the next one are its standard
output. Only `kbp` commands are run. In a `python` block, the comments at the start of a line are what it prints.
`...` stands for any text, and an example that shows no output may print anything.
"""

import re
import shlex
import shutil

import pytest
from typer.main import get_command

from kbp import Settings
from kbp.cli import app
from tests.product import EXAMPLES, ROOT, kbp

PAGES = ["README.md", "docs/tutorial.md", "docs/api.md", "docs/knowledge-base.md"]
ALL_PAGES = ["README.md", "examples/README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


def fits(shown, printed):
    pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.$\n?|\.\.\.", shown.strip())))
    return not shown.strip() or bool(re.fullmatch(pattern + r"\s*", printed, re.DOTALL))


def test_output_fits_only_what_is_shown():
    assert fits("a ...\n...\nd\n...\n", "a b\nc\nd\n")
    assert not fits("a\nb\n", "a\nb\nc\n")


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kbp.settings.user_cache_path", lambda name: tmp_path / "cache")
    namespace = {}
    for language, block in re.findall(r"(?ms)^```(console|python)\n(.*?)^```", (ROOT / page).read_text("utf-8")):
        if language == "python":
            exec(block, namespace)
            printed = capsys.readouterr().out
            assert fits("\n".join(re.findall(r"(?m)^# (.*)", block)), printed), printed
            continue
        for example in re.split(r"(?m)^\$ ", block.replace("\\\n", " "))[1:]:
            command, _, shown = example.partition("\n")
            program, *arguments = shlex.split(command, comments=True)
            if program in ("kbp", ".venv/bin/kbp"):
                assert not {"|", ">", "&&"} & set(arguments), f"no shell runs {command}"
                status, printed, errors = kbp(*arguments)
                assert status == 0, f"{command}\n{errors}"
                assert fits(shown, printed), f"{command}\n{printed}"


@pytest.mark.parametrize("page", ALL_PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", (ROOT / page).read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], file


def test_the_reference_has_every_command_and_setting():
    reference = (ROOT / "docs/cli.md").read_text("utf-8")
    for name, command in get_command(app).commands.items():
        for inner in getattr(command, "commands", [""]):
            assert f"kbp {name} {inner}" in reference
    assert all(f"`{name}`" in reference for name in Settings.model_fields)
