"""Connecting a machine: it shows a code, its person allows that code, and it collects its credential."""

import secrets
from datetime import timedelta

from threadbox.access.request_rate import count_registration
from threadbox.access.tokens import hashed, issue_token, token_from
from threadbox.accounts.machine_records import MachineLogin
from threadbox.common import ids
from threadbox.common.errors import not_found
from threadbox.model.accounts import Person
from threadbox.store.transaction import Transaction

LOGIN_LIFETIME = timedelta(minutes=10)
UNKNOWN = "No machine is waiting with that code. It lasts ten minutes: check it, or run threadbox login again."


def begin(tx: Transaction, name: str, secret: str, address: str) -> str:
    """Returns the code."""
    count_registration(tx, address)
    code, expires_at = ids.new_code(), tx.now + LOGIN_LIFETIME
    tx.put(
        MachineLogin(digest=MachineLogin.digest_of(code), secret_hash=hashed(secret), name=name, expires_at=expires_at)
    )
    return code


def waiting_with(tx: Transaction, code: str) -> MachineLogin:
    login = tx.get(MachineLogin.at(MachineLogin.digest_of(code)))
    if login is None or login.expires_at <= tx.now or login.person_id:
        raise not_found("machine waiting with that code", "code", words=UNKNOWN)
    return login


def collect(tx: Transaction, code: str, secret: str) -> str | None:
    """None until it has been allowed. Asking again gives the same credential, and never revives a revoked one."""
    login = tx.get(MachineLogin.at(MachineLogin.digest_of(code)))
    if login is None or login.expires_at <= tx.now or not secrets.compare_digest(login.secret_hash, hashed(secret)):
        raise not_found("login", "code", words=UNKNOWN)
    if login.person_id is None:
        return None
    if not login.collected:
        token = issue_token(
            tx, tx.expect(Person.at(login.person_id)), "machine", login.name, made_from=code + secret
        ).record
        token.agents_may_read_all, token.agents_may_start_work = login.may_read_all, login.may_start_work
        login.collected = True
        tx.put(login)
    return token_from(login.person_id, None, code + secret)
