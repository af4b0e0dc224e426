"""The report in a real browser."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from kbp.api import run_from_kb
from kbp.report import write_report
from kbp.report.contents import gather
from kbp.report.grades import Grades
from tests.runner.world import DOCUMENTS, QUESTIONS, World

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "</script><script>document.title=1</script><!--<img src=x onerror=document.title=1>{style}"

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("KBP_REQUIRE_CHROMIUM"), reason="needs Chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def show(browser):
    """Open a report, which must load nothing else and log no error."""
    page, events, files = browser.new_page(offline=True), [], []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)

    def open(path):
        files.append(path.as_uri())
        page.goto(files[-1])
        return page

    yield open
    page.close()
    assert events == files


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    def entry(id, slots, *answers):
        return json.dumps({"query": id, "slot0": slots[0], "slot1": slots[1], "answers": answers})

    def answer(name, *hop1):
        return {"names": [name], "required": True, "hop1": hop1}

    rival = "Halden Marine Corporation is based in Madrid."
    world = World(tmp_path_factory.mktemp("report"), DOCUMENTS | {"halden": f"{DOCUMENTS['halden']} {rival}"})
    world.ask(questions := [*QUESTIONS, ("Nobody Known", "quill", "per:age", None)])
    truths = [
        answer("José Brandt", answer("Lisbon")),
        answer("Tromsø"),
        answer("Helen Okafor", answer("Cork")),
        answer("40"),
    ]
    lines = (
        entry(f"Q_{i}", question[2:], truth) for i, (question, truth) in enumerate(zip(questions, truths, strict=True))
    )
    (key := world.folder / "key.jsonl").write_text("\n".join(lines))
    world.result = world.open().run(world.queries, world.out, key=key)
    return world


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_scores_graph_and_evidence(world, show):
    page = show(world.out / "report.html")
    assert texts(page, "#scores tr:last-child td") == ["● hop-all", "60.0", "50.0", "54.5", "3", "2", "6"]
    assert page.locator(".curve polyline").count() == 3
    assert sorted(texts(page, ".graph g text")) == ["José Brandt", "Lisbon", "Mara Quill"]
    assert page.locator(".graph path").count() == 2
    assert texts(page, "figure mark.subject") == ["She", "José Brandt"]
    assert texts(page, "figure mark.value") == ["José Brandt", "Lisbon"]
    assert texts(page, "blockquote")[0] == "She is married to José Brandt."
    assert texts(page, "figure .heat")
    assert "SUBJ" in texts(page, "figcaption code")[0]


def test_search_and_filters(world, show):
    page = show(world.out / "report.html")
    for words, names in [("JOSE", ["Mara Quill"]), ("wife dublin", ["Peter Okafor"]), ("zebra (", [])]:
        page.fill("#search", words)
        assert texts(page, "#list b") == names
    page.fill("#search", "")
    page.select_option("#slot", "per:city_of_birth")
    assert texts(page, "#list b") == ["Mara Quill", "Peter Okafor"]
    page.select_option("#show", "With missed answers")
    assert texts(page, "p.missed") == ["Helen Okafor → Cork"]
    assert texts(page, ".filler > p > .tag.wrong") == ["wrong"]
    page.select_option("#slot", "")
    page.select_option("#show", "Dropped: single-valued")
    assert "single-valued: conflicts with org:city_of_headquarters" in page.inner_text(".drops")
    page.select_option("#show", "With no answer")
    assert "no passage has this name" in page.inner_text("#detail")


def test_text_stays_text_and_marks_count_code_points(world, show, tmp_path):
    contents = gather(world.result, Grades(), documents=4, failures=[ValueError(MARKUP)])
    question, text = contents.questions[0], f"🎉🎉 Ann {MARKUP} Bob"
    filler = question.fillers[0]._replace(name=MARKUP, evidence=[0], next=None)
    spans = {"subject": (3, 6), "filler": (len(text) - 3, len(text)), "attention": [(7, 16, 0.5)]}
    hostile = contents._replace(
        questions=[question._replace(id=MARKUP, name=MARKUP, note=MARKUP, fillers=[filler], missed=[(MARKUP, MARKUP)])],
        evidence=[contents.evidence[0]._replace(sentence=0, pattern=MARKUP, rule=MARKUP, **spans)],
        sentences=[(MARKUP, 0, text)],
    )
    write_report(tmp_path / "report.html", hostile)
    page = show(tmp_path / "report.html")
    assert (page.title(), page.locator("script").count(), page.locator("img").count()) == ("kbp report", 2, 0)
    assert texts(page, "blockquote") == [text]
    assert texts(page, "blockquote > *") == ["Ann", "</script>", "Bob"]
    assert texts(page, "#list b") == texts(page, "#notes li")[:1] == [MARKUP]
    assert page.locator("#scores").is_hidden()


def test_answers_from_a_knowledge_base_cite_their_documents(show, tmp_path):
    case = Path(__file__).parents[1] / "tac" / "data" / "kb"
    first, *_ = run_from_kb(case / "kb.tsv", case / "queries.xml", tmp_path)
    page = show(tmp_path / "report.html")
    assert texts(page, ".filler b")[0] == first.filler
    assert first.provenance[0][0] in texts(page, "figcaption")[0]
    assert page.locator("blockquote, .legend").count() == 0


def test_a_built_knowledge_base_gives_its_sentences_and_says_what_it_lacks(world, show, tmp_path):
    world.open().build(tmp_path)
    run_from_kb(tmp_path, world.queries, tmp_path)
    page = show(tmp_path / "report.html")
    assert texts(page, "blockquote")[0] == "She is married to José Brandt."
    assert texts(page, "figure mark.value") == ["José Brandt", "Lisbon"]
    page.select_option("#show", "With no answer")
    assert "has no such entity" in page.inner_text("#detail")


def test_the_page_fits_a_phone(world, show):
    page = show(world.out / "report.html")
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_ten_thousand_queries_are_listed_a_page_at_a_time(world, show, tmp_path):
    contents = gather(world.result, Grades(), documents=4, failures=[])
    questions = [contents.questions[0]._replace(name=f"Person {i}") for i in range(10_000)]
    write_report(tmp_path / "report.html", contents._replace(questions=questions))
    page = show(tmp_path / "report.html")
    assert page.inner_text("#count") == "10,000 of 10,000 queries"
    page.click("#more")
    assert page.locator("#list button").count() == 200
    page.fill("#search", "person 9999")
    assert texts(page, "#list b") == ["Person 9999"]
