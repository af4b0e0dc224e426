import json
import os
import shutil
import textwrap
import unicodedata

import pytest
from typer.main import get_command

from kbp.cli import app
from kbp.tac.submission import read_submission
from tests.runner.world import DOCUMENTS, FILLERS, World, fillers

SAVED_AS = {
    "plain": lambda text: text,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace(". ", ".\r\n\r\n"),
    "emoji": lambda text: "🎉 👩‍👩‍👧 🇳🇴\n\n" + text + " 🎉",
    "combining accents": lambda text: unicodedata.normalize("NFD", text),
    "hard-wrapped": lambda text: textwrap.fill(text, 9, break_long_words=False),
    "all at once": lambda text: "\ufeff🎉\r\n\r\n" + unicodedata.normalize("NFD", text).replace(" ", "\r\n"),
}


def plain(text):
    return " ".join(unicodedata.normalize("NFC", text).split())


def statements(world):
    return [
        (m.doc_id, m.slot, plain(m.subject.text), plain(m.filler.text), m.confidence) for m in world.open().extract()
    ]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_the_answers_stay_and_the_offsets_fit_however_the_text_was_saved(tmp_path, kbp, save):
    world = World(tmp_path / "saved", {id: save(text) for id, text in DOCUMENTS.items()})
    world.run()
    answers = read_submission(submission := world.out / "submission.tsv")
    assert [plain(answer.filler) for answer in answers] == FILLERS
    for answer in answers:
        [(id, start, end)] = answer.filler_provenance
        assert " ".join(world.text(id)[start:end].split()) == answer.filler
        assert any(plain(answer.filler) in plain(world.text(id)[start:end]) for id, start, end in answer.provenance)
    verdict = kbp("validate", "--queries", world.queries, "--submission", submission, "--corpus", world.docs)
    assert verdict == (0, f"{submission}: accepted\n", "")

    assert statements(world) == statements(World(tmp_path / "clean"))
    world.out = tmp_path / "mentions.jsonl"
    assert kbp("extract", *world.arguments())[0] == 0
    for mention in map(json.loads, world.out.read_bytes().splitlines()):
        subject, filler = mention["subject"], mention["filler"]
        for span in filter(None, (subject, filler, subject["name"], filler["name"], mention["sentence"])):
            assert world.text(mention["doc_id"])[span["start"] : span["end"]] == span["text"]


def test_offsets_count_from_the_start_of_a_long_document(world):
    world.write("brandt", "Nothing happened that day. 🎉\r\n\r\n" * 600 + DOCUMENTS["brandt"])
    [(id, start, end)] = next(answer for answer in world.run().answers if answer.filler == "Lisbon").filler_provenance
    assert world.text(id)[start:end] == "Lisbon"


@pytest.mark.parametrize("asked", ["<enttype>PER</enttype>", "<slot0>per:spouse</slot0><slot1>per:title</slot1>"])
def test_single_hop_queries_odd_ids_and_long_sentences_validate(world, kbp, asked):
    world.write("May 3, 10:00", "Anna Berg, who " + "sailed and rowed and " * 9 + "swam, is married to Carl Berg.")
    entry = "<name>Anna Berg</name><docid>May 3, 10:00</docid><beg>0</beg><end>8</end>"
    other = "<name>Mara Quill</name><docid>quill</docid>"
    world.queries.write_text(
        f'<set><query id="SF_1">{entry}{asked}</query><query id="SF_2">{other}{asked}</query></set>'
    )
    run = world.run(min_confidence=0.05)
    assert run.notes == []
    assert {"Carl Berg", "José Brandt"} <= set(fillers(run))
    for submission in ([], ["--submission", world.out / "submission.tsv"]):
        status, output, _ = kbp("validate", "--queries", world.queries, "--corpus", world.docs, *submission, "--json")
        assert (status, json.loads(output)["problems"]) == (0, [])


@pytest.mark.parametrize("out", ["results", ".", "older"])
def test_outputs_inside_the_corpus_are_never_read(world, kbp, out):
    (world.docs / "older").mkdir()
    (world.docs / "brandt.txt").rename(world.docs / "older" / "brandt.txt")
    world.out, world.cache = world.docs / out, world.docs / "cache"
    kbp("extract", *world.arguments("--out", world.docs / "mentions.jsonl"))
    for _ in range(2):
        assert fillers(world.run()) == FILLERS
        assert (len(world.corpus.index), world.corpus.failures) == (len(DOCUMENTS), [])
        (world.out / "submission.tsv").unlink()  # As after a kill.
        shutil.copy(world.out / "report.html", world.docs / "kept.html")


def test_every_hash_seed_gives_the_same_bytes(world):
    family = "Their sons, Ivan Okafor and Omar Okafor, live in Cork, Ireland, and in Austin, Texas."
    world.write("okafor", f"{DOCUMENTS['okafor']} {family} Peter Okafor, a Nigerian lawyer, was born in Accra.")
    asked = [("Peter Okafor", "PER"), ("Ivan Okafor", "PER"), ("Halden Marine Corporation", "ORG")]
    queries = "".join(f"<query><name>{name}</name><enttype>{type}</enttype></query>" for name, type in asked)
    world.queries.write_text(f"<set>{queries}</set>")
    expected = world.afresh()
    for seed in ("3", "4"):
        world.cache = world.folder / seed
        world.start(env=os.environ | {"PYTHONHASHSEED": seed}).communicate()
        assert world.outputs() == expected


@pytest.mark.parametrize("written", ["Zoë & Sons", "Zoe\u0308 &amp;\r\nSons", "ZO&Euml; &#38; SONS"])
def test_a_misplaced_entry_point_is_found_however_the_document_writes_it(world, written):
    world.write("firm", f"Ships came to {written} in May.")
    entry = "<name>Zoë &amp; Sons</name><docid>firm</docid><beg>0</beg><end>9</end>"
    slots = "<slot0>org:founded_by</slot0><slot1>org:website</slot1>"
    world.queries.write_text(f'<query id="Q">{entry}{slots}</query>', "utf-8")
    assert world.run().notes == [
        "query Q: 'Zoë & Sons' is not at the given offsets of firm; the mention at 14 was used"
    ]


def test_a_second_slot_that_no_filler_can_have_is_noted(world):
    world.ask([("Mara Quill", "quill", "per:spouse", "org:website")])
    assert world.run().notes == ["query Q_0: an answer to per:spouse can have no org:website, so hop 1 will be empty"]


def test_every_command_takes_json():
    commands = [get_command(app)]
    for command in commands:
        if hasattr(command, "commands"):
            commands += command.commands.values()
        else:
            assert any("--json" in option.opts for option in command.params), command.name
