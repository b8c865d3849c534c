"""Opening pages, and putting their screenshots side by side in small files."""

import io
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.async_api import Browser, Locator, Page, expect

from tests.browser.pages import HOME_HOST

FOLDER = Path(__file__).parents[2] / "docs/pictures"
SITE = f"http://{HOME_HOST}/"

PHONE = (375, 667)
PROJECTOR = (1280, 720)

SCALE = 2
"""Screenshots are taken at twice the size, so that they are sharp when reduced."""
BORDER, CORNER, GAP = 6 * SCALE, 22 * SCALE, 20 * SCALE
INK, RING = "#3b2a3f", "#e0172f"
WIDEST = 1000
MOST_BYTES = 80_000


class Camera:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    async def open(
        self, link: str = SITE, *, size: tuple[int, int] = PHONE, locale: str = "en-GB"
    ) -> Page:
        """Open a link on a new device."""
        context = await self._browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=SCALE,
            has_touch=size == PHONE,
            locale=locale,
            reduced_motion="reduce",
        )
        page = await context.new_page()
        await page.clock.install()
        await page.goto(link)
        return page


async def shot(subject: Locator, *, ring: Locator | None = None) -> Image.Image:
    """The whole screen, once `subject` is on it. `ring` is circled in red."""
    page = subject.page
    await expect(subject).to_be_visible()
    await expect(page.locator("#notice")).to_be_empty()
    await page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    if ring and (box := await ring.bounding_box()):
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        radius = 0.8 * box["height"]
        corners = [SCALE * edge for edge in (x - radius, y - radius, x + radius, y + radius)]
        ImageDraw.Draw(picture).ellipse(corners, outline="white", width=9 * SCALE)
        ImageDraw.Draw(picture).ellipse(corners, outline=RING, width=6 * SCALE)
    return picture


def save(name: str, *shots: Image.Image) -> None:
    """Frame the shots, and save them in a row at the best quality that is small enough."""
    frames = [_framed(each) for each in shots]
    width = sum(frame.width + GAP for frame in frames) - GAP
    row = Image.new("RGBA", (width, max(frame.height for frame in frames)))
    left = 0
    for frame in frames:
        row.paste(frame, (left, 0))
        left += frame.width + GAP
    row.thumbnail((min(WIDEST, width // SCALE), row.height), Image.Resampling.LANCZOS)
    path = FOLDER / f"{name}.webp"
    for quality in range(85, 30, -5):
        row.save(path, quality=quality)
        if path.stat().st_size <= MOST_BYTES:
            break
    print(f"{path.name}: {row.width} x {row.height}, {path.stat().st_size // 1000} KB")


def _framed(screen: Image.Image) -> Image.Image:
    frame = Image.new("RGBA", (screen.width + 2 * BORDER, screen.height + 2 * BORDER))
    ImageDraw.Draw(frame).rounded_rectangle((0, 0, *frame.size), CORNER, fill=INK)
    mask = Image.new("L", screen.size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *screen.size), CORNER - BORDER, fill=255)
    frame.paste(screen, (BORDER, BORDER), mask)
    return frame
