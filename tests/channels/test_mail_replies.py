"""Which words of a mail are the person's."""

import pytest

from threadbox.channels.providers.mail.mime import Mail
from threadbox.channels.providers.mail.quoted_history import is_forward, new_words

WROTE = "On Fri, 25 Dec 2026 at 09:00, Ada <a@example.com> wrote:\n"
QUOTE = f"{WROTE}> Deploy?\n>\n> 1. Yes\n> 2. No"
HEADERS = "From: Ada <a@example.com>\nSent: Friday\nTo: Robin\nSubject: Plans\n\nDeploy?\n1. Yes\n2. No"
LEGAL = (
    "This e-mail is confidential and may be privileged. If you are not the\nintended recipient, notify the sender."
    "\n\nExample Ltd is registered in England, company number 123."
)


@pytest.mark.parametrize(
    "words", ["2", "Keep it below 5", "No.\n\nWait for Kim, please.", "Do these:\n- one\n- two", "Thanks"]
)
@pytest.mark.parametrize(
    "rest",
    [
        QUOTE,
        f"-- \nRobin\n\n{QUOTE}",
        f"{QUOTE}\n\n--\nRobin Doe\nExample Ltd",
        f"{QUOTE}\n\n{LEGAL}",
        f"Sent from my iPhone\n\n> {WROTE}>\n> Deploy?",
        "On Fri, 25 Dec 2026 at 09:00, Threadbox <\ninbox-1@example.com> wrote:\n\n> Deploy?",
        "On Fri, 25 Dec 2026 at 09:00, Threadbox <inbox-1@example.com>\nwrote:\n\n> Deploy?",
        "Il giorno 25 dic, Ada ha scritto:\n\n> Deploy?",
        f"Best regards,\nRobin Doe\nHead of Things | Example Ltd.\n+1 555 0100\n\n{LEGAL}\n\n{HEADERS}",
        f"Get Outlook for iOS<https://aka.ms/o0ukef>\n________________________________\n{HEADERS}",
        f"Viele Grüße\nRobin\n\n-----Original Message-----\n{HEADERS}",
        HEADERS.replace("From:", "**From:**"),
        f"Robin\n\n{WROTE}\nDeploy?\n1. Yes\n2. No",
        f"{WROTE}" + "> Old\n" * 5000,
        f"Robin Doe | CTO\nExample Ltd\n\nPlease consider the environment before printing this email.\n\n{QUOTE}",
        f"iPhoneから送信\n\n{QUOTE}",
        "差出人: Ada <a@example.com>\n送信日時: 金曜日\n宛先: Robin\n件名: Plans\n\nDeploy?",
        "________________\nOd: Ada <a@example.com>\nWysłane: piątek\nDo: Robin\nTemat: Plans\n\nDeploy?",
    ],
    ids=lambda rest: rest[:30],
)
def test_only_the_words_above_a_signature_a_footer_and_history_are_new(words, rest):
    assert new_words(f"{words}\n\n{rest}", "Robin Doe") == words


@pytest.mark.parametrize(
    "whole",
    [
        f"Answers:\n\n{WROTE}> One?\n> Or not?\n> Well?\nYes\n> Two?\nNo",
        f"{WROTE}" + "> Old\n" * 500 + "\nMy answer",
        f"My answers are in red below.\n\n{HEADERS} NO, NEVER",
        f"See inline\n\n{WROTE}> Which colour? Blue",
        "Yes\n\nThanks,\nand delete the cache too",
        "Yes\n\nBest,\nRobin\n\nPS: not before noon",
        "Yes\n\nRobin\nCan you tell Kim as well?",
        "Yes\n\nWarning: the mail server is down.",
        "Yes\n\nKeep this message confidential.",
        "Who should do it:\nRobin",
        "Sent from my account, it bounces.",
        "Copy it.\n\nFrom: staging\nTo: production",
        "From: a@example.com\nTo: b@example.com",
        "Yes\n\nThanks,\nRobin\n\noh and delete the cache too",
        "Yes, but:\n--\n- skip the tests\n- keep the tag",
        "Run this:\n> make deploy",
    ],
    ids=lambda whole: whole[:30],
)
def test_nothing_that_the_person_wrote_is_trimmed(whole):
    assert new_words(whole, "Robin Doe") == whole


