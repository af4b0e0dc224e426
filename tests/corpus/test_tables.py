from datetime import date

import pytest

from kbp.corpus import read_corpus
from kbp.errors import KbpError


def test_bad_json_records_are_reported_and_the_rest_read(write):
    lines = [
        '\ufeff{"id": 7, "text": "One \\ud83d.", "date": "2013-02-14", "extra": 1}',
        "",
        '{"id": "b", "text": ',
        '{"id": "c"}',
        "[1]",
        '{"text": "No id"}',
        '{"id": "d", "text": "Two", "date": "01/02/2013"}',
        '{"ID": "e", "Text": "Three\u2028lines", "date": "2013"}',
    ]
    reading = read_corpus([write("a.jsonl", "\r\n".join(lines).encode() + b'\n{"id": "f", "text": "\xe9"}')])
    assert [(document.id, document.text, document.date) for document in reading] == [
        ("7", "One \ufffd.", date(2013, 2, 14)),
        ("d", "Two", None),
        ("e", "Three\u2028lines", None),
    ]
    assert [failure.line for failure in reading.failures] == [3, 4, 5, 6, 7, 9]
    assert "YYYY-MM-DD" in reading.failures[4].cause
    assert "--encoding" in reading.failures[5].cause


@pytest.mark.parametrize(
    "content",
    [
        'id,text\na,"Hi, ""you"";\nall"\nb,Bye\n',
        '\ufeffExport\r\n\r\nText;Doc_ID;\r\n"Hi, ""you"";\nall";a;\r\n;;\r\nBye;b;\r\n',
        'id, text\na, "Hi, ""you"";\nall"\nid, text\nb, Bye',
        'id\ttext\tdate\ra\t"Hi, ""you"";\nall"\rb\tBye\t\r',
    ],
)
def test_csv_as_people_save_it(read, content):
    assert [(document.id, document.text) for document in read("a.csv", content)] == [
        ("a", 'Hi, "you";\nall'),
        ("b", "Bye"),
    ]


def test_bad_csv_rows_are_reported_by_line(write):
    reading = read_corpus([write("a.csv", 'id,text\na,"One\ntwo"\nb,Hi, you\nc,"Hi" you\nd,Fine\ne,"Open\n')])
    assert [document.id for document in reading] == ["a", "d"]
    assert [failure.line for failure in reading.failures] == [4, 5, 7]


def test_a_spreadsheet_serial_date_is_reported(write):
    reading = read_corpus([write("a.csv", "id,text,date\na,Hi,41319")])
    assert [document.date for document in reading] == [None]
    assert "'41319'" in reading.failures[0].cause


def test_a_long_cell(read):
    assert len(read("a.csv", "id,text\na," + "word " * 100_000)[0].text) == 500_000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "name,body\na,b\n", "no id and text columns"),
        ("a.csv", "id,text,Text\na,b,c\n", "more than one column"),
        ("a.jsonl", '{"id": "a", "body": "b"}\n' * 500, 'no "text" field'),
        ("a.jsonl", "prose\n" * 5000, "line 1: not one JSON object.*next 999 records"),
    ],
)
def test_a_file_of_the_wrong_shape_gets_one_message(read, name, content, cause):
    with pytest.raises(KbpError, match=cause):
        read(name, content)
