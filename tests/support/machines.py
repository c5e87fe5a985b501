"""A machine that takes each step of `threadbox login` by hand."""

from tests.support.actor import Actor

SECRET = "s" * 48


def begin_login(place, name="Build box"):
    return place.request("POST", "/login", json={"name": name, "secret": SECRET}).json()["code"]


def collect(place, code, secret=SECRET):
    return place.request("POST", "/login/collect", json={"code": code, "secret": secret})


def new_machine(person, name="Build box", **rights):
    person.allow_machine(code=(code := begin_login(person.place, name)), **rights)
    return Actor(person.place, collect(person.place, code).json()["token"])
