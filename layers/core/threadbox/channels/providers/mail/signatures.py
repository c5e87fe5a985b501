"""Finding where a mail's signature and legal footer begin. In doubt, nowhere.

The libraries for this take any line that starts with a hyphen or with "Warning:" for one, which loses words.
"""

import re

SOUGHT_IN, LONGEST_LINE, SIGNATURE_LINES = 80, 2_000, 14

_DEVICE = re.compile(
    r"(?:sent from (?:my )?|get outlook for |von meinem |envoyé (?:de|depuis) mon |enviado (?:desde mi|do meu) "
    r"|inviato da |verzonden vanaf mijn )(?:iphone|ipad|ios|android|galaxy|samsung|phone|mobile|outlook|mail|gmail"
    r"|proton|yahoo)[^.?!,]{0,40}(?:<http\S+>|\(http\S+\))?\.?"
    r"|(?:iphone|ipad|android)(?:から送信|에서 보냄)|(?:发自|從)我的 ?(?:iphone|ipad)(?: ?傳送)?"
    r"|.{0,3}(?:please )?(?:consider|think of) the environment before printing[a-z -]{0,30}\.?",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|warm|many) (?:regards|wishes|thanks)|regards|best|all the best|cheers|thanks|thank you"
    r"|sincerely|yours(?: sincerely| truly)?|(?:mit freundlichen|viele|beste|liebe) gr(?:üß|üss)en?|gruß"
    r"|(?:bien )?cordialement|(?:un )?saludos?|atentamente|cordiali saluti|met vriendelijke groet(?:en)?)[,.!]?",
    re.IGNORECASE,
)
_LEGAL = re.compile(
    r"confidential|privileged|intended (?:recipient|solely|only)|in error|notify the sender|prohibited"
    r"|registered (?:in|office)|company (?:number|no)|vertraulich|irrtümlich|nicht gestattet|amtsgericht"
    r"|geschäftsführer|confidentiel|par erreur|confidencial|por error",
    re.IGNORECASE,
)
_ABOUT_ITSELF = re.compile(
    r"\b(?:this|diese|ce|cet|este) (?:e-?mail|message|communication|transmission|nachricht|courriel|mensaje|correo)"
    r"|registered (?:in|office)|amtsgericht",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_=*\s]*")


def signature_at(lines: list[str], name: str) -> int:
    """Among the last lines, which are not quoted. `name` is the sender's. Returns `len(lines)` if there is none."""
    first = max(0, len(lines) - SOUGHT_IN)
    plain = [line[:LONGEST_LINE].replace("**", "").strip() for line in lines[first:]]
    end = _footer_at(plain)
    while end and (_RULE.fullmatch(plain[end - 1]) or _DEVICE.fullmatch(plain[end - 1].lstrip("["))):
        end -= 1
    filled = [index for index in range(end) if plain[index]][-SIGNATURE_LINES:]
    for place, index in enumerate(filled):
        below = [plain[each] for each in filled[place + 1 :]]
        if plain[index] in ("--", "\\--") and _is_signature(lines[first + index], below, name):
            return first + index
        if any(plain[:index]) and _signs(plain[index], below, name, is_set_off=not plain[index - 1]):
            return first + index
    return first + end


def _footer_at(plain: list[str]) -> int:
    """The paragraphs at the end that speak of the mail itself in a lawyer's words."""
    starts, end = [index for index, line in enumerate(plain) if line and not (index and plain[index - 1])], len(plain)
    for start in reversed(starts[1:]):
        paragraph = " ".join(plain[start:end])
        terms = {each.lower() for each in _LEGAL.findall(paragraph)}
        if len(terms) < 2 or not _ABOUT_ITSELF.search(paragraph):
            break
        end = start
    return end


def _is_signature(dashes: str, below: list[str], name: str) -> bool:
    """A mail program writes a space after the dashes. Without one, they can be a person's own divider."""
    if any(map(_is_postscript, below)):
        return False
    return dashes == "-- " or any(_is_name(each, name) for each in below[:2]) or not any(map(_is_prose, below))


def _signs(line: str, below: list[str], name: str, *, is_set_off: bool) -> bool:
    if any(map(_is_prose, below)):
        return False
    if _SIGN_OFF.fullmatch(line):
        return bool(below) and _is_name(below[0], name)
    return is_set_off and _is_name(line, name)


def _is_name(line: str, name: str) -> bool:
    """The sender's, in part or with a surname that the header lacks. A title may follow a bar."""
    words, own = re.findall(r"\w+", line.partition(" | ")[0]), set(re.findall(r"\w+", name.casefold()))
    is_short = 0 < len(words) <= 4 and words[0].casefold() in own
    return is_short and all(word.casefold() in own or word[0].isupper() for word in words)


def _is_prose(line: str) -> bool:
    is_sentence = line.endswith(("?", "!")) or bool(re.search(r" [a-z]+\.$", line))
    # A title or an address has capitals throughout, and what a person types in haste has none.
    is_hasty = bool(re.search(r"(?:^| )[a-z]+ [a-z]+ [a-z]+(?: |$)", line))
    is_item = bool(re.match(r"(?:[-*•]|[0-9]{1,2}[.)]) ", line))
    return _is_postscript(line) or is_sentence or is_hasty or is_item or len(line) > 150


def _is_postscript(line: str) -> bool:
    return bool(re.match(r"P\.?\s?S\b", line, re.IGNORECASE))
