import pytest

from recall.errors import UnreadableError
from recall.ingest.readers.documents import pdf as reader


def pdf(*pages, info="", trailer=""):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
        f"<<{info}>>",
    ]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for page in pages:
        shown = "".join(f"({line})'" for line in page.splitlines())
        stream = f"BT /F 9 Tf 11 TL 20 780 Td {shown} ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Resources{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{it}\nendobj\n" for n, it in enumerate(objects, 1))
    return f"%PDF-1.4\n%\0\n{body}trailer<</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF".encode()


def pages(document):
    return [(drawer.page, drawer.text) for drawer in document.drawers]


def test_drawers_have_pages_and_no_lines(read, warnings):
    document = read("a.PDF", pdf("The boiler\nneeds main-\ntenance.", "", "Call Ana."))
    assert pages(document) == [(1, "The boiler\nneeds maintenance."), (3, "Call Ana.")]
    assert {(it.line_start, it.line_end) for it in document.drawers} == {(None, None)}
    assert warnings == ["no text on 1 of its 3 pages, which may be scans"]


def test_metadata_names_and_dates_it(read):
    info = "/Title(Boiler manual)/Keywords(home, heat)/Author(Ana)/CreationDate(D:20240508101500Z)"
    document = read("bm.pdf", pdf("Text.", info=info))
    assert (document.title, document.aliases) == ("Boiler manual", ["bm"])
    assert (document.date, document.tags) == ("2024-05-08", ["home", "heat"])
    assert document.properties["author"] == ["Ana"]
    assert read("2025-01-02 bill.pdf", pdf("Text.", info=info)).date == "2025-01-02"


def test_a_stand_in_title_gives_way_to_the_name(read):
    assert read("lease.pdf", pdf("Text.", info="/Title(Microsoft Word - Doc1)")).title == "lease"


def test_a_private_span_may_cross_pages(read):
    content = pdf("One <private>a", "b", "c</private>Three", info="/Author(<private>d</private>)")
    document = read("a.pdf", content)
    assert (pages(document), document.properties) == ([(1, "One"), (3, "Three")], {})


@pytest.mark.parametrize("name", ["download", "a.txt", "a.html"])
def test_it_is_known_by_content(read, name):
    assert pages(read(name, pdf("Text."))) == [(1, "Text.")]


def test_a_note_that_quotes_the_signature_is_a_note(read):
    assert read("a.md", "%PDF-1.4\nis how one starts.").drawers[0].line_end == 2


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf("", ""), "no text, such as a scan"),
        (pdf("Text.")[:60], "damaged"),
        (b"", "damaged"),
        (pdf("Text.", trailer=LOCK), "encrypted"),
        (pdf("a", "b", "c"), "more than 2 pages"),
    ],
    ids=["scan", "cut short", "empty", "password", "long"],
)
def test_what_cannot_be_read_says_why(read, monkeypatch, content, reason):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    with pytest.raises(UnreadableError, match=reason):
        read("a.pdf", content)
