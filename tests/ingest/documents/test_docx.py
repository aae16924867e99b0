import io
import zipfile

import pytest

from recall.errors import UnreadableError

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = f"""<w:styles {W}>
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Sub"><w:name w:val="Sub"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="Sub"/></w:style></w:styles>"""


def docx(body, parts=()):
    members = {
        "[Content_Types].xml": "<Types/>",
        "word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": STYLES,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        for name, xml in (members | dict(parts)).items():
            package.writestr(name, xml)
    return buffer.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def p(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text)}</w:p>'


def row(*cells):
    return "<w:tr>" + "".join(f"<w:tc>{cell}</w:tc>" for cell in cells) + "</w:tr>"


def contents(document):
    return [(drawer.heading, drawer.text) for drawer in document.drawers]


def test_headings_and_tables(read):
    table = f"<w:tbl>{row(p('Item'), p('Cost'))}{row(p('Rent'), p('900') + p('a month'))}</w:tbl>"
    body = p("Lease", "berschrift1") + p("For a year.") + p("Costs", "Mine") + table
    document = read("a.DOCX", docx(body))
    assert contents(document) == [
        ("Lease", "Lease\n\nFor a year."),
        ("Lease > Costs", "Costs\n\nItem | Cost\n\nRent | 900\na month"),
    ]
    assert (document.title, document.drawers[0].line_start) == ("Lease", None)
    assert read("attachment", docx(body)).drawers == document.drawers


def test_tracked_changes_are_accepted_and_footnotes_follow(read):
    changed = f"<w:moveFrom>{run('old')}</w:moveFrom><w:r><w:tab/></w:r><w:ins>{run('new')}</w:ins>"
    notes = {"word/footnotes.xml": f"<w:footnotes {W}>{p('A source.')}</w:footnotes>"}
    content = docx(f"<w:p>{run('Th')}{run('e')}{changed}</w:p>", notes)
    assert contents(read("a.docx", content)) == [("", "The\tnew\n\nA source.")]


def test_core_and_custom_properties(read):
    parts = {
        "docProps/core.xml": "<c><title>Lease</title><creator>Ana</creator></c>",
        "docProps/custom.xml": '<c><property name="Sensitivity"><s>private</s></property></c>',
    }
    document = read("a.docx", docx(p("Text."), parts))
    assert document.properties == {
        "title": ["Lease"],
        "author": ["Ana"],
        "sensitivity": ["private"],
    }


def test_a_private_span_may_cross_paragraphs_and_headings(read):
    body = p("a&lt;private>b") + p("c", "Heading1") + p("d&lt;/private>")
    document = read("x.docx", docx(body))
    assert (document.title, contents(document)) == ("x", [("", "a")])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (docx(p("Text."))[:200], "damaged"),
        (docx("<w:p>"), "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        (docx(" " * 6_000_000), "expands to more than 5 MB"),
        (docx("", {"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "entities"),
    ],
    ids=["cut short", "bad XML", "password", "expansion", "entities"],
)
def test_what_cannot_be_read_says_why(read, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read("a.docx", content)
