import errno
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kbp.corpus import read_corpus
from kbp.corpus.index import Index
from kbp.corpus.passages import split
from kbp.corpus.postings import Postings
from kbp.errors import KbpError

WORDS = ["orla", "venn", "tobin", "oslo", "born", "in", "the", "sails"]


def jsonl(texts):
    return "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())


def random_text(rng):
    return " ".join(rng.choices(WORDS, k=rng.choice([3, 3, 20, 300])))


def observe(index):
    searches = [index.search(["orla venn", "tobin", "oslo"], limit=limit, boost=WORDS[4:]) for limit in (5, 1000)]
    return index.fingerprint, list(map(index.passage, index.passage_ids())), searches, index.search(["in"], limit=9)


def found(index, *phrases):
    return sorted(passage_id for passage_id, _ in index.search(phrases, limit=10).hits)


@pytest.fixture
def open_index(tmp_path):
    return lambda cache="cache", **options: Index.open([tmp_path / "corpus"], tmp_path / cache, **options)


def test_passages_come_back_as_they_were_read(write, open_index):
    write("empty.jsonl", jsonl({"empty": ""}))
    write("forum.xml", '<doc id="f"><post author="Zed" datetime="2010-05-29">Hi</post></doc>')
    folder = write("long, very.txt", "A sentence. " * 2000).parent
    index = open_index()
    passages = [passage for document in read_corpus([folder]) for passage in split(document)]
    assert len(index) == 3
    assert [index.passage(passage_id) for passage_id in index.passage_ids()] == passages
    assert index.passages_of("long, very") == index.passages_of("long_ very") == passages[2:]
    assert (index.passages_of("empty"), index.passages_of("unknown")) == (passages[:1], [])


def test_dots_within_a_name_are_silent(write, open_index):
    write("a.jsonl", jsonl({"a": "U.S. Pumps sold Bookwell.com.Ines Varga left.", "b": "US Pumps"}))
    index = open_index()
    assert sorted(found(index, "us pumps")) == sorted(found(index, "U.S. Pumps")) == ["a:0", "b:0"]
    assert found(index, "bookwellcom") == found(index, "Ines Varga") == ["a:0"]


def test_names_match_however_they_are_written(write, open_index):
    texts = ["Zo\xeb N\xfa\xf1ez-Bj\xf8rk", "ZOE\u0308\r\nNUNEZ  BJORK's", "Zo&euml; Nu\xadnez, Bj&#248;rk\u2122"]
    write("a.jsonl", jsonl({**dict(zip("abc", texts, strict=True)), "d": "Nunez Zoe Bjork of AT&amp;T OR not"}))
    index = open_index()
    for name in [*texts[::2], "zoe nunez bjork"]:
        assert found(index, name) == ["a:0", "b:0", "c:0"]
    assert found(index, "AT&T") == found(index, "at and t") == found(index, '"t" OR (not*') == ["d:0"]
    assert found(index, "key:*", "", "--", "zoe OR bjork", "\ud83d") == found(index) == []


def test_ranking(write, open_index):
    write("a.jsonl", jsonl({f"{n:03}": "Venn rows" for n in range(300, 0, -1)} | {"z": "Venn sails", "y": "He sails"}))
    index = open_index()
    hits, total = index.search(["Venn"], limit=3, boost=["sails"])
    assert ([passage_id for passage_id, _ in hits], total) == (["z:0", "001:0", "002:0"], 301)
    assert index.search(["Venn"], limit=0) == ([], 301)


def test_three_of_the_names_beside_a_phrase_are_needed_and_add_no_score(write, open_index):
    write("a.jsonl", jsonl({"a": "Orla, Tobin Venn, Oslo, Lyon", "b": "Orla, Venn, Tobin, Oslo, Lyon", "c": "Oslo"}))
    index = open_index()
    scores = dict(index.search(["Orla"], limit=9).hits)
    assert index.search(["Orla"], limit=9, beside=["Tobin Venn", "Oslo", "Lyon", "Pécs"]) == (
        [("a:0", pytest.approx(scores["a:0"]))],
        1,
    )
    for too_few in ([], ["Oslo", "OSLO", "Lyon", "..."]):
        assert index.search(["Orla"], limit=9, beside=too_few) == ([], 0)


