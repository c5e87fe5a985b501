"""Threadbox's rules for one person and their agents, in plain Python. It shares no code with the product.

Each method takes a call's arguments and what really came back (a result, or a refusal's code), checks it, and
moves the model on. An agent goes by its name here, and a time is in seconds.
"""

import math
from functools import partial

from tests.simulation.threads import PERSON, Post, Thread, same

SECTIONS = ["stopped", "holding", "waiting", "sent", "new", "quiet"]


class _RunAgain(str):
    """Threadbox's own post, whose words depend on the time."""

    def __eq__(self, other):
        return "started again" in other

    __hash__ = str.__hash__


RUN_AGAIN = _RunAgain("started again")


class Model:
    def __init__(self):
        self.threads, self.cursors = {}, {}
        self.now = 0

    def post(self, post_id):
        return next((thread, post) for thread in self.threads.values() for post in thread.posts if post.id == post_id)

    def _start(self, thread_id, project, **fields):
        assert thread_id not in self.threads
        self.threads[thread_id] = Thread(thread_id, project, **fields)
        return self.threads[thread_id]

    def send_message(self, by, args, real):
        project = same(args.get("project", "Home"))
        if "reply_to" in args:
            thread = self.post(args["reply_to"])[0]
        else:
            if "task_id" in args:
                address = ("task", args["client"], args["task_id"])
            elif "thread" in args:
                address = ("name", project, same(args["thread"]))
            else:
                address = ("session", project, by, args.get("agent_session") or real["agent_session"])
            newest = next((each for each in reversed(self.threads.values()) if each.address == address), None)
            thread = newest if newest and (address[0] == "task" or not newest.closed_by) else None
        assert real["new_thread"] == (thread is None), f"It routed {args.get('thread')!r} to the wrong thread"
        thread = thread or self._start(real["thread_id"], project, address=address)
        assert real["thread_id"] == thread.id
        self._append(thread, by, args, real["post_id"])
        self.cursors.setdefault(thread.id, (real["cursor"], len(thread.events)))

    def create_topic(self, by, args, real):
        thread = self._start(real["thread"]["thread_id"], same(args.get("project", "Home")), tags=args.get("tags", []))
        self._append(thread, by, args, real["post"]["post_id"])

    def create_post(self, by, args, real):
        answered = [(self.post(answer["post_id"])[1], answer["key"]) for answer in args.get("answers", [])]
        if any(key in post.ended for post, key in answered):
            assert real == "question_closed"
            return
        for post, key in answered:
            post.ended.add(key)
        self._append(self.threads[args["thread_id"]], by, args, real["post"]["post_id"], {p.by for p, _ in answered})

    def _append(self, thread, by, args, post_id, askers=()):
        if "assignee" in args:
            thread.assign(args["assignee"])
        questions = {question["key"]: question for question in args.get("questions", [])}
        post = Post(post_id, by, self.now, args["body"], questions, args.get("needs_human_input", False))
        thread.add(post, is_input="assignee" in args or bool(by == PERSON and thread.assignee))
        if by == PERSON:
            post.meant_for = askers or {thread.assignee or thread.last_agent} - {None}
            thread.picks = set()
            thread.happened("replied", post=post)
        else:
            thread.last_agent = by
        return post

    def update_thread(self, by, args, real):
        thread = self.threads[args["thread_id"]]
        before = thread.tags, thread.assignee
        thread.tags = args.get("tags", thread.tags)
        thread.assign(args.get("assignee", thread.assignee))
        if (thread.tags, thread.assignee) != before:
            thread.undoable = None
        assert real["thread"]["status"] == thread.status

    def close_question(self, by, args, real):
        thread, post = self.post(args["post_id"])
        keys = ({args["key"]} if "key" in args else set(post.questions) or {"flag"}) - post.ended
        if by not in (PERSON, post.by):
            assert real == "forbidden"
        elif not keys:
            assert real == "question_closed"
        else:
            assert real["state"] == ("dismissed" if by == PERSON else "withdrawn")
            post.ended |= keys
            if by == PERSON:
                thread.happened("dismissed", post.by)

    def mark_looked(self, by, args, real):
        thread = self.threads[args["thread_id"]]
        thread.looked, thread.marked_unread = max(thread.looked, min(args["through_seq"], len(thread.posts))), False

    def mark_unread(self, by, args, real):
        self.threads[args["thread_id"]].marked_unread = True

    def snooze_thread(self, by, args, real):
        thread = self.threads[args["thread_id"]]
        if "until" in args:
            thread.snoozed_until = args["until"]
        else:
            thread.wake()

    def save_draft(self, by, args, real):
        self.threads[args["thread_id"]].picks = {(answer["post_id"], answer["key"]) for answer in args["answers"]}

    def read_thread(self, by, args, real):
        thread = self.threads[args["thread_id"]]
        page = thread.posts[: args["limit"]]
        assert [post["body"] for post in real["items"]] == [post.body for post in page]
        thread.hand(by, [event for event in thread.events if event.post in page])

    def wait_for_reply(self, by, args, real):
        thread = self.threads[args["thread_id"]]
        event = next((each for each in thread.events[self.cursors[thread.id][1] :] if each.to in (None, by)), None)
        assert real["status"] == (event.status if event else "closed" if thread.closed_by else "waiting")
        if event:
            assert (real["reply"] and real["reply"]["post_id"]) == (event.post and event.post.id)
            thread.hand(by, [event])
            if by == thread.assignee and event.post in thread.queue:
                thread.take(event.post)

    def claim_work(self, by, args, real):
        ready = [each for each in self.threads.values() if each.assignee == by and each.status == "queued"]
        assert bool(real["round"]) == bool(ready)
        if ready:
            thread = self.threads[real["round"]["thread"]["thread_id"]]
            assert thread in ready
            assert [post["post_id"] for post in real["round"]["inputs"]] == [post.id for post in thread.queue]
            thread.hand(by, [event for event in thread.events if event.post in thread.queue])
            if thread.was_cut_off:
                thread.add(Post(f"{thread.id}.p{len(thread.posts) + 1}", "system", self.now, RUN_AGAIN))
            until, since = self.now + args["lease_seconds"], thread.queued_since
            thread.start({"id": real["round"]["round_id"], "inputs": thread.queue, "until": until, "since": since})
            thread.queue = []

    def _running(self, args, real):
        for thread in self.threads.values():
            if thread.paused and thread.paused["id"] == args["round_id"] and not thread.closed_by:
                thread.resume(self.now)
        running = (each for each in self.threads.values() if each.round and each.round["id"] == args["round_id"])
        thread = next(running, None)
        assert (real == "round_over") == (thread is None), "A change to the thread was lost"
        return thread

    def extend_work(self, by, args, real):
        if thread := self._running(args, real):
            thread.round["until"] = self.now + args["lease_seconds"]

    def finish_work(self, by, args, real):
        if thread := self._running(args, real):
            post = self._append(thread, by, args, real["post"]["post_id"])
            thread.round, thread.lapses = None, 0
            if parent := thread.parent:
                thread.happened("delegated_done", thread.delegator, post)
                summary = Post(f"{parent.id}.p{len(parent.posts) + 1}", by, self.now, args["summary"])
                parent.add(summary, is_input=bool(parent.assignee))
                parent.happened("delegated_done", thread.delegator, summary)

    def cancel_work(self, by, args, real):
        thread = self.threads[args["thread_id"]]
        if thread.round or thread.queue:
            thread.start(None)
            thread.queue, thread.lapses, thread.cancelled = [], 0, True
            self._abandon(thread)
        thread.dismiss_failure()
        assert real["thread"]["status"] == thread.status

    def _abandon(self, thread):
        if thread.parent:
            thread.parent.happened("delegated_done", thread.delegator)

    def delegate_work(self, by, args, real):
        parent = self.threads[args["thread_id"]]
        child = self._start(real["thread"]["thread_id"], parent.project, parent=parent, delegator=by)
        self._append(child, by, args, f"{child.id}.p1")

    def run_schedule(self):
        """Returns how many notices it raised."""
        notices = 0
        due = [
            (question["expires_at"], partial(self._expire, thread, post, question["key"]))
            for thread in self.threads.values()
            for post, question in thread.open_questions()
            if question.get("expires_at", math.inf) <= self.now
        ]
        for thread in self.threads.values():
            if thread.snoozed_until is not None and thread.snoozed_until <= self.now:
                due.append((thread.snoozed_until, thread.wake))
            if (round := thread.round) and round["until"] <= self.now:
                thread.paused = round | {"lapses": thread.lapses}
                if thread.lapses < 3:
                    thread.put_round_back()
                    thread.lapses, thread.was_cut_off, thread.stopped_since = thread.lapses + 1, True, round["until"]
                else:
                    due.append((round["until"], partial(self._abandon, thread)))
                    thread.round, thread.lapses, notices = None, 0, notices + 1
                    thread.stopped_since = None if thread.queue else self.now
            is_waiting = thread.queue and not thread.round and thread.stopped_since is None
            if is_waiting and thread.queued_since + 120 <= self.now:
                thread.stopped_since = self.now - 120
        for _, end in sorted(due, key=lambda each: each[0]):
            end()
        return notices

    def _expire(self, thread, post, key):
        post.ended.add(key)
        thread.happened("expired", post.by)

    def notice(self, post):
        self._start(post["thread_id"], "home", source="notices").add(
            Post(post["post_id"], "system", self.now, post["body"])
        )

    def close_threads(self, by, args, real):
        for thread_id, result in zip(args["thread_ids"], real["results"], strict=True):
            thread = self.threads[thread_id]
            assert result["reason"] == self._why_not_close(thread, by)
            if result["reason"] is None:
                thread.closed_by, thread.undoable = by, result["receipt"]
            elif result["reason"] == "already_closed" and by == PERSON:
                thread.row_deleted = len(thread.posts)

    def _why_not_close(self, thread, by):
        reasons = {
            "not_root": thread.parent,
            "already_closed": thread.closed_by,
            "running": thread.round,
            "queued": thread.queue,
            "active_child": self._has_active_child(thread),
            "open_request": by != PERSON and thread.waiting_posts(),
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def _has_active_child(self, root):
        return any(each.parent and each.root is root and (each.round or each.queue) for each in self.threads.values())

    def undo_close(self, by, args, real):
        for closure, result in zip(args["closures"], real["results"], strict=True):
            thread = self.threads[closure["thread_id"]]
            current = thread.undoable == {"request_id": closure["request_id"], "version": closure["version"]}
            assert result["reason"] == (None if current else "stale_receipt")
            if current:
                thread.reopen()

    def restore_thread(self, by, args, real):
        self.threads[args["thread_id"]].reopen()

    def inbox(self, project=None):
        rows = [each for each in self.threads.values() if each.has_row() and project in (None, each.project)]
        ranked = {key: sorted((each for each in rows if each.section() == key), key=Thread.rank) for key in SECTIONS}
        return {key: [thread.row() for thread in threads] for key, threads in ranked.items()}

    def flat_inbox(self):
        rows = sorted(filter(Thread.has_row, self.threads.values()), key=Thread.latest_first)
        return [
            each.id for each in rows if each.section() not in ("sent", "quiet") or each.round or each.source != "chat"
        ]

    def projects(self):
        counts = {}
        for thread in filter(Thread.has_row, self.threads.values()):
            threads, unread = counts.get(thread.project, (0, 0))
            counts[thread.project] = (threads + 1, unread + (thread.section() not in ("sent", "quiet")))
        return counts

    def catalog(self, view):
        roots = sorted((each for each in self.threads.values() if not each.parent), key=Thread.latest_first)
        return [
            each for each in roots if (view == "closed") == bool(each.closed_by and not self._has_active_child(each))
        ]
