"""What a worker and a terminal's hooks report, for tests that run neither."""

MENU = {
    "models": [
        {"value": "large", "label": "Large", "efforts": ["low", "high"]},
        {"value": "small", "label": "Small"},
    ],
    "modes": [
        {"value": "default", "label": "Ask first", "detail": "It asks before edits.", "asks": True},
        {"value": "acceptEdits", "label": "Accept edits", "asks": True},
        {"value": "plan", "label": "Plan", "asks": True},
        {"value": "anything", "label": "Allow everything"},
    ],
    "commands": [{"name": "compact", "detail": "Free the context"}, {"name": "ship", "detail": "Ship it"}],
    "usual": {"model": "large", "effort": "low", "mode": "default"},
    "can_steer": True,
}


def announce(agent, project="shop", menu=MENU, **more):
    given = {"worker": project, "machine": "laptop", "projects": [project], "menus": {project: menu}}
    agent.announce_worker(**given | more)


def in_a_terminal(person, agent, state="idle", title="Fix the build", id="4f1c", project="shop", **more):
    conversation = {"id": id, "client": "claude-code", "state": state, "title": title, "project": project}
    agent.report_conversations(reporter="terminals", machine="laptop", conversations=[conversation], **more)
    return next(each for each in person.every("list_conversations") if each["title"] == title)


def states(person):
    return {each["title"]: each["state"] for each in person.every("list_conversations")}


def command(number, title="npm test", **more):
    return {"number": number, "kind": "command", "title": title, **more}


def report(agent, round, *steps, **more):
    agent.report_progress(round_id=round["round_id"], steps=list(steps), **more)


def steps(person, thread, **more):
    return person.every("list_steps", thread_id=thread["thread_id"], **more)


def choose(person, thread, **options):
    return person.update_thread(thread_id=thread["thread_id"], agent_options=options)["thread"]


def options(person, thread):
    return person.get_agent_options(thread_id=thread["thread_id"])["current"]


def input_state(person, post):
    return person.get_post(post_id=post["post_id"])["post"]["input_state"]