def test_only_what_changed_is_read_and_indexed(write, open_index, monkeypatch):
    write("a.txt", "Orla")
    write(".hidden", "")
    write("b.jsonl", jsonl({"b": "Tobin"}) + "bad\n")
    cold, counts, added, add = open_index(), [], [], Postings.add
    monkeypatch.setattr(Postings, "add", lambda *arguments: added.append(arguments[2].id) or add(*arguments))
    warm = open_index(progress=counts.append)
    assert (counts, warm.skipped, warm.fingerprint) == ([], {"hidden": 1}, cold.fingerprint)
    assert [str(failure) for failure in warm.failures] == [str(cold.failures[0])]
    write("b.jsonl", jsonl({"c": "Zed", "b": "Tobin"}))
    grown = open_index(progress=counts.append)
    assert (counts, added, grown.failures) == ([1, 2], ["c:0"], [])


def test_edits_and_removals_are_noticed_and_an_open_index_stays_as_it_was(write, open_index):
    edited, removed = write("a.txt", "Orla"), write("b.txt", "Tobin")
    before, status = open_index(), edited.stat()
    edited.write_text("Venn")
    os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert found(open_index(), "Venn") == ["a:0"]
    removed.unlink()
    after = open_index()
    assert (found(after, "Orla", "Tobin"), len(after)) == ([], 1)
    assert after.fingerprint != before.fingerprint
    assert (found(before, "Orla", "Tobin"), before.passage("a:0").text) == (["a:0", "b:0"], "Orla")


def test_results_do_not_depend_on_history(write, open_index):
    rng, texts = random.Random(0), {}
    for step in range(16):
        texts |= {f"{step}-{n}": random_text(rng) for n in range(30)}
        if step % 5 == 4:  # In between, enough segments pile up to be merged.
            del texts[rng.choice(list(texts))]
            texts[rng.choice(list(texts))] = random_text(rng)
        write("a.jsonl", jsonl(texts))
        assert observe(open_index()) == observe(open_index(f"fresh{step}"))


@pytest.mark.parametrize("step", ["Postings.add", "Postings.commit", "Postings.remove", "manifest.save"])
def test_a_killed_update_leaves_nothing_stale(write, open_index, tmp_path, step):
    old = jsonl({"a": "orla venn", "b": "tobin"})
    path = write("a.jsonl", old)
    open_index()
    write("a.jsonl", jsonl({"a": "orla venn", "b": "oslo"}))
    code = f"""import os, pathlib
from kbp.corpus.index import Index, Postings, manifest
{step} = lambda *arguments: os._exit(9)
Index.open([pathlib.Path("corpus")], pathlib.Path("cache"))"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 9
    path.write_text(old)
    assert observe(open_index()) == observe(open_index("fresh"))


def test_runs_share_a_cache(write, open_index):
    write("a.jsonl", jsonl({str(n): random_text(random.Random(n)) for n in range(200)}))
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: observe(open_index()), range(3))
    assert others == [first, first]


@pytest.mark.parametrize("pattern", ["manifest", "meta.json", "*.store", "*.term"])
def test_a_damaged_cache_is_rebuilt(write, open_index, tmp_path, pattern):
    write("a.txt", "orla venn")
    expected = observe(open_index())
    next((tmp_path / "cache").rglob(pattern)).write_text("{")
    assert observe(open_index()) == expected


def test_a_refused_corpus_does_not_spoil_the_index(write, open_index):
    write("a.txt", "orla venn")
    expected, duplicate = observe(open_index()), write("a.md", "tobin")
    with pytest.raises(KbpError, match="duplicate"):
        open_index()
    duplicate.unlink()
    assert observe(open_index()) == expected


def test_a_file_that_the_system_refused_is_tried_again(write, open_index, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EIO, "Input/output error")

    write("a.jsonl", jsonl({"a": "Orla"}))
    write("b.txt", "Tobin")
    with monkeypatch.context() as patch:
        patch.setattr("kbp.corpus.streams.read_whole", refuse)
        assert len(open_index().failures) == 1
    assert len(open_index()) == 2


def test_a_cache_inside_the_corpus_is_not_read(write, open_index):
    write("a.txt", "Orla")
    assert len(open_index("corpus/cache")) == len(open_index("corpus/cache")) == 1


def test_a_full_disk_is_a_clear_error(write, open_index, tmp_path):
    rng = random.Random(0)
    write("a.jsonl", jsonl({str(n): rng.randbytes(500).hex(" ") for n in range(300)}))
    code = """import pathlib, resource
from kbp.corpus.index import Index, KbpError
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    Index.open([pathlib.Path("corpus")], pathlib.Path("cache"))
except KbpError as error:
    print(error)"""
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ("is the disk full" in result.stdout, result.stderr) == (True, "")
    assert len(open_index()) == 300
