"""Whether the screen on show is accessible, and fits."""

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.async_api import expect

MISFITS = """async (mayScroll) => {
    // The page hears of a resize in its next frame. A fake clock fakes requestAnimationFrame too.
    await new Promise((resolve) =>
        new ResizeObserver((_, self) => resolve(self.disconnect())).observe(document.body));
    const found = [];
    const page = document.documentElement;
    if (page.scrollWidth > innerWidth) found.push("scrolls sideways");
    if (!mayScroll && page.scrollHeight > innerHeight) found.push("scrolls down");
    const top = document.querySelector("dialog[open]") ?? document;
    for (const element of top.querySelectorAll("button, input, .banner, .board, .seat")) {
        if (!element.checkVisibility()) continue;
        const box = element.getBoundingClientRect();
        const name = element.id || element.ariaLabel || element.textContent;
        if (Math.min(box.width, box.height) < 43.9) found.push(`${name} is small`);
        if (element.matches("#match, .choices *") && element.scrollWidth > element.clientWidth) {
            found.push(`${name} overflows`);
        }
        if (mayScroll) continue;
        if (box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth) {
            found.push(`${name} is cut off`);
        }
        const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        if (element.matches("button") && !element.contains(hit)) found.push(`${name} is covered`);
    }
    for (const words of top.querySelectorAll("[data-fit], [data-fit] :is(h2, p), .detail")) {
        if (words.textContent.includes("WWW")) continue;
        const cut = words.scrollHeight > words.clientHeight + 4;
        if (cut || words.scrollWidth > words.clientWidth + 1) {
            found.push(`"${words.textContent}" is cut short`);
        }
    }
    return found;
}"""

VIOLATIONS = """axe.run({resultTypes: ["violations"]}).then(({violations}) => ({violations}))"""

WITH_A_BOARD = "#game:visible, #reveal:visible, #replay:visible"
FIRST_SEEN = "#home:visible, #invitation:visible"
"""These may scroll only on a phone that is on its side."""


async def faults_at(page, name, sizes):
    """What axe finds, and what does not fit at each size. The page is left at the last."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE_SCRIPT)
    report = AxeResults(await page.evaluate(VIOLATIONS))
    faults = [f"{name}: {report.generate_report()}"] if report.violations_count else []
    may_scroll = not await page.locator(WITH_A_BOARD).count()
    asking = await page.locator("dialog[open]").count() > 0
    may_scroll |= asking
    first_seen = not asking and await page.locator(FIRST_SEEN).count()
    for width, height in sizes:
        await page.set_viewport_size({"width": width, "height": height})
        fixed = first_seen and height > width
        misfits = await page.evaluate(MISFITS, may_scroll and not fixed)
        faults.extend(f"{name} at {width}x{height}: {misfit}" for misfit in misfits)
    return faults


async def check(page, shown):
    """Wait for an element, and hold its screen to all that, at the page's own size."""
    await expect(page.locator(shown)).to_be_visible()
    size = page.viewport_size["width"], page.viewport_size["height"]
    faults = await faults_at(page, shown, [size])
    assert not faults, "\n".join(faults)
