"""Source code, and documents other than Markdown and plain text."""

from recall.ingest.readers.documents import (
    canvas,
    code,
    docx,
    html,
    notebook,
    org,
    pdf,
    readme,
    rst,
)
from recall.ingest.readers.protocol import Reader

# Code comes before HTML, since a PHP page or a template may open with a doctype.
READERS: list[Reader] = [code, org, rst, pdf, docx, html, notebook, canvas, readme]
