"""Opening, answering and ending what a post asks of a person."""

from collections.abc import Iterator
from typing import NamedTuple

from threadbox.api.call import Call
from threadbox.common import ids, limits, sizes
from threadbox.common.errors import Refusal, invalid, not_found
from threadbox.model.accounts import SYSTEM, Participant
from threadbox.model.activity import Post, RequestEnded
from threadbox.model.head import Head, Stake
from threadbox.model.questions import WHOLE_REQUEST, Answer, Ending, EndState, OpenRequest, Question
from threadbox.model.timers import Timer
from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads import log, timers
from threadbox.threads.questions import approval_rules, question_rules
from threadbox.threads.questions.question_rules import Pick
from threadbox.threads.work.abandonment import abandon


class Answered(NamedTuple):
    answers: list[Answer]
    asker_ids: list[str]
    for_lease_holder: bool
    """There are answers, and a lease's holder collects all that they say."""
    grants: list[int]
    held_work: list[tuple[Post, Question, bool]]
    """The requests to start work among them, each with whether it was allowed."""


def waiting_for(head: Head, person_id: str) -> list[OpenRequest]:
    """What still waits for a person. The head tells when nothing can, which saves the read."""
    stake = head.people.get(person_id, Stake())
    if not stake.asking_posts and stake.flagged_seq <= stake.posted_seq:
        return []
    first = OpenRequest.at(head.thread_id, person_id, stake.posted_seq + 1, asks=False)
    last = OpenRequest.at(head.thread_id, person_id, head.posts, asks=True)
    return list(ranges.between(first, last))


def asking_posts(tx: Transaction, head: Head) -> Iterator[Post]:
    """The posts that still wait for anybody."""
    waiting = (request for person_id in head.people for request in waiting_for(head, person_id))
    return (tx.expect(Post.at(head.thread_id, request.seq)) for request in waiting)


def has_room_to_end_one(tx: Transaction) -> bool:
    """A request rewrites its post, and takes an activity and two timers for each question."""
    return tx.room >= 3 * limits.QUESTIONS + 5 and tx.bytes_left >= 2 * limits.POST_BYTES


def open_request_of(tx: Transaction, head: Head, post: Post) -> None:
    if request := question_rules.open_request(post):
        stake = head.people.setdefault(request.person_id, Stake())
        stake.requested = head.activities
        for question in request.questions:
            timers.swap(tx, None, timers.deadline(post, question))
            timers.swap(tx, None, timers.silence(post, question, tx.now))
        if request.questions:
            stake.asking_posts += 1
        else:
            stake.flagged_seq = post.seq
        tx.put(request)


def set_flag(tx: Transaction, head: Head, post: Post, flag: bool | None) -> None:
    """For an edit, which is the thread's next activity. Raising the flag again is a fresh request."""
    was_flagged, before = question_rules.is_flagged(post), question_rules.open_request(post)
    post.needs_human_input = was_flagged if flag is None else flag
    if post.needs_human_input and not was_flagged:
        post.flagged_by_edit = head.activities + 1
    if post.questions or post.needs_human_input == was_flagged:
        return
    post.endings.pop(WHOLE_REQUEST, None)
    if post.person_id and post.needs_human_input:
        posted_seq = head.people.get(post.person_id, Stake()).posted_seq
        post.flag_stands_at = posted_seq + 1 if posted_seq > post.seq else None
    if request := question_rules.open_request(post):
        stake = head.people.setdefault(request.person_id, Stake())
        stake.flagged_seq, stake.requested = max(stake.flagged_seq, request.stands_at or post.seq), head.activities + 1
        request.since = tx.now
        tx.put(request)
    elif before:
        tx.delete(before)


