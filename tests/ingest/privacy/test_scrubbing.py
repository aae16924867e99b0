import pytest

from recall import Turn
from recall.ingest.privacy.scrubbing import Scrubber

# Put together here, so that no scanner takes this file for a leak.
BODY = "Zq7Lm2Xw9Rt4Vb6Nc8Hj3Kd5Fg1Ps0Ty2Ue4Ia"
KEY = "sk-ant-" + "api03-" + BODY
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\n{0}\n{0}==\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(
            (f"use {it}{BODY} now", BODY)
            for it in ("sk-", "sk-proj-", "ghp_", "github_pat_", "glpat-")
        ),
        *((f'"one\\n{it}{BODY}"', BODY) for it in ("AIza", "hf_", "npm_", "sk_live_", "xoxb-1")),
        ("id AKIA" + "J7Q2X9W4R6T8V3B5", "J7Q2X9W4R6T8V3B5"),
        (f"eyJ{BODY}.eyJ{BODY}.{BODY}", BODY),
        (PEM.format(BODY), BODY),
        (PEM.format(BODY).replace("\n", "\\n"), BODY),
        (PEM.format(BODY).partition("\n-----END")[0], BODY),
        ("postgres://app:s3cr@t-word@db.internal/x", "t-word"),
        ("redis://:hunter2@localhost", "hunter2"),
        (f"https://hooks.slack.com/services/T0/B0/{BODY}", BODY),
        (f"Authorization: Bearer {BODY}", BODY),
        ("curl -s -u admin:swordfish https://x", "swordfish"),
        ("mysql --password hunter2", "hunter2"),
        ("export DB_PASSWORD=swordfish", "swordfish"),
        ("Wifi password: swordfish\nnext", "swordfish"),
        ("**Password:** hunter2.", "hunter2"),
        ('password = "correct horse battery"', "horse"),
        ('{"client_secret": "open-sesame-please"}', "sesame"),
        ('{\\"password\\": \\"hunter2\\"}', "hunter2"),
        ("password:: hunter2", "hunter2"),
        ("my password is hunter2, by the way", "hunter2"),
        ("aws_secret_access_key = wJ4lr/K7MDENG+bPxRfiCY9", "K7MDENG"),
        ("apiKey: '0123456789abcdef0123'", "0123456789abcdef"),
        ("https://x.org/?access_token=9f8e7d6c5b4a39281706", "9f8e7d6c"),
        ("a <private>one\n<PRIVATE>two</private> three</Private> b", "three"),
        *(
            (form.replace("X", "Tr0ub4dor&3x"), "ub4dor")
            for form in (
                *(
                    "curl -u admin:X https://x",
                    "mysql -u root -pX",
                    "sshpass -p 'X' ssh a",
                    "pw: X",
                ),
                *("Password for the NAS: X", "login: admin / X", "<password>X</password>"),
                *("login bob password X", "CREATE USER a WITH PASSWORD 'X';", "auth=('bob', 'X')"),
                *("define('DB_PASSWORD', 'X');", "os.getenv('SECRET_KEY', 'X')"),
                *(
                    "- name: DB_PASSWORD\n  value: X",
                    "API key:\n```\nX\n```",
                    "Cookie: sessionid=X",
                ),
                *(
                    "| Site | Password |\n| --- | --- |\n| nas | X |",
                    "password: $X",
                    "password: Sam.X",
                ),
                *(
                    "password: Pa(a)X",
                    "password: GrüßeX",
                    'password: "it\'s-X"',
                    'DB_PASSWORD=abc"X',
                ),
            )
        ),
        *(
            (form.replace("X", "Tr0ub4dor&3x"), "ub4dor")
            for form in (
                *('<add key="SmtpPassword" value="X"/>', '{"name": "password", "value": "X"}'),
                *('variable "db_password" {\n  default = "X"', "CREATE USER a IDENTIFIED BY 'X'"),
                *("requirepass X", "Passwort für das NAS: X", "Пароль: X", 'psk="X"'),
                *('source.setPassword("X")', 'ConvertTo-SecureString "X"', "İİ password (old): X"),
            )
        ),
        *(
            (form.replace("X", BODY), BODY)
            for form in (
                *('{"auth": "X"}', f"client-key-data: {'A1b2' * 200}X", "API_KEY_PROD=X"),
                *("AccountKey=X==;EndpointSuffix=net", "https://a.org/b?sp=r&sig=X"),
                *('const apiToken string = "X"', "Secret Access Key [None]: X", "private key 0xX"),
            )
        ),
        ("Recovery phrase: " + "ripple oyster canvas mimic " * 3, "oyster"),
        ("password = plainword", "plainword"),
        (f"bot 123456789:AA{BODY}", BODY),
        ('`ls`<private reason="x">`zanzibar`</private>', "zanzibar"),
        ("a <private>never closed\nto the end", "end"),
    ],
)
def test_what_is_taken_out(text, secret):
    scrub = Scrubber()
    clean = scrub(text)
    assert secret not in clean
    assert clean.count("\n") == text.count("\n")
    assert secret not in scrub.summary
    assert scrub(clean) == clean


