"""What is left of a party: its results by their link, its certificates and its CSV file."""

import csv
import io
import re

import pytest
from playwright.async_api import expect

from tests.browser.looks import check
from tests.browser.pages import family, in_browser, shared_link, tap
from tests.support.parties import gather, play_round, tables, until_party
from tests.support.wire import open_play

pytestmark = in_browser

NAMES = {
    "Żółć Łęcka": "Żółć Łęcka",
    'Ola "Lis"; =1,2': 'Ola "Lis"; =1,2',
    "=1+1": "'=1+1",
    "@SUM(A1)": "'@SUM(A1)",
    "007": "'007",
    "Jan 2": "'Jan 2",
    "Ola 2": "Ola 2",
    "W" * 32: "W" * 32,
    "-2+3": "'-2+3",
    "TRUE": "'TRUE",
}
"""Each as a child typed it, and as its cell has it."""


@pytest.fixture
def finished(node, rival):
    """A party of one round. Gives its link, and the storage of its host and of its first player."""

    async def finished():
        host, players = await rival(node), [await rival(node, name=name) for name in NAMES]
        code = await gather(host, players, rounds=1)
        await host.ask("start_party", party=code)
        await play_round(players)
        key = (await until_party(host, phase="over"))["results_key"]
        return f"{node.url}/#results={key}", family(node, host), family(node, players[0])

    return finished


async def saved_table(page, separator):
    async with page.expect_download() as saving:
        await page.locator("#save-table").click()
    data = (await (await saving.value).path()).read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


async def test_the_host_gets_a_table_and_a_certificate_for_everyone(finished, open_page):
    link, host, _ = await finished()
    page = await open_page(link, storage_state=host, locale="pl-PL", color_scheme="dark")
    await check(page, "#results-podium")
    titles, *rows = await saved_table(page, ";")
    assert titles == ["Imię", "Miejsce", "Punkty", "Gry", "Linie", "Punkty rywali", "Pauzy"]
    assert sorted(row[0] for row in rows) == sorted(NAMES.values())
    assert [row[1:4] for row in rows] == [["1", "2", "1"]] * 5 + [["6", "0", "1"]] * 5
    for name, *_ in (await saved_table(page, ","))[1:]:
        assert any(name.startswith(cell) for cell in NAMES.values())

    await page.evaluate("() => { print = () => {} }")
    await tap(page, "Drukuj wszystkie dyplomy")
    assert sorted(await page.locator(".certificate .name").all_text_contents()) == sorted(NAMES)
    cut_short = "names => names.filter((name) => name.scrollHeight > name.clientHeight + 9).length"
    await page.emulate_media(media="print")
    assert await page.locator(".certificate .name").evaluate_all(cut_short) == 0
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", await page.pdf(format=paper))) == len(NAMES)


async def test_a_player_finds_their_own_and_a_stranger_sees_no_names(finished, open_page):
    link, _, player = await finished()
    page = await open_page(link, storage_state=player, viewport={"width": 320, "height": 568})
    await tap(page, "My certificate")
    await check(page, ".certificate")
    await expect(page.locator(".certificate")).to_contain_text("Żółć Łęcka")
    await expect(page.locator(".certificate")).to_contain_text("for first place")
    await page.locator("#results-games button").click()
    await expect(page.locator("#replay")).to_be_visible()
    await page.go_back()
    await expect(page.locator(".certificate")).to_contain_text("Żółć Łęcka")
    await tap(page, "Everyone", "Link")

    stranger = await open_page(await shared_link(page))
    await expect(stranger.locator("#results-games button")).to_have_count(5)
    _, *rows = await saved_table(stranger, ",")
    assert [bool(re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", row[0])) for row in rows] == [True] * 10
    await stranger.goto(link[:-1])
    await expect(stranger.locator("#problem-text")).to_contain_text("no such party")


async def test_a_deleted_player_gets_no_certificate_and_an_unplayed_game_says_why(
    node, open_page, rival
):
    host, players = await rival(node), [await rival(node, name=name) for name in "ABCDE"]
    code = await gather(host, players, rounds=2)
    await host.ask("start_party", party=code)
    [pair, _] = await tables(players)
    leaver = pair[0]
    await open_play(*pair)
    await leaver.ask("forget")
    storage = family(node, host)
    page = await open_page(f"{node.url}/#screen={code}", storage_state=storage, locale="pl-PL")
    await expect(page.locator("#screen-standings")).to_contain_text("Usunięty gracz")
    await page.locator("#open-controls").click()
    others = [wire.player["name"] for wire in players if wire is not leaver]
    await expect(page.locator("#member-list .title")).to_have_text(others)

    await tap(page, "Zakończ turniej", "Tak, zakończ", "Wyniki i dyplomy")
    await expect(page.locator("#results-games .row:not(button) .detail")).to_have_text(
        "Runda 1 · Bez powtórki: koniec przed drugim ruchem"
    )
    await check(page, "#results-games")
    _, *rows = await saved_table(page, ";")
    assert sorted(row[-1] for row in rows) == ["0", "0", "0", "0", "1"]
    await page.evaluate("() => { print = () => {} }")
    await tap(page, "Drukuj wszystkie dyplomy")
    assert sorted(await page.locator(".certificate .name").all_text_contents()) == others