def test_answers_between_quoted_lines_stay_when_a_quote_comes_last():
    kept = f"Hi\n\n{WROTE}> One?\n> 1. Yes\n> 2. No\n\n2\n\n> Two?\nBlue"

    assert new_words(f"{kept}\n> Reply with a number.\n>\n> Ada\n\n-- \nRobin", "Robin") == kept


@pytest.mark.parametrize(
    ("subject", "whole", "is_reply", "expected"),
    [
        ("WG: Plans", "Look", True, True),
        ("Plans", f"Look\n\n---------- Forwarded message ---------\n{HEADERS}", True, True),
        ("Plans", f"Look\n\nBegin forwarded message:\n\n{HEADERS}", True, True),
        ("Plans", f"Look\n\n{HEADERS}", False, True),
        ("VS: Plans", f"Kyllä\n\n{HEADERS}", True, False),
        ("Re: Fwd: Plans", f"Do it\n\n{HEADERS}\n\n---------- Forwarded message ---------\n{HEADERS}", True, False),
        ("Plans", "Why was the forwarded message lost?", False, False),
    ],
)
def test_a_forward_is_told_from_a_reply(subject, whole, is_reply, expected):
    assert is_forward(whole, subject, is_reply=is_reply) == expected


@pytest.fixture
def asked(person, agent, mail):
    person.update_profile(escalation={"after_minutes": 0})
    return agent.ask()


def test_the_answer_is_the_persons_words_and_the_whole_mail_is_a_file_on_its_post(box, person, mail, asked):
    mail.write(f"2\n\nKind regards,\nRobin\n\n{LEGAL}", quoting=mail.shown[0])

    post = person.posts(asked)[-1]
    whole = box.request("GET", person.get_file(file_id=post["attachments"][0]["file_id"])["download_url"]).text
    assert (post["body"], [(each["choices"], each["text"]) for each in post["answers"]]) == ("", [(["No"], None)])
    assert (whole.startswith("2\n\nKind regards"), LEGAL in whole) == (True, True)


@pytest.mark.parametrize(
    ("words", "how"),
    [
        ("Back on Monday.", {"subject": "Automatic reply: Which?"}),
        ("Back on Monday.", {"subject": "Out of Office Re: Which?"}),
        ("Bin Montag zurück.", {"subject": "Abwesenheitsnotiz: Which?"}),
        ("Back on Monday.", {"headers": {"X-MS-Exchange-Inbox-Rules-Loop": "robin@example.org"}}),
        ("Back on Monday.", {"subject": "OOO: Re: Which?"}),
        ("Hello,\n\nI am currently out of the office and will return on Monday.", {"subject": "Re: Which?"}),
        ("[like]\tRobin Doe reacted to your message:", {"subject": "Re: Which?"}),
        ("👍\n\nRobin Doe reacted via Gmail", {"subject": "Re: Which?"}),
        ("Thank you for your email. I am out of the\noffice until Monday.", {"subject": "Re: Which?"}),
    ],
)
def test_an_out_of_office_reply_without_its_header_answers_nothing(person, agent, mail, asked, words, how):
    mail.write(words, quoting=mail.shown[0], **how)

    assert (person.question(asked)["state"], agent.check(asked)["status"]) == ("open", "waiting")
    assert "from outside" in person.posts(asked)[-1]["author"]["name"]


@pytest.mark.parametrize(
    "words", ["2\nI am out of the office until Monday.", "2\n\nI'm on holiday, so I'll get back to you on the rest."]
)
def test_a_person_who_is_away_can_still_answer(person, mail, asked, words):
    mail.write(words, quoting=mail.shown[0], subject="Re: Out of office: plan")

    assert person.question(asked)["chosen"] == ["No"]


@pytest.mark.parametrize(
    "header", ["Content-Disposition: reaction", "Content-Type: text/vnd.google.email-reaction+json"]
)
def test_a_reaction_is_told_by_its_kind_of_part(header):
    assert [Mail(f"{each}\n\n👍".encode()).is_automatic for each in (header, "Subject: Re: Which?")] == [True, False]
