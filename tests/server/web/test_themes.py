import json
import os
import shutil
import subprocess
import sys
import unicodedata
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageCms
from playwright.async_api import async_playwright

from cubematch_server.settings import OperatorError
from cubematch_server.web.themes import theme_files
from tests.support.needs import need
from tests.support.themes import NAMES, make_theme

FOURTEEN = [f"pup {number}.png" for number in range(14)]
RED, BLUE = (255, 0, 0), (0, 0, 255)


def names(folder):
    listing = json.loads(theme_files(folder)["/theme.json"].body)
    return [character["name"] for character in listing["characters"]]


def refusal(folder):
    with pytest.raises(OperatorError) as refused:
        theme_files(folder)
    assert str(refused.value).isprintable()
    return str(refused.value)


def saved(image, kind, **options):
    image.save(data := BytesIO(), kind, **options)
    return data.getvalue()


def svg(inside, attributes=""):
    start = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" {attributes}'.strip()
    return f"{start}>{inside}</svg>".encode()


def with_first(folder, file, data):
    (make_theme(folder, FOURTEEN) / file).write_bytes(data)
    return folder


def served(folder, file, data):
    files = theme_files(with_first(folder, file, data))
    return files["/" + json.loads(files["/theme.json"].body)["characters"][0]["picture"]]


def photo(folder, file, data):
    return Image.open(BytesIO(served(folder, file, data).body))


def near(colour):
    return pytest.approx(colour, abs=12)


def test_with_no_theme_pillow_is_never_imported():
    program = (
        "import sys, cubematch_server.cli, cubematch_server.web.themes as themes;"
        "print(themes.theme_files(None)['/theme.json'].body, 'PIL' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "b'{}' False\n"


def test_a_folder_is_taken_as_people_save_it(tmp_path):
    odd = ["Żółw.JPG", "burek.jpeg", "Ala_Ma  Kota.PNG", "Azor.jpg.jpg", "101 Dalmatians.webp"]
    plain = [f"Pup {number}.png" for number in range(10, 0, -1)]
    make_theme(tmp_path, [unicodedata.normalize("NFD", file) for file in odd + plain])
    for stray in (".DS_Store", "._Azor.jpg", "Thumbs.db", "notes.txt", "burek.HEIC"):
        (tmp_path / stray).write_text("stray")
    (tmp_path / "old.png").mkdir()
    pups = [f"Pup {number}" for number in range(1, 11)]
    assert names(tmp_path) == ["101 Dalmatians", "Ala Ma Kota", "Azor", "burek", *pups, "Żółw"]


@pytest.mark.parametrize("pattern", ["{} {}", "{:02}_{}", "{}. {}", "{} - {}", "{}{}"])
def test_numbers_on_every_file_set_the_order_and_leave_the_names(tmp_path, pattern):
    files = [pattern.format(*pair) + ".png" for pair in enumerate(reversed(NAMES), 1)]
    assert names(make_theme(tmp_path, files)) == NAMES[::-1]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ([], ["needs 15", "has 14"]),
        (["a.png", "b.png"], ["has 16", "'a.png'", "'b.png'"]),
        ([f"z{n}.png" for n in range(9)], ["has 23", "and 3 more."]),
        (["Burek\n.HEIC", "Thumbs.db"], ["has 14", r"so not 'Burek\n.HEIC'."]),
        (["Burek.png", "burek.JPG"], ["one name", "'Burek.png', 'burek.JPG'"]),
        (["x" * 41 + ".png"], ["x" * 41, "1 to 40"]),
        (["_.png"], ["'_.png'", "1 to 40"]),
    ],
)
def test_a_wrong_folder_is_explained(tmp_path, more, words):
    message = refusal(make_theme(tmp_path, FOURTEEN + more))
    assert [word for word in words if word not in message] == []


def test_what_cannot_be_read_is_named(tmp_path):
    assert "nowhere': No such file" in refusal(tmp_path / "nowhere")
    os.mkfifo(make_theme(tmp_path, FOURTEEN) / "Azor.png")
    assert "'Azor.png': it is not a file" in refusal(tmp_path)


