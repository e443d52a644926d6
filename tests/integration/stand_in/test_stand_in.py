"""Other tests rely on the stand-in being as strict as the vendors, and doing as it is told."""

import subprocess
import sys

import httpx
import pytest

from research_module.prompting.fence import fence
from tests.stand_in.registry import Prompt

USER = {"role": "user", "content": "Hello"}
MESSAGE = {"model": "claude-opus-4-7", "max_tokens": 50, "messages": [USER]}
RESPONSE = {"model": "gpt-6-luna", "input": "Hello"}
OPEN_SCHEMA = {"schema": {"type": "object", "properties": {"a": {"type": "string"}}}}


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, headers={"authorization": "Bearer sk-key"}) as client:
        yield client


@pytest.mark.parametrize(
    ("path", "valid", "change"),
    [
        ("messages", MESSAGE, {"temperature": 0}),
        ("messages", MESSAGE, {"messages": [USER, {"role": "assistant", "content": "{"}]}),
        ("messages", MESSAGE, {"output_config": {"format": OPEN_SCHEMA}}),
        ("responses", RESPONSE, {"top_p": 1}),
        ("responses", RESPONSE, {"text": {"format": {"name": "A", "strict": True, **OPEN_SCHEMA}}}),
        ("responses", RESPONSE, {"input": "word " * 200}),
    ],
)
def test_it_rejects_what_the_vendors_reject(stand_in, client, path, valid, change):
    stand_in.set(context_tokens=100)
    sent = [client.post(f"{stand_in.url}/v1/{path}", json=body) for body in (valid, valid | change)]
    assert [response.status_code for response in sent] == [200, 400]


def test_a_prompt_lists_its_fenced_items():
    user = f"{fence('Ships sail.', n=1, title='A')}\n\n{fence('Cats nap.', n=2)}\n\nTopic: cats"
    prompt = Prompt("", user, {})
    assert [(source.n, source["title"]) for source in prompt.sources] == [(1, "A"), (2, "")]
    assert [source.n for source in prompt.best_sources(prompt.line("Topic"))] == [2]


def test_the_command_serves_a_folder_and_is_steered_over_http(client, tmp_path, pytestconfig):
    (tmp_path / "ships.html").write_text("<title>Ships</title><p>412 sailed.</p>", encoding="utf-8")
    command = [sys.executable, "-S", "-m", "tests.stand_in", "--pages", str(tmp_path)]
    command += ["--fail", "overloaded,action=search,nth=1"]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().decode().strip().partition("=")[2]
            search = f"{url}/search?q=ships&format=json"
            client.get(search)
            (found,) = client.get(search).json()["results"]
            assert found["content"] in client.get(found["url"]).text
            client.post(f"{url}/_control", json={"faults": [{"kind": "auth", "vendor": "web"}]})
            client.get(search)
            log = client.get(f"{url}/_requests").json()
            assert [request["status"] for request in log] == [503, 200, 200, 403]
        finally:
            server.terminate()
