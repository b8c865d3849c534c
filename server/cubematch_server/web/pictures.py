"""One of a theme's pictures, made small and safe to show to anyone who can reach the server."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

SIDE = 256
MOST_PIXELS = 64_000_000
LARGEST_SVG = 1_000_000

_SVG = "{http://www.w3.org/2000/svg}"
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_DRAWING = {
    "script", "handler", "foreignObject", "metadata", "title", "desc",
    "set", "animate",  # These two can rewrite a link.
}  # fmt: skip

# Pillow's own limit would refuse a 200-megapixel JPEG, which is decoded at an eighth of its size.
Image.MAX_IMAGE_PIXELS = None
ElementTree.register_namespace("", _SVG.strip("{}"))
ElementTree.register_namespace("xlink", _XLINK_HREF[1:].partition("}")[0])


class Unusable(Exception):
    """Why a file is no good, in words that follow its name."""


def prepare(path: Path) -> tuple[str, bytes]:
    """The suffix and bytes to serve. What a file holds decides its kind, whatever it is called."""
    if not path.is_file():
        raise Unusable("it is not a file, or it is a link to nothing")
    try:
        with path.open("rb") as file:
            start = file.read(LARGEST_SVG + 1)
    except OSError as error:
        raise Unusable(error.strerror) from None
    if not start:
        raise Unusable("it is empty")
    if re.match(rb"(?s)....ftyp(hei|hev|mif1|msf1)", start):
        raise Unusable("it is really a HEIC photo, so export it as a JPEG")
    if re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<", start):
        return ".svg", _drawing(start)
    return ".webp", _photo(path)


def _photo(path: Path) -> bytes:
    try:
        with Image.open(path, formats=("PNG", "JPEG", "WEBP")) as image:
            image.draft(None, (2 * SIDE, 2 * SIDE))
            if image.width * image.height > MOST_PIXELS:
                raise Unusable(f"it has more than {MOST_PIXELS // 1_000_000} million pixels")
            square = _square(_in_screen_colours(_upright(image)))
    except UnidentifiedImageError:
        raise Unusable("it is not a PNG, JPEG, WebP or SVG picture") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise Unusable(f"it is damaged ({error})") from None
    square.info.clear()
    square.save(saved := BytesIO(), "WEBP", quality=82)
    return saved.getvalue()


def _upright(image: Image.Image) -> Image.Image:
    image.load()
    # Pillow turns the picture before it rewrites the tags, which is where odd ones trip it.
    with suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _in_screen_colours(image: Image.Image) -> Image.Image:
    """As sRGB, which is what a browser assumes once the colour profile is gone."""
    profile = image.info.get("icc_profile")
    if image.mode == "I;16":  # `convert` would clip these to white.
        image = image.point(lambda level: level / 257)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if profile and image.mode in (mode, "CMYK"):
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
            )
    return image.convert(mode)


def _square(image: Image.Image) -> Image.Image:
    """A photo is cropped to its middle. A cut-out is kept whole, on a clear ground."""
    if image.mode == "RGBA" and image.getchannel("A").histogram()[0]:
        image.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
        side = max(image.size)
        ground = Image.new("RGBA", (side, side))
        ground.paste(image, ((side - image.width) // 2, (side - image.height) // 2))
        image = ground
    return ImageOps.fit(image, (SIDE, SIDE), Image.Resampling.LANCZOS)


def _drawing(data: bytes) -> bytes:
    """An SVG with only its drawing left. The policy that it is served under is a second guard."""
    too_large = Unusable(f"an SVG may have at most {LARGEST_SVG // 1000} kB, so save it as a PNG")
    if len(data) > LARGEST_SVG:
        raise too_large
    try:
        root = ElementTree.fromstring(data)
        if root.tag != f"{_SVG}svg":
            raise Unusable(f'it does not begin with <svg xmlns="{_SVG.strip("{}")}">')
        _keep_only_drawing(root)
        drawing = ElementTree.tostring(root, encoding="unicode").encode()
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise Unusable(f"it is not a well-formed SVG ({error})") from None
    if len(drawing) > 2 * LARGEST_SVG:  # Entities can swell it.
        raise too_large
    return drawing


def _keep_only_drawing(element: ElementTree.Element) -> None:
    for name, value in list(element.attrib.items()):
        if name in ("href", _XLINK_HREF):
            if value.strip().startswith(("#", "data:image/")) and element.tag != f"{_SVG}a":
                continue
            if element.tag == f"{_SVG}image":
                raise Unusable("it links to another picture, so embed that or save it as a PNG")
            del element.attrib[name]
        elif name.lower().startswith(("on", "{")) and name != _XML_SPACE:
            del element.attrib[name]  # A handler, or an editor's note, such as the file's path.
    element[:] = [
        child
        for child in element
        if child.tag.startswith(_SVG) and child.tag.removeprefix(_SVG) not in _NOT_DRAWING
    ]
    for child in element:
        _keep_only_drawing(child)