def check_picks(call: Call, head: Head, picks: list[Pick]) -> list[tuple[Post, Answer]]:
    """Each pick as an answer, with the post that asked."""
    asked = [ids.parse_post_id(pick.post_id) for pick in picks]
    call.tx.prefetch(*(Post.at(*place) for place in asked if place))
    checked: list[tuple[Post, Answer]] = []
    for index, (pick, place) in enumerate(zip(picks, asked, strict=True)):
        post = call.tx.get(Post.at(*place)) if place else None
        if post is None or post.thread_id != head.thread_id:
            raise not_found("post in this thread", f"answers.{index}.post_id")
        answer = question_rules.check_pick(call.caller, post, pick, f"answers.{index}")
        if any((answer.post_id, answer.key) == (other.post_id, other.key) for _, other in checked):
            raise invalid(f"answers.{index}", "that question is answered twice. Give one answer to each.")
        checked.append((post, answer))
    sizes.require_fits(
        [answer for _, answer in checked], limits.ANSWERS_BYTES, "answers", "Put long text in the reply itself."
    )
    return checked


def answer(call: Call, head: Head, picks: list[Pick], answered_from: str) -> Answered:
    """End the questions that the picks answer, for the thread's next post."""
    checked, collected, grants, held_work = check_picks(call, head, picks), [], [], []
    for index, (post, given) in enumerate(checked):
        if not (given.choices or given.text):
            raise invalid(
                f"answers.{index}", "an answer needs a choice, some words or both.", advice="Give choices or text."
            )
        question_rules.require_open(post, given.key, f"answers.{index}", call.now)
        question = question_rules.find_question(post, given.key, f"answers.{index}")
        if not can_be_answered(call.tx, post, question):
            raise Refusal("question_closed", approval_rules.SILENT, f"answers.{index}")
        ending = Ending(
            state="answered",
            number=head.activities + 1,
            choices=given.choices,
            at=call.now,
            answer_seq=head.posts + 1,
            answered_from=answered_from if question.action else None,
            edited=given.edited_input is not None,
            received=False if question.is_collected else None,
        )
        _end(call.tx, head, post, given.key, ending)
        collected.append(question.is_collected and approval_rules.is_only_an_answer(question, given))
        if approval_rules.allows(question, given.choices) and given.choices != [approval_rules.ALLOW]:
            grants.append(index)
        if question.starts_work_for:
            held_work.append((post, question, approval_rules.allows(question, given.choices)))
    answers, asker_ids = [given for _, given in checked], [post.author.id for post, _ in checked]
    return Answered(answers, asker_ids, bool(collected) and all(collected), grants, held_work)


def can_be_answered(tx: Transaction, post: Post, question: Question) -> bool:
    """Of an open question. The schedule ends one that is past its deadline or its lease only within the minute."""
    lease = lease_of(tx, post, question)
    return not question_rules.is_overdue(question, tx.now) and (lease is None or tx.now < lease.due_at)


def lease_of(tx: Transaction, post: Post, question: Question) -> Timer | None:
    """Of a question that is open."""
    timer = timers.silence(post, question, tx.now)
    return tx.expect(timer.key) if timer else None


def end_unanswered(
    tx: Transaction, head: Head, post: Post, key: str, state: EndState, by: Participant, reason: str | None = None
) -> None:
    ending = Ending(state=state, number=head.activities + 1, at=tx.now, reason=reason)
    _end(tx, head, post, key, ending)
    log.append(
        tx,
        head,
        RequestEnded,
        by,
        post_seq=post.seq,
        question_key=key,
        asker_id=post.author.id,
        ending=ending,
        for_lease_holder=any(each.key == key and each.is_collected for each in post.questions),
    )


def _end(tx: Transaction, head: Head, post: Post, key: str, ending: Ending) -> None:
    before = question_rules.open_request(post)
    post.endings[key] = ending
    if post.panels:
        head.last_relayed = ending.number
    if ending.received is False:
        timers.swap(tx, None, timers.received(post, tx.now + approval_rules.RECEIVED_WITHIN))
    for question in post.questions:
        if question.key == key:
            timers.swap(tx, timers.deadline(post, question), None)
            timers.swap(tx, timers.silence(post, question, tx.now), None)
            if question.starts_work_for and not approval_rules.allows(question, ending.choices):
                abandon(tx, head, SYSTEM)
    # Of two racing answers, the loser fails on the post's revision and then finds the question ended.
    tx.put(post)
    if remaining := question_rules.open_request(post):
        tx.overwrite(remaining)
    elif before:
        tx.delete(before)
        head.people[before.person_id].asking_posts -= bool(before.questions)
