import pytest

from recall.errors import UnreadableError

PAGE = """\
<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Caf&eacute; guide</title>
<meta name="keywords" content="coffee, porto"><meta name="viewport" content="width=1">
<meta property="article:published_time" content="2024-05-08">
<style>p { color: red }</style><script>if (a < b) track("<p>")</script></head>
<body><nav><a href="/">Home</a></nav><div role="navigation"><p>Menu</div>
<h1>Cafés<a href="#top">¶</a></h1>
<h2><div>Old town</div></h2><p>Very <b>good</b>
   es<i>press</i>o.<br>Cheap.<!-- note -->
<pre>a
  b</pre>
<h2>Prices</h2><table><tr><th>Drink<th>Euros<tr><td>Bica<td>1</table>
"""


def contents(document):
    return [(drawer.heading, drawer.text) for drawer in document.drawers]


def test_headings_make_the_trail_and_furniture_is_left_out(read):
    document = read("guide.html", PAGE)
    assert contents(document) == [
        ("Cafés > Old town", "Cafés\n\nOld town\n\nVery good espresso.\nCheap.\n\na\n  b"),
        ("Cafés > Prices", "Prices\n\nDrink | Euros\n\nBica | 1"),
    ]
    assert {(it.line_start, it.line_end) for it in document.drawers} == {(None, None)}
    assert (document.title, document.date) == ("Café guide", "2024-05-08")
    assert document.tags == ["coffee", "porto"]
    assert set(document.properties) == {"title", "keywords", "published"}


def test_without_a_title_the_sole_top_heading_or_the_name_serves(read):
    assert read("a.HTM", "<h1>Top</h1><h2>Below</h2>").title == "Top"
    assert read("a.html", "<h1>One</h1><h1>Two</h1>").title == "a"


def test_a_declared_charset_does_not_garble_decoded_text(read):
    page = '<?xml version="1.0" encoding="utf-16"?><meta charset="latin1"><p>Café 東京'
    assert contents(read("a.xhtml", page.encode("utf-16"))) == [("", "Café 東京")]


@pytest.mark.parametrize(("opening", "closing"), [("<", ">"), ("&lt;", "&gt;")])
def test_private_spans_go_whether_tags_or_text(read, opening, closing):
    page = f"<p>a{opening}private{closing}b</p><h1>c</h1><p>d{opening}/private{closing}e</p>"
    document = read("x.html", page)
    assert document.title == "x"
    assert [(heading, "".join(text.split())) for heading, text in contents(document)] == [
        ("", "ae")
    ]


def test_a_doctype_marks_a_page_unless_it_is_named_as_a_note_or_code(read):
    assert read("saved", PAGE).title == read("failed.pdf", PAGE).title == "Café guide"
    for name in ("a.md", "a.txt", "a.php"):
        assert read(name, PAGE).drawers[0].text.startswith("<!DOCTYPE html>")


def test_an_empty_page_has_no_drawers(read):
    assert read("a.html", "").drawers == read("a.html", "<script>a</script>").drawers == []


def test_nesting_is_limited(read):
    assert contents(read("a.html", "<div>" * 900 + "deep")) == [("", "deep")]
    with pytest.raises(UnreadableError, match="nested more than 1,000 deep"):
        read("a.html", "<div>" * 100_000)
