"""Telling that a program wrote a mail. Many out-of-office replies lack the header that is meant for it."""

import re
from collections.abc import Callable

_OWN_HEADERS = (
    "list-id",
    "x-autoreply",
    "x-autoreply-from",
    "x-autorespond",
    "x-mail-autoreply",
    "x-ms-exchange-generated-message-source",
    "x-ms-exchange-inbox-rules-loop",
)
_SUBJECT = re.compile(
    r"\[?(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office(?: auto[ -]?reply| reply)?|ooo"
    r"|automatische antwort|abwesenheitsnotiz|abwesend|réponse automatique|respuesta automática|resposta automática"
    r"|risposta automatica|automatisch antwoord|automatiskt? svar|autosvar|автоматический ответ|автоответ"
    r"|自动[回答]复|自動(?:回覆|返信|応答)|자동 회신|undeliverable|delivery status notification)"
    r"\s?(?:[]:：(]|- |re:|$)|(?!re:).{1,60} is out of the office",
    re.IGNORECASE,
)
_AWAY = re.compile(
    r"out of (?:the )?office|away from (?:the|my) (?:office|desk)|on (?:\w+ )?(?:leave|vacation|holiday)"
    r"|nicht im büro|abwesend|absente? du bureau|en congé|fuera de la oficina|fuori ufficio",
    re.IGNORECASE,
)
_FORM_LETTER = re.compile(
    r"(?:respond|reply|get back) to (?:you|your)|(?:upon|on|after) my return|when i return|(?:limited|no) access to"
    r"|for (?:anything )?(?:urgent|immediate)|thank(?:s| you) for your (?:e-?mail|message)|automat(?:ic|ed) re"
    r"|will (?:return|be back)|returning|back (?:on|in the office)|\buntil\b|\bbis (?:zum|einschlie)|jusqu.au|hasta el"
    r"|dringenden fällen|meiner rückkehr|(?:cas d.|toute )urgence|à mon retour|a mi regreso|al mio rientro",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:hi|hello|dear|good (?:morning|day)|greetings|hallo|guten tag|sehr geehrte|bonjour|hola|buongiorno"
    r"|(?:many )?thank|(?:vielen )?dank|merci|gracias|grazie|this is an auto|please note)[^.!,:\n]{0,60}[.!,:\n]\s*",
    re.IGNORECASE,
)
_REACTION = re.compile(r".{0,100} reacted (?:to your message|via gmail)\b", re.IGNORECASE)


def by_its_headers(header: Callable[[str], str]) -> bool:
    return (
        header("auto-submitted").lower().partition(";")[0].strip() not in ("", "no")
        or header("precedence").lower() in ("bulk", "junk", "list", "auto_reply")
        or header("return-path") == "<>"
        or any(map(header, _OWN_HEADERS))
        or bool(_SUBJECT.match(header("subject")))
    )


def is_a_reaction(words: str) -> bool:
    return bool(_REACTION.match(" ".join(words[:1_000].split())))


def may_be_by_its_words(words: str) -> bool:
    """A person can say that they are away while answering, but a form letter has nothing to say before it."""
    start = words[:1_000].strip()
    while (courtesy := _COURTESY.match(start)) and not _AWAY.search(courtesy[0]):
        start = start[courtesy.end() :]
    opening = " ".join(re.split(r"[.!?,]\s|\n\s*\n|^.{0,8}\n", start, maxsplit=1)[0].split())
    return bool(_AWAY.search(opening) and _FORM_LETTER.search(" ".join(words[:1_000].split())))
