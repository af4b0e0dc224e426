import gzip
import os
import subprocess
import sys
import zlib

import pytest

from kbp.corpus import read_corpus
from kbp.errors import InputError, KbpError


def make_pdf(*lines):
    text = "BT /F1 12 Tf 14 TL 20 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(text)}>>stream\n{text}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Size 6>>\n%%EOF"


def test_plain_text_keeps_every_offset(read):
    [document] = read("a.b.txt", "\ufeffZoe\u0308 \U0001f600 <b>\r\n&amp;\0*x*")
    assert (document.id, document.text) == ("a.b", " Zoe\u0308 \U0001f600 <b>\r\n&amp; *x*")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Venn, Orla: a\tlife.TXT", "Venn_ Orla_ a_life"), ("NYT_20130513.0090", "NYT_20130513.0090"), ("a.txt.gz", "a")],
)
def test_ids_from_file_names(read, name, expected):
    assert read(name, gzip.compress(b"Hi") if name.endswith(".gz") else "Hi")[0].id == expected


def test_a_folder_as_people_keep_it(write):
    folder = write("b.txt", "B").parent
    for name, content in {
        "a/deep/c.txt": "C",
        ".git/config": "x",
        "~$b.docx": "x",
        "photo.png": b"\x89PNG\r\n\x1a\n\0\0",
        "README.md": "About",
        "queries.xml": '<?xml version="1.0"?>\n<query_set><query id="q"/></query_set>',
        "kbp-out/report.html": "<p>x</p>",
        "run2/submission.tsv": "",
        "run2/stages/hop0-queries.jsonl": "{}",
        "key.jsonl": '{"query": "q", "answers": []}',
        "assessments.tsv": "a\tb",
        "fetch.py": "pass",
        "failed.txt": "",
    }.items():
        write(name, content)
    (folder / "a" / "loop").symlink_to(folder)
    reading = read_corpus([folder, folder / "b.txt"])
    assert [document.id for document in reading] == ["c", "b"]
    assert reading.failures == []
    assert reading.skipped == {
        "hidden": 2,
        "binary": 1,
        "empty": 1,
        "not a document": 5,
        'no "text" field': 1,
        "no id and text columns": 1,
        "unknown format": 1,
    }
    assert [document.id for document in read_corpus([folder / "README.md"])] == ["README"]


def test_unreadable_files_are_reported_and_the_rest_read(write):
    folder = write("good.txt", "Fine").parent
    write("cut.txt.gz", gzip.compress(b"Some words")[:-6])
    write("entity.xml", '<!DOCTYPE d [<!ENTITY a "b">]><DOC id="x">&a;</DOC>')
    write("latin.txt", "One\nZo\xeb".encode("cp1252"))
    write("scan.pdf", make_pdf())
    write("torn.pdf", "%PDF-1.4 and no more")
    (folder / "link.txt").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.txt")
    reading = read_corpus([folder])
    assert [document.id for document in reading] == ["good"]
    causes = {failure.path.stem: str(failure) for failure in reading.failures}
    assert len(causes) == 7
    assert "damaged gzip" in causes["cut.txt"]
    assert "XML entities" in causes["entity"]
    assert "line 2: not utf-8 text" in causes["latin"]
    assert "no text layer" in causes["scan"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_must_be_named(read, encoding):
    content = "Zo\xeb left".encode(encoding)
    assert read("a.txt", content, encoding=encoding)[0].text == "Zo\xeb left"
    with pytest.raises(KbpError, match=r"a\.txt.*--encoding"):
        read("a.txt", content)


@pytest.mark.parametrize(("content", "encoding"), [("\ufeffHi", "cp1252"), ("Hi!!", "utf-16"), ("Hi", "klingon")])
def test_a_wrong_encoding(read, content, encoding):
    with pytest.raises(KbpError, match="--encoding"):
        read("a.txt", content, encoding=encoding)


def test_pdf(read):
    [document] = read("a.pdf", make_pdf("Orla Venn moved to Wash-", "ington with Jean-", "Paul and", "Tobin."))
    assert document.text == "Orla Venn moved to Washington with Jean-Paul and\nTobin."


def test_a_pdf_that_is_a_decompression_bomb_is_refused_unless_the_stream_is_an_image(read):
    def pdf(kind):
        stream = b"9 0 obj\n<</Subtype /%b/Filter/FlateDecode>>\nstream\r\n%b\nendstream\nendobj\ntrailer"
        return make_pdf("Orla left.").encode().replace(b"trailer", stream % (kind, zlib.compress(bytes(30_000_000))))

    assert read("a.pdf", pdf(b"Image"))[0].text == "Orla left."
    with pytest.raises(KbpError, match="decompression bomb"):
        read("a.pdf", pdf(b"Form"))


def test_a_duplicate_id_names_both_places(write):
    paths = [write("a:b.txt", "One"), write("more.jsonl", '\n{"id": "a,b", "text": "Two"}')]
    with pytest.raises(InputError, match=r"more\.jsonl, line 2: duplicate document id 'a_b', first used in .*a:b\.txt"):
        list(read_corpus(paths))


def test_an_empty_or_missing_corpus(write, tmp_path):
    with pytest.raises(KbpError, match=r"no documents in .*1 skipped \(hidden"):
        list(read_corpus([write(".a.txt", "Hi").parent]))
    with pytest.raises(InputError, match="nothing: No such file"):
        read_corpus([tmp_path / "nothing"])


@pytest.mark.parametrize("name", ["a.txt.gz", "a.jsonl.gz", "a.csv.gz", "a.pdf.gz"])
def test_a_decompression_bomb_is_refused(read, name):
    with pytest.raises(KbpError, match="decompression bomb"):
        read(name, gzip.compress(b"a" * 1_000_000) * 2000)


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.xml"])
def test_the_size_limit(read, monkeypatch, name):
    for module in ("streams", "ldc"):
        monkeypatch.setattr(f"kbp.corpus.{module}.MAX_CHARACTERS", 100)
    with pytest.raises(KbpError, match="longer than the limit"):
        read(name, ("<DOC>" if name == "a.xml" else "") + "a" * 101)


def test_reading_imports_no_heavy_library():
    code = "import sys, kbp.corpus; print(*{'tantivy', 'torch', 'numpy', 'pypdfium2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
