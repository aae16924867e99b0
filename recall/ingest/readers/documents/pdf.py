"""The text layer of a PDF, page by page."""

import re
import threading
from contextlib import closing
from pathlib import Path

from recall.errors import UnreadableError
from recall.ingest.chunking import cut_text
from recall.ingest.readers.documents import extracted, headed
from recall.ingest.readers.documents.signatures import true_suffix
from recall.ingest.readers.protocol import MAX_BYTES, File
from recall.types import Document

MAX_PAGES = 10_000

_PDFIUM = threading.Lock()  # it serves one thread at a time, even for different documents
_FIELDS = ("Title", "Author", "Subject", "Keywords")
_STAND_IN_TITLE = re.compile(r"untitled|microsoft \w+ - .*|.*\.[a-z]{3,4}", re.IGNORECASE)
_CREATED = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_WORD_BREAK = re.compile("[\x02\ufffe]")  # PDFium's marks for a hyphen at the end of a line


def recognises(file: File) -> bool:
    return true_suffix(file) == ".pdf"


def read(file: File) -> list[Document]:
    pages, metadata = _extract(file.path)
    blank = sum(not page.strip() for page in pages)
    if blank == len(pages):
        raise UnreadableError("a PDF with no text, such as a scan: run OCR on it first")
    if blank:
        file.warn(f"no text on {blank} of its {len(pages)} pages, which may be scans")
    drawers = [
        drawer
        for number, text in enumerate(extracted.scrubbed(file, pages), start=1)
        for drawer in extracted.unnumbered(cut_text(text), page=number)
    ]
    fields = {name: metadata[name] for name in _FIELDS}
    if _STAND_IN_TITLE.fullmatch(fields["Title"]):
        del fields["Title"]
    if created := _CREATED.match(metadata["CreationDate"]):
        fields["created"] = "-".join(created.groups())
    return [headed.note(file, drawers, extracted.properties(file, fields.items()))]


def _extract(path: Path) -> tuple[list[str], dict[str, str]]:
    """The file may be of any size, since its pictures are never loaded."""
    import pypdfium2 as pdfium

    try:
        with _PDFIUM, closing(pdfium.PdfDocument(path)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise UnreadableError(f"a PDF of more than {MAX_PAGES:,} pages")
            pages, size = [], 0
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(_WORD_BREAK.sub("", layer.get_text_range()))
                if (size := size + len(pages[-1])) > MAX_BYTES:
                    raise UnreadableError(f"its text exceeds {MAX_BYTES // 1_000_000} MB")
            return pages, pdf.get_metadata_dict()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("an encrypted PDF: save a copy without the password") from None
        raise UnreadableError("a damaged PDF, or not a PDF at all") from None