UNUSABLE = {
    "it is empty": b"",
    "not a PNG, JPEG": saved(Image.new("RGB", (8, 8)), "GIF"),
    "damaged": saved(Image.linear_gradient("L"), "JPEG")[:-400],
    "HEIC": b"\0\0\0\x18ftypheic" + bytes(40),
    "million pixels": saved(Image.new("1", (8001, 8000)), "PNG"),
    "well-formed": svg("<g>"),
    "well-formed SVG (undefined entity": b'<!DOCTYPE svg [<!ENTITY e SYSTEM "e">]>' + svg("&e;"),
    "SVG (maximum recursion": svg("<g>" * 5000 + "</g>" * 5000),
    "does not begin with <svg": b"<html/>",
    "links to another picture": svg('<image href="dog.jpg"/>'),
    "at most 1000 kB": svg(" " * 1_000_000),
}


@pytest.mark.parametrize("reason", UNUSABLE)
def test_an_unusable_picture_is_named(tmp_path, reason):
    message = refusal(with_first(tmp_path, "Azor.jpg", UNUSABLE[reason]))
    assert "'Azor.jpg'" in message
    assert reason in message


def test_a_phone_photo_comes_out_upright_square_small_and_with_no_metadata(tmp_path):
    sideways = Image.new("RGB", (4032, 3024), BLUE)
    sideways.paste(RED, (0, 0, 2016, 3024))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "secret"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = saved(sideways, "JPEG", exif=exif, xmp=b"secret", comment="secret", icc_profile=profile)
    body = served(tmp_path, "Azor.JPG", data).body
    picture = Image.open(BytesIO(body))
    assert picture.size == (256, 256)
    assert [picture.getpixel((200, 9)), picture.getpixel((9, 200))] == [near(RED), near(BLUE)]
    assert b"secret" not in body
    assert not picture.info.keys() & {"exif", "xmp", "icc_profile"}


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "seen"),
    [
        ("CMYK", (0, 255, 255, 0), "JPEG", RED),
        ("I;16", 0x8000, "PNG", (128, 128, 128)),
        ("P", RED, "PNG", RED),
        ("RGB", BLUE, "WEBP", BLUE),
    ],
)
def test_any_kind_of_colour_is_kept_whatever_the_file_is_called(tmp_path, mode, colour, kind, seen):
    picture = photo(tmp_path, "Azor.jpg", saved(Image.new(mode, (30, 20), colour), kind))
    assert picture.getpixel((128, 128)) == near(seen)


def test_a_cut_out_is_kept_whole(tmp_path):
    wide = Image.new("RGBA", (400, 100))
    wide.paste((*RED, 255), (0, 0, 50, 100))
    picture = photo(tmp_path, "Azor.png", saved(wide, "PNG"))
    assert picture.getpixel((9, 128)) == near((*RED, 255))
    assert picture.getpixel((9, 9))[3] == 0


def test_an_svg_keeps_its_drawing_and_nothing_else(tmp_path):
    drawing = '<style>a{fill:red}</style><use href="#dog" style="opacity:.5" />'
    rest = (
        '<script>run()</script><metadata>Ola</metadata><!-- Ola --><e:view/><a href="#x"/>'
        '<foreignObject/><set attributeName="href" to="javascript:run()"/><use href="/a.svg#b"/>'
    )
    data = svg(drawing + rest, 'onload="run()" xmlns:e="urn:editor" e:path="/home/ola"')
    assert served(tmp_path, "Azor.svg", data).body == svg(drawing + "<a /><use />")


async def test_in_a_browser_an_svg_has_its_styles_and_fetches_nothing(start_node, tmp_path):
    need("chromium")
    data = svg(
        "<style>@import '/healthz?import'; rect {fill: #f00; cursor: url(/healthz?cursor), auto}"
        ":root {background: url(/healthz?background)}</style>"
        '<rect width="9" height="9" style="stroke: #00f"/>'
    )
    node = start_node("--theme", str(with_first(tmp_path / "theme", "Azor.svg", data)))
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--no-proxy-server"]
        )
        page, fetched = await browser.new_page(), []
        page.on("response", lambda response: fetched.append(response.url))
        response = await page.goto(f"{node.url}/theme/0.svg")
        colours = await page.evaluate(
            "(({fill, stroke}) => [fill, stroke])(getComputedStyle(document.querySelector('rect')))"
        )
        await browser.close()
    assert colours == [f"rgb{RED}", f"rgb{BLUE}"]
    assert [url for url in fetched if "healthz" in url] == []
    assert "sandbox" in response.headers["content-security-policy"]