@pytest.mark.parametrize(
    "text",
    [
        "commit 3f786850e387550fdab836ed7e6dc881de23001b and 5feb30e3-fedc-4c2a-aa03-b44020c21c68",
        "the task-list-with-many-more-words2 and risk-assessment-for-the-next-quarter",
        "The password is stored in the vault. Password: ask Ana for it.",
        "password = os.environ['DB_PASSWORD']; token = lexer.next_token",
        "def connect(password: str, token: Optional[str] = None): login(password=password)",
        "api_key: ${API_KEY}\npassword: <your password>\nsecret = 'xxxxxxxxxxxxxxxx'",
        "ACCESS_KEY = 'aws_access_key_id'",
        "https://user:password@host and https://example.org:8080/a@b",
        "max_token: 4096, token: 0x6B175474E89094C44Da98b954EedeAC495271d0F",
        "    self.password = supplied\n    first pass: parsing\npassword: $DB_PASSWORD",
        "Wrap it in `<private>` tags.",
        'getPassword("Enter it now"); the seed phrase is a list of words that you keep on paper',
        "the token 0x6B175474E89094C44Da98b954EedeAC495271d0F, identified by its address",
    ],
)
def test_what_stays(text):
    assert Scrubber()(text) == text


def test_no_source_gets_a_secret_into_the_home(memory, vault, new_session, model, traces):
    vault.fill(
        {"a.md": f"---\nkey: {KEY}\n---\n# {KEY}\n\nUse {KEY} here.", "a.py": f"K = '{KEY}'"}
    )
    session = new_session().say(f"why is {KEY} refused?")
    memory.ingest(vault, session.path)
    memory.add_document("doc", f"Use {KEY}", title=KEY)
    memory.add_conversation("chat", [Turn("Ana", PEM.format(BODY))])
    assert memory.search("use here")[0].text.endswith("Use [redacted] here.")
    assert traces(BODY) == traces(BODY.lower()) == []
    assert BODY not in "".join(model.inputs)
    redacted = {remark.path: remark.reason for remark in memory.status().redacted}
    assert len(redacted) == 5
    assert "key or token on line 6" in redacted[str(vault.path / "a.md")]


def test_the_allow_list_corrects_a_false_alarm(memory, home, vault, new_session):
    memory.ingest(vault.fill({"a.md": "password=FILE0"}), new_session().say("password=FILE1").path)
    (home / "config.toml").write_text('[privacy]\nallow = ["FILE?"]')
    memory.sync()
    assert {hit.text for hit in memory.search("password")} == {"password=FILE0", "password=FILE1"}
    assert memory.status().redacted == []


def test_a_value_that_is_no_longer_allowed_leaves_no_trace(memory, home, vault, traces):
    memory.ingest(vault.fill({f"{n}.md": f"Note {n}" for n in range(20)}))
    (home / "config.toml").write_text('[privacy]\nallow = ["zanzibar9"]')
    memory.ingest(vault.fill({"a.md": "password=zanzibar9", "0.md": "Changed"}))
    assert traces("zanzibar9")
    (home / "config.toml").unlink()
    memory.sync()
    assert traces("zanzibar9") == []


def test_private_files_never_enter(memory, vault, traces):
    private = {
        "a.md": "---\nprivate: true\n---\nzanzibar",
        "b.md": "---\r\nSensitivity: 'Private'\r\n---\r\nzanzibar",
        "broken.md": "---\ntitle: *x*\nprivate: yes # really\n---\nzanzibar",
        "unclosed.md": "---\nprivate: true\n\nzanzibar",
        "logseq.md": "private:: true\n\n- zanzibar",
        "plain.txt": "---\nprivate: true\n---\nzanzibar",
        "page.org": "#+PRIVATE: true\nzanzibar",
        **dict.fromkeys(
            [".env", "prod.env", "id_rsa", "server.key", "secrets.yaml"], "a: zanzibar"
        ),
        **dict.fromkeys(["diary/.private", "diary/deep/day.md"], "zanzibar"),
    }
    public = {"open.md": "---\nprivate: false\n---\nSeen <private>\n# zanzibar\n</private> too."}
    assert memory.ingest(vault.fill(private | public), vault.path / "diary/deep").files == 1
    memory.add_document("doc", private["a.md"], title="zanzibar")
    assert [(hit.line_start, hit.line_end) for hit in memory.search("seen", 1)] == [(4, 6)]
    assert traces("zanzibar") == []


@pytest.mark.parametrize(
    "change",
    [
        {"dir/a.md": "---\nprivate: true\n---\nzanzibar"},
        {"dir/a.md": "Fine <private>zanzibar</private>"},
        {"dir/.private": ""},
    ],
)
def test_marking_it_later_leaves_no_trace(memory, vault, traces, change):
    memory.ingest(
        vault.fill({"dir/a.md": "zanzibar", **{f"{n}.md": f"Note {n}" for n in range(20)}})
    )
    assert traces("zanzibar")
    memory.ingest(vault.fill(change))
    assert traces("zanzibar") == []
