"""A link as a QR code, in letters."""

import io
import sys

import segno
from rich.text import Text


def qr_code(link: str) -> Text:
    """Black on white whatever the terminal's own colours are, since some phones read no other."""
    drawn = io.StringIO()
    code = segno.make_qr(link)
    if "utf" in (sys.stdout.encoding or "").lower():
        code.terminal(drawn, border=2, compact=True)
        return Text(drawn.getvalue(), "color(231) on color(16)")
    text = Text()
    for row in code.matrix_iter(border=2):
        for dark in row:
            text.append(
                "##" if dark else "  ", "color(16) on color(16)" if dark else "on color(231)"
            )
        text.append("\n")
    return text
