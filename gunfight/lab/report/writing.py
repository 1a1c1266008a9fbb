"""Which form a report takes in a file."""

from pathlib import Path

from gunfight.lab.report.markdown import as_markdown
from gunfight.lab.report.model import Report


def written_for(path: Path, report: Report) -> str:
    """A page for a name that ends in .html, and Markdown for any other."""
    if path.suffix.lower() not in (".html", ".htm"):
        return as_markdown(report)
    from gunfight.lab.report.page import as_page  # matplotlib takes most of a second to import.

    return as_page(report)
