import re
from datetime import date

import pytest

from kbp.corpus import read_corpus

NEWS = """<DOC id="TOY_ENG_20130101.0001" type="story" >
<HEADLINE>
Venn leaves Hale &amp; Sons
</HEADLINE>
<DATELINE>
OSLO, Jan 1
</DATELINE>
<TEXT>
<P>
Orla
Venn left R&D, as 3 < 4.
</P>
<P>
She is 41.
</P>
</TEXT>
</DOC>"""

FORUM = """<doc id="0a1b20130101c2d3e4f5a6b7c8d9e0f1">
<headline>Who?</headline>
<post author="Tobin Venn" datetime="2010-05-29T17:14:00" id="p1">
I like <a href="x?a>b">Oslo</a>.<img src="a.png"/>
</post>
<post id="p2" author='zed'>
<quote orig_author="Tobin Venn">Outer <quote>inner</quote> still quoted</quote>
Mine. <quote>never closed
</post>
<post author="">Last</post>
</doc>"""

WEB = """<DOC>
<DOCID> eng-NG-31-1 </DOCID>
<DOCTYPE SOURCE="usenet"> USENET TEXT </DOCTYPE>
<DATETIME> 2008-02-03T10:00:00 </DATETIME>
<BODY><HEADLINE>Re: boats</HEADLINE><TEXT>
<POST>
<POSTER> "Orla Venn" &lt;o...@example.com&gt; </POSTER>
<POSTDATE> 2008-02-04T10:00:00 </POSTDATE>
<QUOTE PREVIOUSPOST="
> He sails.
">
I row.
</POST>
</TEXT></BODY>
</DOC>"""


def paragraphs(document):
    return [" ".join(part.split()) for part in re.split(r"\u2029|\n\s*\n|\r\s*\r", document.text) if part.strip()]


def test_newswire(read):
    [document] = read("a.xml", NEWS)
    assert (document.id, document.date, len(document.text)) == ("TOY_ENG_20130101.0001", date(2013, 1, 1), len(NEWS))
    assert paragraphs(document) == [
        "Venn leaves Hale &amp; Sons",
        "OSLO, Jan 1",
        "Orla Venn left R&D, as 3 < 4.",
        "She is 41.",
    ]
    assert document.text.index("Orla\nVenn") == NEWS.index("Orla\nVenn")


def test_forum_posts_have_authors_and_lose_their_quotes(read):
    [document] = read("a.df", FORUM)
    assert paragraphs(document) == ["Who?", "Tobin Venn", "I like Oslo .", "zed", "Mine.", "Last"]
    assert [post.author and FORUM[post.author.start : post.author.end] for post in document.posts] == [
        "Tobin Venn",
        "zed",
        None,
    ]
    assert [post.date for post in document.posts] == [date(2010, 5, 29), None, None]
    assert FORUM[document.posts[2].start : document.posts[2].end] == '<post author="">Last</post>'
    assert document.date == date(2010, 5, 29)


def test_older_web_markup(read):
    [document] = read("a.sgm", WEB)
    [post] = document.posts
    assert (document.id, document.date) == ("eng-NG-31-1", date(2008, 2, 3))
    assert (post.author.text, post.date) == ("Orla Venn", date(2008, 2, 4))
    assert paragraphs(document) == ["Re: boats", '"Orla Venn" &lt;o...@example.com&gt;', "I row."]


@pytest.mark.parametrize("name", ["a.xml", "a.txt", "nyt_eng_201301"])
@pytest.mark.parametrize("prefix", ["", "\ufeff", '<?xml version="1.0" encoding="utf-8"?>\n<corpus>\n'])
def test_offsets_restart_at_each_opening_tag(read, name, prefix):
    alone = [read("alone.xml", raw)[0] for raw in (NEWS, FORUM, WEB)]
    assert read(name, f"{prefix}{NEWS}\n{FORUM}\n\n{WEB}\n") == alone


