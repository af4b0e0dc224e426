from zlib import crc32

from kbp.slots import SLOTS
from training.data import verdicts
from training.data.verdicts import Verdict, read_verdicts


def test_a_text_finds_its_verdicts_once_by_its_checksum(tmp_path, monkeypatch):
    text = "Zoë wed Bo."
    checksum = f"{crc32(text.encode()):08x}"
    monkeypatch.setattr(verdicts, "FILE", tmp_path / "verdicts.tsv")
    verdicts.FILE.write_text(f"{checksum}\tspouse\tyes\t0:8\t8:0\n{checksum}\tparent\tno\t0:8\n0\tage\tno\t1:2\n")
    expected = [Verdict("spouse", "yes", ((0, 8), (8, 0))), Verdict("parent", "no", ((0, 8),))]
    assert list(read_verdicts(["Rain fell.", text, text])) == [(text, expected)]


def test_our_verdicts_are_well_formed():
    rows = [line.split("\t") for line in verdicts.FILE.read_text("utf-8").splitlines()]
    assert {row[1] for row in rows} <= set(SLOTS.relations)
    assert {row[2] for row in rows} == {"yes", "no", "unsure"}
    assert all(len(row) > 3 for row in rows)
