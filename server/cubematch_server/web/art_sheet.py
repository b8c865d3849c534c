"""The page's drawings as one SVG, with a `<symbol>` for each."""

import re
from pathlib import Path

from cubematch_protocol.board import CHARACTERS

_NOT_DRAWN = re.compile(r'<title>.*?</title>|<!--.*?-->| xmlns="[^"]*"', re.DOTALL)
_NAMING = re.compile(r' id="|href="#|url\(#')


def art_sheet(folder: Path) -> bytes:
    """`pictures.svg`, with each character added as `#i-character-N`."""
    characters = "".join(
        _symbol(f"i-character-{number}", folder / f"characters/{number}.svg")
        for number in range(CHARACTERS)
    )
    pictures = (folder / "pictures.svg").read_text(encoding="utf-8")
    return pictures.replace("</svg>", f"{characters}</svg>").encode()


def _symbol(name: str, file: Path) -> str:
    drawing = _NOT_DRAWN.sub("", file.read_text(encoding="utf-8"))
    # Most of the characters have a `#head`.
    drawing = _NAMING.sub(rf"\g<0>{name}-", drawing)
    return drawing.replace("<svg", f'<symbol id="{name}"').replace("</svg>", "</symbol>")