def test_documents_across_the_chunks_of_a_file(read, monkeypatch):
    raw = f"<all>\n{NEWS}\n{FORUM}{WEB}</all>"
    whole = read("a.xml", raw)
    for size in (1, 3, 50):
        monkeypatch.setattr("kbp.corpus.ldc._CHUNK", size)
        assert read("a.xml", raw) == whole


def test_malformed_markup_keeps_its_text(write):
    raw = "<DOC id=a>\n<P>x<y and so is y>x, <me@example.com> <!-- one\n<DOC>\nNo id\n</DOC>\n<DOC id='c'><P>Cut <sho"
    reading = read_corpus([write("a.xml", raw)])
    assert [(document.id, paragraphs(document)) for document in reading] == [
        ("a", ["x<y and so is y>x, <me@example.com> one"]),
        ("c", ["Cut <sho"]),
    ]
    assert [failure.line for failure in reading.failures] == [3]


def test_html(read):
    raw = """<!DOCTYPE html><html><head><title>Venn</title><style>p > a {}</style>
<meta property="article:published_time" content="2019-03-04T08:00:00Z"><script>if (a<b) x("<p>No</p>")</script>
</head><body><!-- <p>Old</p> --><h1>Orla</h1><p>She met <b data-x="<i>">Tobin</b> there<br>Bye</p></body></html>"""
    [document] = read("page.html", raw)
    assert (document.id, document.date) == ("page", date(2019, 3, 4))
    assert paragraphs(document) == ["Venn", "Orla", "She met Tobin there", "Bye"]


def test_a_line_break_before_a_small_letter_ends_no_paragraph(read):
    [document] = read("page.html", "<p>Orla was<br/>\n born here<br>Tobin<br><br>was not</p>")
    assert paragraphs(document) == ["Orla was born here", "Tobin", "was not"]


@pytest.mark.parametrize(("name", "start"), [("page.html", ""), ("page.txt", "<!DOCTYPE html>")])
@pytest.mark.parametrize("tag", ["<doc>", "<query>"])
def test_a_page_stays_a_page_whatever_tag_it_speaks_of(read, name, start, tag):
    [document] = read(name, f"{start}<p>Orla wrote</p>{tag}<p>and</p>{tag}<p>twice</p>")
    assert paragraphs(document) == ["Orla wrote", "and", "twice"]


def test_ldc_markup_may_hold_a_page(read):
    assert [d.id for d in read("web.xml", '<DOC id="a"><html>Hi</html></DOC><DOC id="b">Bye</DOC>')] == ["a", "b"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_layout_of_a_pages_source_ends_no_paragraph(read, newline):
    raw = """<p>
      She met
      <a
        href="x"
      >
        Tobin&nbsp;Venn
      </a>
      <!-- check -->

      on May&#160;3 at Hale &amp; Sons
    </p><pre>One

    Two</pre>Three

    words""".replace("\n", newline)
    [document] = read("page.html", raw)
    assert paragraphs(document) == ["She met Tobin Venn on May 3 at Hale &amp; Sons", "One", "Two", "Three words"]
    assert document.text.index("Venn") == raw.index("Venn")


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "  \n"])
def test_markdown(read, bom, newline):
    raw = """---
title: Notes
date: 2020-01-02
---
# Orla Venn
**Orla** met [Tobin Venn](https://example.com/a_(b)) in _Oslo_,
at 2 * 3 o'clock. ![photo](a.png)
- one `<script>`
- two_words
1. see <https://example.com/x_y>

Title
=====
> Said
> twice

```
code
```
| Name | Town |
|---|---|
| Zed | Rome |

[ref]: https://example.com
"""
    raw = bom + raw.replace("\n", newline)
    [document] = read("notes.md", raw)
    assert (document.date, len(document.text)) == (date(2020, 1, 2), len(raw))
    assert paragraphs(document) == [
        "Orla Venn",
        "Orla met Tobin Venn in Oslo , at 2 * 3 o'clock.",
        "one",
        "two_words",
        "see https://example.com/x_y",
        "Title",
        "Said twice",
        "Name",
        "Town",
        "Zed",
        "Rome",
    ]
