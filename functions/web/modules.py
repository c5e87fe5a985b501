"""Joining the app's ES modules into one script.

Each request can take a Lambda instance of its own, so sixty at once would mean sixty cold starts, or throttling.
It knows only the forms that the modules use. Any other raises an error that names the file, as the server starts.
"""

import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(r'^import (?:(?:\* as (\w+)|\{ (\w+(?:, \w+)*) \}) from )?"(\.\.?/[\w./-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const(?= \w+ =)) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(
    r"^(?!\s*//).*?(?<![\w$.\"'`/-])(?:import|export)\b(?!\s*:).*|^(?:await |\S.*= await ).*", re.MULTILINE
)
_KNOWN = 'import { a, b } from "./c.js", import * as a, import "./c.js", and export before one const, function or class'


class UnsupportedModule(Exception):
    pass


def joined(files: Mapping[str, str], entry: str) -> str:
    """Each module keeps a scope of its own, and they run in the order that a browser would run them."""
    scripts: dict[str, str] = {}
    exports: dict[str, list[str]] = {}

    def add(name: str, importers: tuple[str, ...]) -> None:
        def link(found: re.Match[str]) -> str:
            whole, names, relative = found.groups()
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if path not in files:
                raise UnsupportedModule(f"{name} imports {path}, which does not exist.")
            if path in (*importers, name):
                raise UnsupportedModule(f"These import each other in a circle: {', '.join([*importers, name, path])}.")
            if path not in scripts:
                add(path, (*importers, name))
            if names and (missing := set(names.split(", ")) - set(exports[path])):
                raise UnsupportedModule(f"{name} imports {min(missing)}, which {path} does not export.")
            return f'const {whole or f"{{ {names} }}"} = modules["{path}"];' if whole or names else ""

        source = files[name]
        if other := _OTHER_FORM.search(_EXPORT.sub("", _IMPORT.sub("", source))):
            raise UnsupportedModule(f"{name} has `{other[0].strip()}`. Modules are joined knowing only {_KNOWN}.")
        body, exports[name] = _EXPORT.sub("", _IMPORT.sub(link, source)), _EXPORT.findall(source)
        scripts[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {", ".join(exports[name])} }};\n}})();'

    add(entry, ())
    return "\n".join(["const modules = {};", *scripts.values()])
