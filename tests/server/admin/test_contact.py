"""`--contact`, which the page's privacy notice links to."""

from urllib.request import urlopen

import pytest

from cubematch_server.hosting.contact import as_link
from cubematch_server.settings import OperatorError


@pytest.mark.parametrize(
    ("given", "link"),
    [
        ("olga@example.org", "mailto:olga@example.org"),
        ("mailto:o'neil+games@szkoła.example", "mailto:o'neil+games@szkoła.example"),
        ("https://example.org/contact?about=games", "https://example.org/contact?about=games"),
    ],
)
def test_an_address_or_a_page_becomes_a_link(given, link):
    assert as_link(given) == link


@pytest.mark.parametrize(
    "given",
    ["Olga", "example.org", "javascript:alert(1)", 'https://example.org/"><b>', "a@example.org\n"],
)
def test_anything_else_is_refused(given):
    with pytest.raises(OperatorError, match="Write --contact as"):
        as_link(given)


def test_the_page_is_given_the_link(here):
    with urlopen(here.url) as page:
        assert b'"contact":"mailto:olga@example.org"' in page.read()
