"""Changing a settings file as people really save one, and changing it back."""

import json
import random
import tomllib

import click
import pytest

from threadbox_cli.client_settings import json_text
from threadbox_cli.client_settings.entries import JsonHooks, JsonServer, TomlServer
from threadbox_cli.client_settings.settings_files import SettingsFile

OURS = {"hooks": [{"type": "command", "command": "exec python -m threadbox_cli.hooks claude /é"}]}
THEIRS = '{"hooks": [{"type": "command", "command": "say \\"// done\\""}]}'
HOOKS, SERVER = JsonHooks({"Stop": OURS, "PreToolUse": OURS}), {"url": "http://127.0.0.1:1/mcp"}


def there_and_back(path, entries, before):
    """Returns the text while installed."""
    path.write_bytes(before.encode())
    file = SettingsFile(path, entries)
    installed, found = file.with_entries()
    file.write(installed)
    assert file.with_entries()[0] is None
    file.write(file.without_entries(json.loads(json.dumps(found)))[1])
    assert path.read_bytes().decode() == before
    return installed


@pytest.mark.parametrize(
    "before",
    [
        "",
        " \n",
        "{}",
        '{"model":"opus"}',
        '\ufeff{\r\n\t"model": "opus"\r\n}\r\n',
        '// Mine\n{\n    "model": "opus" // the best\n    /* "hooks": {} */\n}\n',
        "{\n  // nothing yet\n}",
        '{"hooks": {}}',
        '{"hooks": {"Stop": []}}',
        f'{{\n  "hooks": {{\n    "Stop": [\n      {THEIRS}, // mine\n    ],\n  }},\n}}',
        f'{{"hooks": {{"Stop": [{THEIRS}]}}, "n": 1.50, "s": "\\u00e9 ,]"}}',
        '{"hooks": {"Stop": []}, "hooks": {}}',
    ],
)
def test_hooks_go_in_last_and_come_out_without_a_trace(tmp_path, before):
    installed = there_and_back(tmp_path / "settings.json", HOOKS, before)

    expected = json_text.parse(before) if before.strip() else {}
    for event in ("Stop", "PreToolUse"):
        expected.setdefault("hooks", {}).setdefault(event, []).append(OURS)
    assert json_text.parse(installed) == expected
    assert ("\r" in before) == ("\n" not in installed.replace("\r\n", ""))


def test_a_comment_stays_on_its_line(tmp_path):
    installed = there_and_back(tmp_path / "a.json", JsonServer(SERVER), '{\n  "a": 1 // why\n}\n')

    assert installed.startswith('{\n  "a": 1, // why\n  "mcpServers": {\n    "threadbox": {\n')


def test_a_server_of_the_same_name_is_put_back(tmp_path):
    before = '{"mcpServers": {"threadbox": {"url":   "old" /* mine */}, "other": {}}}'

    installed = there_and_back(tmp_path / "a.json", JsonServer(SERVER), before)

    assert json.loads(installed) == {"mcpServers": {"threadbox": SERVER, "other": {}}}


def test_what_the_person_adds_meanwhile_stays(tmp_path):
    installed, found = HOOKS.install("{}")
    changed = json.loads(installed) | {"model": "opus"}
    changed["hooks"]["Stop"][0]["hooks"].append({"command": "mine"})

    left = HOOKS.uninstall(json.dumps(changed), found)

    assert json.loads(left) == {"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}, "model": "opus"}


def test_hooks_of_an_installation_that_has_moved_are_replaced():
    moved = JsonHooks({"Stop": {"hooks": [{"command": "exec /new/python -m threadbox_cli.hooks claude /x"}]}})

    assert json.loads(moved.install(HOOKS.install("{}")[0])[0])["hooks"]["Stop"] == [moved.groups["Stop"]]


@pytest.mark.parametrize("seed", range(5))
def test_any_member_can_be_removed_from_any_spacing(seed):
    chance = random.Random(seed)

    def gap():
        return chance.choice(["", "", " ", "\n", "\r\n\t", " // a, ] comment\n", '/* "}, */'])

    for _ in range(300):
        members = [f'{gap()}"{n}"{gap()}:{gap()}[{gap()}{n}{gap()}]{gap()}' for n in range(chance.randint(1, 3))]
        text = "{" + ",".join(members) + chance.choice(["", "," + gap()]) + "}"
        name, before = str(chance.randrange(len(members))), json_text.parse(text)

        assert json_text.parse(json_text.remove(text, (name,))) == {k: v for k, v in before.items() if k != name}
        added = json_text.add(text, (name,), None, "x")
        assert json_text.parse(added) == before | {name: [int(name), "x"]}
        assert json_text.remove(added, (name, 1)) == text


@pytest.mark.parametrize(
    "before",
    [
        "",
        'model = "x" # mine',
        '\ufeff# Mine\r\nmodel = "x"\r\n',
        '[mcp_servers.a]\nurl = "a"\n\n# Trust\n[projects."/x"]\nt = 1\n\n[mcp_servers.b]\nurl = "b"\n',
        '[mcp_servers.threadbox]\nurl = "old"\nhttp_headers = { Authorization = "x" }\n\n# Next\n[tui]\nx = 1\n',
        '[mcp_servers."threadbox"] # mine\nurl = "old"\n[mcp_servers.threadbox.tools.a]\nx = 1\n# Next\n[tui]\nx = 1\n',
        'mcp_servers = { a = { url = "a" } }\n',
        'mcp_servers.a.url = "a"\nmodel = "x"\n',
    ],
)
def test_toml_keeps_every_other_setting_and_comment(tmp_path, before):
    def read(text):
        return tomllib.loads(text.removeprefix("\ufeff"))

    installed = there_and_back(tmp_path / "config.toml", TomlServer(SERVER), before)

    expected = read(before) | {"mcp_optional_startup_grace_ms": 10_000}
    expected.setdefault("mcp_servers", {})["threadbox"] = SERVER
    assert (read(installed), installed.count("#")) == (expected, before.count("#") + 1)
    edited = TomlServer(SERVER).uninstall(installed + "\n# Later\n[added]\n", TomlServer(SERVER).install(before)[1])
    assert {name: value for name, value in read(edited).items() if value or name == "added"} == read(before) | {
        "added": {}
    }
    assert edited.count("#") == before.count("#") + 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'{"model": }', "line 1 column 11"),
        ("a.json", b"[]", "should be an object"),
        ("a.json", b'{"hooks": {"Stop": {}}}', "hooks.Stop should be a list"),
        ("a.json", "{}".encode("utf-16"), "UTF-8"),
        ("a.toml", b"model = \n", "line 1"),
        ("a.toml", b"mcp_servers = 1", "mcp_servers should be"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(click.ClickException, match=f"{name}: .*{cause}"):
        SettingsFile(tmp_path / name, TomlServer(SERVER) if "toml" in name else HOOKS).with_entries()
