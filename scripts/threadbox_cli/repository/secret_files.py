"""Which changed files may hold secrets. Their text is neither shown nor landed."""

import re
from collections.abc import Collection

from threadbox_cli.repository import trees
from threadbox_cli.repository.checkpoints import LARGEST_FILE, Checkpoint
from threadbox_cli.repository.git import Git
from threadbox_cli.repository.trees import Entry

_SECRET_NAME = re.compile(
    r"\.env(?:rc|[._-].*)?|.*\.(?:env|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars)"
    r"|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))?",
    re.IGNORECASE,
)
_EXAMPLES = (".example", ".sample", ".template", ".dist")
_PRIVATE_KEY = r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----([[:space:]]*$|\\n[A-Za-z0-9+/]{20})"
MOST_IGNORED = 100


def looks_secret(path: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(path.rpartition("/")[2])) and not path.lower().endswith(_EXAMPLES)


async def blobs_in(git: Git, checkpoint: Checkpoint) -> set[str]:
    """Of its secret files, ignored ones too, so that a copy can be told. Text that another file has is no secret."""
    listed = await git.fields("ls-tree", "-r", "-z", checkpoint.tree)
    blobs = [(facts.rpartition(" ")[2], path) for facts, _, path in (each.partition("\t") for each in listed)]
    ignored = (git.folder / each for each in checkpoint.ignored if looks_secret(each))
    files = [str(each) for each in ignored if each.is_file() and 0 < each.stat().st_size < LARGEST_FILE][:MOST_IGNORED]
    secret = set((await git.maybe("hash-object", "--", *files)).split()) if files else set()
    secret |= {blob for blob, path in blobs if looks_secret(path)}
    return secret - {blob for blob, path in blobs if blob in secret and not looks_secret(path)}


async def among(git: Git, changes: Collection[Entry], secret_blobs: Collection[str]) -> set[Entry]:
    if not changes:
        return set()
    nothing = await trees.empty(git)
    sides = [await trees.applied(git, nothing, changes, backwards=each) for each in (True, False)]
    found = await git.fields("grep", "-z", "-l", "-I", "-E", "-e", _PRIVATE_KEY, *sides, or_code=1)
    with_keys, copies = {each.partition(":")[2] for each in found}, set(secret_blobs)
    return {
        each
        for each in changes
        if each.path in with_keys or looks_secret(each.path) or {each.old_blob, each.new_blob} & copies
    }
