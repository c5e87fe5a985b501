"""Joining the browser's modules."""

import pytest

from web.modules import UnsupportedModule, joined

LIBRARY = {"lib/a.js": "export const one = 1;\nexport async function two() {\n  await one;\n}\n// An export."}


def test_each_module_runs_once_and_after_those_that_it_imports():
    files = LIBRARY | {
        "inbox/b.js": 'import { one, two } from "../lib/a.js";\nfetch("/api/import");',
        "main.js": 'import "./inbox/b.js";\nimport * as a from "./lib/a.js";',
    }

    assert [line for line in joined(files, "main.js").splitlines() if line.startswith(("modules", "const", "ret"))] == [
        "const modules = {};",
        'modules["lib/a.js"] = (() => {',
        "const one = 1;",
        "return { one, two };",
        'modules["inbox/b.js"] = (() => {',
        'const { one, two } = modules["lib/a.js"];',
        "return {  };",
        'modules["main.js"] = (() => {',
        'const a = modules["lib/a.js"];',
        "return {  };",
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('import { one as uno } from "./lib/a.js";', "one as uno"),
        ('import {\n  one,\n} from "./lib/a.js";', "`import {`"),
        ("import { one } from './lib/a.js';", "'./lib/a.js'"),
        ('import a from "./lib/a.js";', "import a from"),
        ('const a = import("./lib/a.js");', "const a = import"),
        ("const here = import.meta.url;", "import.meta"),
        ("export default 1;", "export default"),
        ("export let count = 0;", "export let"),
        ("export const { a, b } = window;", "export const {"),
        ("const a = 1;\nexport { a };", "export { a }"),
        ('const page = await fetch("/");', "await fetch"),
        ('import { three } from "./lib/a.js";', "three, which lib/a.js does not export"),
        ('import "./lib/b.js";', "lib/b.js, which does not exist"),
        ('import "./main.js";', "in a circle"),
    ],
)
def test_a_form_that_it_does_not_know_is_refused_by_name(source, cause):
    with pytest.raises(UnsupportedModule) as refused:
        joined(LIBRARY | {"main.js": source}, "main.js")

    assert cause in str(refused.value)
    assert "main.js" in str(refused.value)
