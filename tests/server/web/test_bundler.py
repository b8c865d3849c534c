import json
import subprocess

import pytest

from cubematch_server.web.assets import Assets
from cubematch_server.web.bundler import Bundler, CannotBundle
from tests.support.needs import need

COUNTER = "export let count = 0;\nexport function add() {\n  count++;\n}\n"


@pytest.fixture
def bundler(tmp_path):
    def bundler(**modules):
        for name, code in modules.items():
            (tmp_path / f"{name}.js").write_text(code)
        return Bundler(tmp_path)

    return bundler


def printed_by(code):
    command = [need("node"), "--input-type=module"]
    return json.loads(subprocess.run(command, input=code.encode(), capture_output=True).stdout)


def test_modules_run_once_in_order_with_live_variables_and_their_own_names(bundler):
    code = bundler(
        counter=COUNTER,
        first='import { add } from "./counter.js";\nconst own = add();\nexport const one = 1;\n',
        main="""// import("./nothing.js")
import { add, count } from "./counter.js";
import {
  one,
} from "./first.js";
/** @param {string} own */ const own = "// kept";
/* gone */
add();
console.log(JSON.stringify([count, one, own]));
""",
    ).snippet("main.js")
    assert printed_by(code) == [2, 1, "// kept"]


def test_a_later_script_holds_only_what_the_first_lacks_and_changes_its_address(bundler):
    def built(later):
        assets = Assets()
        main = 'import { add } from "./counter.js";\nimport("./later.js");\n'
        later = f'import {{ count }} from "./counter.js";\n{later}\n'
        bundler(counter=COUNTER, main=main, later=later).program("main.js", assets.add)
        return assets.bodies

    (address, later), (_, main) = built("alert(count);").items()
    assert address.encode() in main
    assert (b"count++" in main, b"alert" in main) == (True, False)
    assert (b"count++" in later, b"alert" in later) == (False, True)
    assert not built("alert(count);").keys() & built("alert(-count);").keys()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('import { add as plus } from "./counter.js";\n', "another name"),
        ('import { take } from "./counter.js";\n', "imports take"),
        ('import * as counter from "./counter.js";\n', "can't read"),
        ('import { x } from "left-pad";\n', "can't read"),
        ("export default 1;\n", "can't read"),
        ("export const { a, b } = window;\n", "can't read"),
        ("import(name);\n", "can't read"),
        ("alert(import.meta.url);\n", "can't read"),
        ('import { main } from "./main.js";\n', "circle"),
        ('import { add } from "./counter.js";\nexport let count;\n', "export let count"),
        ("const text = `one\n// two\n`;\n", "template literal"),
    ],
)
def test_what_it_could_get_wrong_is_refused(bundler, code, words):
    with pytest.raises(CannotBundle, match=words):
        bundler(counter=COUNTER, main=code).snippet("main.js")
