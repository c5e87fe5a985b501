"""No recognisable secret goes to a chat or a push, and ordinary commands go unchanged."""

import itertools
import random
import uuid
from base64 import b64encode

import pytest

from tests.support.planted_secrets import PLANTED
from threadbox.common.masking import MASK, masked
from threadbox.model.activity import Post
from threadbox.model.questions import Action, Question
from threadbox.preparation import proposal_rules
from threadbox.threads.posts.masked_posts import masked_post

TOKEN_LINE, TOKEN = PLANTED["GitHub"]


def leaked(text):
    """By their start, which a cut would leave."""
    return [kind for kind, (_, secret) in PLANTED.items() if secret[:12] in text]


def plant_everywhere(person, agent, thread):
    everything = "\n\n".join(line for line, _ in PLANTED.values())
    files = [
        agent.create_upload(name="changes.diff", text="".join(f"+{line}\n" for line in everything.split("\n"))),
        agent.create_upload(name=f"ghp_{TOKEN}.txt", text="Its name is the secret"),
        agent.create_upload(name="log.txt", base64=b64encode(everything.encode("utf-16")).decode()),
    ]
    agent.reply(thread, everything, attachment_ids=[each["file_id"] for each in files])
    for line, _ in PLANTED.values():
        action = {"kind": "command", "tool": "Bash", "input": {"command": line}}
        agent.reply(thread, "", questions=[{"prompt": "May I?", "action": action}])
    asked = agent.reply(thread, "", questions=[{"prompt": TOKEN_LINE, "options": [f"ghp_{TOKEN}", "Another"]}])
    person.answer(asked, f"ghp_{TOKEN}")


def test_no_request_to_a_chat_holds_one(person, agent, any_channel):
    any_channel.write(f"{'Please use this one, and only for the release: ' * 2}ghp_{TOKEN}"[-135:])
    [thread] = person.list_topics()["items"]

    plant_everywhere(person, agent, thread)
    any_channel.write("/inbox")

    assert sum(MASK in each for each in any_channel.texts) > len(PLANTED)
    assert leaked(repr([any_channel.shown, [each.body for each in any_channel.received]])) == []


def test_no_push_holds_one_or_offers_to_allow_it(person, agent, phone):
    for line, _ in PLANTED.values():
        agent.ask_to_run(line)
        agent.ask(line, [f"ghp_{TOKEN}", "No"])
        agent.send_message(body=f"{'x ' * 48}{line}", mentions=[person.mention])

    assert len(phone.shown) == 3 * len(PLANTED)
    assert leaked(repr(phone.shown)) == []
    assert {button["title"] for each in phone.shown for button in each.get("actions", [])} == {"Deny"}


def test_a_masked_command_is_shown_with_deny_alone_and_cannot_be_allowed_by_a_word(person, agent, telegram):
    person.update_profile(escalation={"after_minutes": 0})
    asked = agent.ask_to_run(TOKEN_LINE)
    shown = telegram.shown[-1]

    telegram.write("Allow", quoting=shown)

    assert f"--with-token <<< {MASK}" in shown.text
    assert list(shown.buttons) == ["Deny"]
    assert person.question(asked)["state"] == "open"
    assert person.row(asked)["question"]["approval"]["options"] == ["Allow", "Deny"]


def test_a_file_arrives_with_only_its_secret_changed(person, agent, telegram):
    telegram.write("Fix it")
    [thread] = person.list_topics()["items"]
    file_id = agent.create_upload(name="changes.diff", text=f"-old é\r\n+{TOKEN_LINE}\r\n")["file_id"]

    agent.reply(thread, "Done", attachment_ids=[file_id])

    assert telegram.shown[-1].file == f"-old é\r\n+gh auth login --with-token <<< {MASK}\r\n".encode()


@pytest.mark.parametrize("kind", PLANTED)
def test_each_kind_is_masked_among_other_words(kind):
    line, secret = PLANTED[kind]

    hidden = masked(f"Vorher é\n{line}\nNachher")

    assert (secret[:12] in hidden, hidden.startswith("Vorher é\n"), hidden.endswith("\nNachher")) == (False, True, True)


