import base64
import hashlib
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cubematch_server.web.catalog import site_files
from cubematch_server.web.legacy_page import legacy_files
from tests.support.released import released
from tests.support.themes import make_theme


@pytest.fixture(scope="module")
def files():
    return site_files(None)


def test_a_file_is_cached_for_good_only_if_its_address_names_its_contents(tmp_path):
    for path, file in site_files(None, make_theme(tmp_path / "theme")).items():
        named = hashlib.sha256(file.body).hexdigest()[:16] in path
        assert ("immutable" in file.headers.get("Cache-Control", "")) == named, path
        assert ("sandbox" in file.headers.get("Content-Security-Policy", "")) == ("theme/" in path)


def test_the_policy_allows_the_one_script_in_the_page_and_no_other(files):
    [script] = re.findall(rb"<script>(.*?)</script>", files["/"].body, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    assert (
        f"; script-src 'self' 'sha256-{digest}';" in files["/"].headers["Content-Security-Policy"]
    )


def test_a_page_that_names_the_home_network_is_for_no_other_origin(files):
    assert "Access-Control-Allow-Origin" in files["/"].headers
    assert "Access-Control-Allow-Origin" not in site_files("http://10.0.0.2:8765/")["/"].headers


def test_a_characters_name_is_no_markup_in_the_page(tmp_path):
    theme = make_theme(tmp_path / "theme")
    min(theme.iterdir()).rename(theme / "<!--<script>.png")
    [facts] = re.findall(rb'id="site">([^<]*)</script>', site_files(None, theme)["/"].body)
    assert "<!--<script>" in [character["name"] for character in json.loads(facts)["theme"]]


def test_each_reference_in_the_sheet_of_art_has_one_target(files):
    [sheet] = [file.body.decode() for path, file in files.items() if "assets/art/" in path]
    ids = [each.get("id") for each in ElementTree.fromstring(sheet).iter() if each.get("id")]
    assert len(ids) == len(set(ids))
    assert {*re.findall(r'(?:href="|url\()#([\w-]+)', sheet), "i-character-14"} <= set(ids)


def test_the_legacy_pages_files_are_the_releases_own():
    web = Path(released("0.1.0")["PYTHONPATH"]) / "cubematch_client/web"
    in_folders = [path for path in web.glob("*/**/*") if path.is_file()]
    assert legacy_files() == {
        path.relative_to(web).as_posix(): path.read_bytes() for path in in_folders
    }
