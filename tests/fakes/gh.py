"""GitHub's gh, as far as pull requests go, from its manual. It refuses any flag or field that the real one lacks."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

FIELDS = {"url", "state", "statusCheckRollup", "title", "body", "baseRefName", "headRefName"}


def install(laptop):
    """Returns the file that holds the pull requests, by branch."""
    program = laptop.write("bin/gh", f'#!/bin/sh\nexec "{sys.executable}" -I "{__file__}" "$@"\n')
    program.chmod(0o755)
    laptop.env["PATH"] = f"{program.parent}:{laptop.env['PATH']}"
    return laptop.write("pull-requests.json", {})


def is_pushed(branch):
    return bool(subprocess.check_output(["git", "ls-remote", "origin", f"refs/heads/{branch}"]))


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("noun", choices=["pr"])
    verbs = parser.add_subparsers(dest="verb", required=True)
    view, create = verbs.add_parser("view", allow_abbrev=False), verbs.add_parser("create", allow_abbrev=False)
    view.add_argument("branch"), view.add_argument("--json", required=True)
    # Without a terminal it insists on a title and a body.
    for flag in ("--head", "--base", "--title", "--body"):
        create.add_argument(flag, required=True)
    given, kept = parser.parse_args(), Path.home() / "pull-requests.json"
    known = json.loads(kept.read_text())
    if given.verb == "view":
        if unknown := set(given.json.split(",")) - FIELDS:
            sys.exit(f"Unknown JSON field: {unknown}")
        if given.branch not in known:
            sys.exit(f'no pull requests found for branch "{given.branch}"')
        return print(json.dumps({name: known[given.branch][name] for name in given.json.split(",")}))
    if given.head in known and known[given.head]["state"] == "OPEN":
        sys.exit(f'a pull request for branch "{given.head}" into branch "{given.base}" already exists')
    if not (is_pushed(given.head) and is_pushed(given.base) and given.title.strip()):
        sys.exit("pull request create failed: GraphQL: Head sha can't be blank, Base sha can't be blank")
    url = f"https://github.com/example/shop/pull/{len(known) + 1}"
    described = {"title": given.title, "body": given.body, "baseRefName": given.base, "headRefName": given.head}
    kept.write_text(
        json.dumps(known | {given.head: {"url": url, "state": "OPEN", "statusCheckRollup": [], **described}})
    )
    return print(url)


if __name__ == "__main__":
    main()