ORDINARY = """
git show {sha}
git cherry-pick {sha} {short}
git reset --hard {short} && git push --force-with-lease=main:{sha}
git log --author=robin@example.com --since=2030-01-01 {short}..HEAD
git checkout -b fix/token-refresh-{short}
git commit -m "Rotate the API key on start (reverts {short})"
git clone git@github.com:example/shop.git && git -C shop checkout {sha}
git remote add upstream https://github.com/example/secret-santa.git
gh run view {number} --log-failed
gh api repos/example/shop/commits/{sha}/check-runs
gh pr checkout {number} && gh auth status
gh secret list --repo example/shop
docker pull example/shop@sha256:{sha256}
docker exec -it {short} sh -c 'env | grep TOKEN'
docker build --secret id=npm,src=.npmrc --build-arg GIT_SHA={sha} -t shop:{short} .
docker run -p 8080:80 -e POSTGRES_PASSWORD=$DB_PASSWORD -v data:/var/lib/data postgres:16
echo "$REGISTRY_TOKEN" | docker login --password-stdin -u robin
kubectl logs api-{short}-x7k2p -n prod --since=1h
kubectl get secret db-credentials -o jsonpath='{{.metadata.name}}'
kubectl rollout undo deploy/auth-service --to-revision={number}
helm upgrade api ./chart --set image.tag={sha}
aws ec2 terminate-instances --instance-ids i-0{hex16}
aws s3 cp s3://shop-assets/builds/{sha}.tar.gz .
aws s3api get-object --bucket shop --key builds/{uuid}.zip out.zip
aws kms describe-key --key-id {uuid}
aws secretsmanager describe-secret --secret-id prod/db-password
aws logs get-log-events --log-stream-name '2030/01/31/[$LATEST]{md5}'
aws apigateway get-rest-api --rest-api-id {short}
az group show --subscription {uuid}
gcloud run deploy api --image gcr.io/shop/api:{short} --region asia-east1
terraform apply -target=aws_iam_access_key.deploy -lock-timeout=60s
terraform force-unlock {uuid}
curl -s https://api.example.com/v1/orders/{uuid} | jq .status
curl -H "Authorization: Bearer $API_TOKEN" https://api.example.com/v1/users/{number}
curl -H "X-Request-Id: {uuid}" -H 'If-None-Match: "{md5}"' http://localhost:8080/health
curl -u "$USER:$PASSWORD" https://example.com/files/{md5}.pdf
echo "{sha256}  shop.tar.gz" | sha256sum -c
psql "$DATABASE_URL" -c "select * from orders where id = '{uuid}'"
psql postgres://robin@localhost:5432/shop -c 'delete from tokens where id = {number}'
mysql -u root -p -P 3306 shop < dump-{short}.sql
redis-cli del session:{md5}
npm install example/shop#{sha} --save-exact
npm_config_registry=https://registry.example.com npm ci
pip install git+https://github.com/example/shop@{sha}
pip install shop==1.4.2 --hash=sha256:{sha256}
go get example.com/auth@v0.0.0-20300131090000-{hex12}
cargo update -p jsonwebtoken --precise {sha}
nix build /nix/store/{md5}-shop.drv
alembic downgrade {hex12}
pytest tests/test_auth.py::test_token_expiry -p no:randomly --basetemp=/tmp/{short}
MAX_TOKENS=4096 SEED={number} python eval.py --tokenizer=gpt2 --run {uuid}
GITHUB_TOKEN=$(gh auth token) make release VERSION={short}
export API_KEY="${{API_KEY}}" && ./smoke.sh {uuid}
grep -rn "password" src/auth/ --include='*.py' | head -{small}
ssh -i ~/.ssh/id_ed25519 deploy@10.0.0.{small} 'systemctl restart api'
ssh-keygen -lf ~/.ssh/id_ed25519.pub && gpg --recv-keys {SHA}
stripe refunds create --charge ch_{mixed}
claude --resume {uuid}
xcrun simctl boot {UUID}
rm -rf /tmp/pytest-{short} node_modules/.cache/{md5}
""".strip().splitlines()


def test_six_hundred_ordinary_commands_with_hashes_and_ids_stay_whole():
    chance = random.Random(1)

    def some_ids():
        digits, id = f"{chance.getrandbits(256):064x}", str(uuid.UUID(int=chance.getrandbits(128)))
        lengths = {"short": 7, "hex12": 12, "hex16": 16, "md5": 32, "sha": 40, "sha256": 64}
        numbers = {"number": chance.randrange(10**10), "small": chance.randrange(250)}
        others = {"SHA": digits[:40].upper(), "UUID": id.upper(), "mixed": digits[:24].title(), "uuid": id}
        return {name: digits[:length] for name, length in lengths.items()} | numbers | others

    commands = [template.format(**some_ids()) for template, _ in itertools.product(ORDINARY, range(10))]

    assert len(commands) == 600
    assert [each for each in commands if masked(each) != each] == []


@pytest.mark.parametrize("kind", PLANTED)
def test_one_on_a_later_line_of_a_nested_argument_or_a_first_message_is_masked(kind):
    written, secret = PLANTED[kind]
    action = Action(kind="other", tool="write", input={"files": [{"content": f"a\n{written}\n"}]})
    author = {"id": "a", "kind": "agent", "name": "Ada"}
    question = Question(key="q", prompt="Write it?", action=action)
    post = Post(thread_id="t", seq=1, number=1, author=author, created_at="2030-01-01T00:00:00Z", questions=[question])

    assert secret not in masked_post(post).questions[0].action.shown
    assert secret not in proposal_rules.naming(f"Look:\n{written}").data
