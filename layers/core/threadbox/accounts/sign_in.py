"""One-time links and codes, and the browser sign-ins that they are exchanged for."""

from datetime import timedelta
from typing import NamedTuple

from threadbox.access.tokens import Issued, authenticate, issue_token
from threadbox.common import ids
from threadbox.model.accounts import Caller, Person, SignInCode, Token
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

LINK_LIFETIME = timedelta(days=1)
CODE_LIFETIME = timedelta(minutes=10)
SIGN_IN_LIFETIME = timedelta(days=365)


class Link(NamedTuple):
    url: str
    token_id: str


def new_link(tx: Transaction, person: Person, base_url: str) -> Link:
    issued = issue_token(tx, person, "link", "Sign-in link", LINK_LIFETIME)
    return Link(f"{base_url}/sign-in?code={issued.secret}", issued.record.token_id)


def new_code(tx: Transaction, person: Person, link: Link) -> str:
    """Another way to spend the same link, for a device that cannot open one."""
    code = ids.new_code()
    expires_at = tx.now + CODE_LIFETIME
    tx.put(
        SignInCode(
            digest=ids.digest(ids.read_code(code)),
            person_id=person.person_id,
            token_id=link.token_id,
            expires_at=expires_at,
        )
    )
    return code


def spend(tx: Transaction, link_or_code: str, browser: str) -> Issued:
    """Its secret is the cookie's value. Of two browsers that race for one link, one gets in."""
    caller = _by_code(tx, link_or_code) or authenticate(tx, link_or_code, "link")
    tx.delete(tx.expect(Token.at(caller.id, caller.token_id)))
    if (person := tx.expect(caller.person.key)).invited:
        person.invited = False
        tx.put(person)
    return issue_token(tx, caller.person, "browser", browser, SIGN_IN_LIFETIME)


def has_other_devices(tx: Transaction, person: Person) -> bool:
    tokens = ranges.partition(Token, Token.partition(person.person_id))
    return bool(person.devices or person.pairings) or any(
        each.kind == "browser" and not each.expired(tx.now) for each in tokens
    )


def _by_code(tx: Transaction, typed: str) -> Caller | None:
    code = tx.get(SignInCode.at(ids.digest(ids.read_code(typed))))
    if code is None or code.expires_at <= tx.now or tx.get(Token.at(code.person_id, code.token_id)) is None:
        return None
    person = tx.expect(Person.at(code.person_id))
    return None if person.removed else Caller(person, None, code.token_id)
