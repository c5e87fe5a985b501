"""Made-up secrets of each kind, put together here so that no scanner takes this file for a leak."""

import random
import string

_random = random.Random(7)


def _noise(length, letters=string.ascii_letters + string.digits):
    return "".join(_random.choices(letters, k=length))


def _kind(template, *parts):
    """A line that holds a secret, and the part of it that must not get out."""
    return template.format(*parts), parts[-1]


_KEY = "PRIVATE KEY"
PLANTED = {
    "GitHub": _kind("gh auth login --with-token <<< gh{}_{}", "p", _noise(36)),
    "GitHub, fine-grained": _kind("Use github_{}_{}.", "pat", _noise(82)),
    "GitLab": _kind("(gl{}-{})", "pat", _noise(20)),
    "AWS key": _kind("aws configure set aws_access_key_id AK{}{}", "IA", _noise(16, string.ascii_uppercase + "234567")),
    "AWS secret": _kind("AWS_SECRET_ACCESS_KEY={} aws s3 ls", _noise(40)),
    "Anthropic": _kind("claude setup sk-{}-api03-{}AA", "ant", _noise(93)),
    "OpenAI": _kind("llm keys set sk-{}-{}", "proj", _noise(74) + "T3BlbkFJ" + _noise(74)),
    "Google": _kind("curl https://example.com/?key=AI{}{}&q=1", "za", _noise(35)),
    "Slack": _kind("slack login xo{}-1234567890-1234567890-{}", "xb", _noise(24)),
    "Stripe": _kind("stripe login sk_{}_{}", "live", _noise(24)),
    "npm": _kind("echo npm{}{}, then publish", "_", _noise(36)),
    "Telegram": _kind("curl https://example.com/bot1234567890:AA{}/getMe", _noise(33)),
    "Threadbox": _kind("echo tb.p_{}.{}", _noise(16, "0123456789abcdef"), _noise(48, "0123456789abcdef")),
    "JWT": _kind("echo ey{}.ey{}.{}", "J" + _noise(30), "J" + _noise(40), _noise(43)),
    "bearer": _kind("http example.com 'Authorization: Bearer {}'", _noise(32)),
    "address": _kind("psql postgres://shop:{}@db.example.com/shop", "correct-horse"),
    "variable": _kind("PGPASSWORD={} psql", "hunter2hunter"),
    "flag": _kind("mysql -u root -p{} shop", "battery-staple"),
    "setting": _kind('echo \'{{"password": "{}"}}\'', "tr0ub4dor+3"),
    "private key": _kind("-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----", _KEY, _noise(64)),
}
