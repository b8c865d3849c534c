import gzip
from http.client import HTTPConnection
from pathlib import Path

import pytest


def fetch(node, path, method="GET", **headers):
    connection = HTTPConnection("127.0.0.1", node.port)
    connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.body = response.read()
    return response


def test_the_page_comes_with_a_strict_policy(node):
    page = fetch(node, "/?from=a-chat-app")
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_a_file_is_compressed_and_not_sent_twice(node):
    plain = fetch(node, "/cubematch.js")
    assert plain.headers["Content-Type"].startswith("text/javascript")
    assert gzip.decompress(fetch(node, "/cubematch.js", Accept_Encoding="gzip").body) == plain.body
    assert fetch(node, "/cubematch.js", If_None_Match=plain.headers["ETag"]).status == 304
    head = fetch(node, "/cubematch.js", "HEAD")
    assert int(head.headers["Content-Length"]) == len(plain.body)


@pytest.mark.parametrize("path", ["/../cli.py", "/%2e%2e/cli.py", "//etc/passwd", "/lang", "/x"])
def test_only_listed_files_are_served(node, path):
    assert fetch(node, path).status == 404


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/healthz", 200), ("GET", "/readyz", 200), ("POST", "/", 405), ("GET", "/ws", 426)],
)
def test_other_routes(node, method, path, status):
    assert fetch(node, path, method).status == status


@pytest.mark.parametrize(
    ("name", "kind"), [("schema.json", "application/json"), ("asyncapi.yaml", "application/yaml")]
)
def test_the_specification_is_served(node, name, kind):
    served = fetch(node, f"/{name}")
    assert served.headers["Content-Type"] == kind
    assert served.body == (Path(__file__).parents[3] / "protocol" / name).read_bytes()


@pytest.mark.parametrize("path", ["/schema.json", "/asyncapi.yaml", "/theme.json", "/cubematch.js"])
def test_another_origin_may_read_a_public_file(node, path):
    first = fetch(node, path, Origin="https://elsewhere.example")
    again = fetch(node, path, If_None_Match=first.headers["ETag"])
    assert [one.headers["Access-Control-Allow-Origin"] for one in (first, again)] == ["*", "*"]


def test_another_origin_may_not_read_the_home_network_address(node):
    facts = fetch(node, "/site.json", Origin="https://elsewhere.example")
    assert (facts.status, facts.headers["Access-Control-Allow-Origin"]) == (200, None)


@pytest.mark.parametrize(
    ("accepted", "coding"),
    [
        ("gzip;q=0", None),
        ("br, GZIP ; Q=0.000", None),
        ("*, gzip;q=0", None),
        ("gzip;q=0.5, identity", None),
        ("not-gzip", None),
        ("gzip;q=x", None),
        ("", None),
        ("deflate, GZip;q=0.001", "gzip"),
        ("x-gzip", "gzip"),
        ("*", "gzip"),
    ],
)
def test_a_file_is_compressed_only_for_a_client_that_prefers_it(node, accepted, coding):
    assert fetch(node, "/", Accept_Encoding=accepted).headers["Content-Encoding"] == coding


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("If-None-Match", '"a,b", W/{tag} , W/"c"', 304),
        ("If-None-Match", "{tag}", 304),
        ("If-None-Match", "*", 304),
        ("If-None-Match", '"a", "*"', 200),
        ("If-Match", "*", 200),
        ("If-Match", "W/{tag}", 412),
    ],
)
def test_conditions(node, header, value, status):
    tag = fetch(node, "/").headers["ETag"].removeprefix("W/")
    assert fetch(node, "/", **{header: value.format(tag=tag)}).status == status


def test_another_releases_asset_is_not_found_and_that_is_not_kept(node):
    missing = fetch(node, "/assets/main.0123456789abcdef.js")
    assert (missing.status, missing.headers["Cache-Control"]) == (404, "no-store")
    assert missing.will_close


@pytest.mark.parametrize(("accepted", "tag"), [("de, PL-pl;q=0.8, en;q=0.5", "pl"), ("de", None)])
def test_the_browsers_language_is_preloaded(node, accepted, tag):
    link = fetch(node, "/", Accept_Language=accepted).headers["Link"]
    assert link.startswith(f"<assets/lang/{tag}.") if tag else link is None
