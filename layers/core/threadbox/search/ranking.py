"""Finding the best hits in an index. Terms reach SQLite only as values."""

import json
import math
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple, cast

import apsw

from threadbox.catalog.catalog_rules import Filter
from threadbox.common import names

TRIGRAM = 3
BAND = 500
"""Hits are ranked so many at a time, the latest first. So a word that is everywhere costs no more than others."""
COMMON = 2_000
"""In more texts than this, a term tells nothing about which is best."""
USUAL_LENGTH = 500
_BODY = "iif(shared IS NULL OR :agent IS NULL OR post >= agents ->> :agent, body, shared)"


class Hit(NamedTuple):
    """Sorts the best first."""

    band: int
    rank: float
    age: float
    thread_id: str
    seq: int


@dataclass(frozen=True)
class Wanted:
    terms: list[str]
    project_id: str | None
    filter: Filter
    one_per_thread: bool
    any_term: bool = False
    """One term is enough. Each must then be as long as a trigram."""
    agent_id: str | None = None
    """An agent finds approvals and diffs only where it takes part."""
    only_its_own: bool = False


def best(db: apsw.Connection, wanted: Wanted, limit: int) -> list[Hit]:
    found_in = {term: _texts_with(db, term) if len(wanted.terms) > 1 else 1 for term in wanted.terms}
    if wanted.any_term:
        found_in = {term: texts for term, texts in found_in.items() if texts < COMMON} or found_in
    conditions, values = _filters(wanted)
    values |= {f"term{number}": term for number, term in enumerate(found_in)}
    terms = [f":term{number}" for number in range(len(found_in))]
    weights = [math.log(2 + COMMON / (1 + texts)) for texts in found_in.values()]
    score = " + ".join(f"{weight} * {_score(term)}" for term, weight in zip(terms, weights, strict=True))
    select = f"SELECT -({score}), -last_post_at, thread_id, post FROM"

    # At least one term is in the post itself. The others may be in what its thread is about.
    own = [f"instr({_BODY}, {term}) OR instr(labels, {term})" for term in terms]
    each = [f"({found} OR instr(about, {term}))" for term, found in zip(terms, own, strict=True)]
    matches = " AND ".join([*conditions, f"({' OR '.join(own)})", *(each * (len(each) > 1 and not wanted.any_term))])
    values["trigrams"] = (" OR " if wanted.any_term else " AND ").join(filter(None, map(_trigrams, found_in)))
    # No trigram covers a shorter term, such as most Chinese words, so with only those every text is read.
    if values["trigrams"]:
        by_text = f"""{select} trigrams CROSS JOIN texts ON texts.number = trigrams.rowid
            CROSS JOIN threads ON id = thread
            WHERE trigrams MATCH :trigrams AND {matches} ORDER BY trigrams.rowid DESC"""
    else:
        by_text = f"{select} texts CROSS JOIN threads ON id = thread WHERE {matches} ORDER BY texts.number DESC"
    in_title = " AND ".join([*conditions, *(f"instr(about, {term})" for term in terms)])
    by_title = f"{select} threads CROSS JOIN texts ON thread = id AND post = 1 WHERE {in_title} ORDER BY id DESC"
    return _in_bands([db.execute(query, values) for query in (by_title, by_text)], wanted, limit)


def _in_bands(sources: list[apsw.Cursor], wanted: Wanted, limit: int) -> list[Hit]:
    """Each band takes from both sources, so that an old thread with the words in its title is in the first."""
    hits: dict[object, Hit] = {}
    for band in count():
        rows = [row for each in sources for row in islice(each, None if wanted.any_term else BAND)]
        for hit in sorted(Hit(band, *row) for row in rows):
            hits.setdefault(hit.thread_id if wanted.one_per_thread else (hit.thread_id, hit.seq), hit)
        if not rows or len(hits) >= limit:
            break
    for each in sources:
        each.close()
    return list(hits.values())[:limit]


def _score(term: str) -> str:
    """As in BM25, each further occurrence adds less, and so does one in a longer text."""
    times = f"(octet_length({_BODY}) - octet_length(replace({_BODY}, {term}, ''))) / octet_length({term})"
    length = f"(0.3 + 0.9 * octet_length(body) / {USUAL_LENGTH})"
    return f"(1 - {length} / ({times} + {length}) + 1.5 * (instr(labels, {term}) > 0))"


def _trigrams(term: str) -> str:
    parts = dict.fromkeys(term[start : start + TRIGRAM] for start in range(len(term) - TRIGRAM + 1))
    return "({})".format(" AND ".join('"' + each.replace('"', '""') + '"' for each in parts)) if parts else ""


def _texts_with(db: apsw.Connection, term: str) -> int:
    if len(term) < TRIGRAM:
        return COMMON
    query = "SELECT count(*) FROM (SELECT 1 FROM trigrams WHERE trigrams MATCH ? LIMIT ?)"
    return cast("int", db.execute(query, (_trigrams(term), COMMON)).get)


def _filters(wanted: Wanted) -> tuple[list[str], dict[str, Any]]:
    conditions = ["shelf IN (SELECT value FROM json_each(:shelves))"]
    if wanted.only_its_own:
        conditions.append("agents ->> :agent IS NOT NULL")
    if wanted.project_id:
        conditions.append("project_id = :project_id")
    if wanted.filter.tag:
        conditions.append(":tag IN (SELECT value FROM json_each(tags))")
    if wanted.filter.exclude_tag:
        conditions.append(":exclude_tag NOT IN (SELECT value FROM json_each(tags))")
    return conditions, {
        "agent": wanted.agent_id,
        "project_id": wanted.project_id,
        "shelves": json.dumps([shelf.name for shelf in wanted.filter.shelves]),
        "tag": names.fold(wanted.filter.tag or ""),
        "exclude_tag": names.fold(wanted.filter.exclude_tag or ""),
    }
