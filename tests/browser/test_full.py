"""The page, when the server's Redis is full."""

import pytest
from playwright.async_api import expect

from tests.browser.pages import in_browser

pytestmark = in_browser


@pytest.mark.parametrize(
    ("locale", "words"), [("en-GB", "storage is full"), ("pl-PL", "zabrakło miejsca")]
)
async def test_the_page_loads_says_why_and_goes_on(redis, start_node, open_page, locale, words):
    redis.client.config_set("maxmemory", 1)
    page = await open_page(start_node().url, locale=locale)
    await expect(page.locator("#notice")).to_contain_text(words)
    await page.locator("#invite-friend").click()
    await expect(page.locator("#notice")).to_contain_text(words)

    redis.client.config_set("maxmemory", 0)

    await expect(page.locator("#invite")).to_be_visible(timeout=30_000)
    await expect(page.locator("#notice")).to_be_empty()
