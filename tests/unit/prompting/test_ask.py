import re
from contextlib import suppress
from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.contracts.calls import Call
from research_module.contracts.errors import ServiceError
from research_module.prompting.ask import Prompt, ask, ask_in_batches
from research_module.prompting.fence import fence
from research_module.prompting.fitting import estimate_tokens
from research_module.prompting.replies import InvalidReply, Reply, parse_reply
from tests.support.callers import DirectCaller

GOOD = '{"title": "x"}'
ITEMS = [fence(f"passage {n} " * 200, n=n) for n in range(12)]
PROMPT = Prompt(system="Study.", material=ITEMS, task="Name it.")


class Naming(Reply):
    title: str


@dataclass
class Scripted:
    replies: list = field(default_factory=list)
    spec: str = "toy:one"
    context_tokens: int = 100_000
    successor: object = None
    requests: list = field(default_factory=list)

    def complete(self, request):
        async def send(_job):
            self.requests.append(request)
            reply = self.replies.pop(0) if self.replies else GOOD
            if isinstance(reply, Exception):
                raise reply
            return reply

        return Call(kind="model", vendor="toy", request=request.prompt, send=send, parse=str)


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"<think>try {{x}}</think>{GOOD}",
        f'<think>or {{"title": "draft"}}</think>\n{GOOD}',
        f"Here it is:\n```json\n{GOOD}\n```\nAnything else?",
        f'Like {{"example": 1}}, so: {GOOD}',
    ],
)
def test_the_object_is_found_inside_whatever_wraps_it(text):
    assert parse_reply(text, Naming).title == "x"


@given(st.lists(st.sampled_from(['{"title":', '"\\ud800"', "{", "}", "[", "</think>", "1e999"])))
def test_any_reply_gives_a_value_or_invalid_reply(pieces):
    with suppress(InvalidReply):
        assert parse_reply("".join(pieces), Naming).title.encode()


@given(
    st.lists(st.sampled_from(["<", "＜", "/", " ", "\u200b", "source", "SOURCE", ">", '"', "\n"]))
)
def test_no_text_or_label_can_close_or_forge_the_fence(pieces):
    fenced = fence("".join(pieces), limit=30, title="".join(pieces)).replace("\u200b", "")
    assert len(re.findall(r"[<＜]\s*/?\s*source", fenced, re.IGNORECASE)) == 2


async def test_prose_and_cut_replies_are_repaired_within_bounds_then_f2():
    caller = DirectCaller()
    model = Scripted(["prose", ServiceError("truncated", "cut"), "{}", GOOD])
    with pytest.raises(ServiceError, match="no valid Naming in 3 tries"):
        await ask(caller, model, PROMPT, Naming)
    assert len({request.prompt for request in model.requests}) == len(caller.rejected) == 3


async def test_a_request_that_is_too_large_is_shrunk_not_sent_again():
    model = Scripted([ServiceError("too_large", "too long")])
    await ask(DirectCaller(), model, PROMPT, Naming)
    assert [request.prompt.count("<source") for request in model.requests] == [12, 6]


async def test_batches_fit_a_small_context_and_drop_nothing():
    model = Scripted([ServiceError("too_large", "too long")], context_tokens=4096)
    await ask_in_batches(DirectCaller(), model, PROMPT, Naming)
    served = model.requests[1:]
    assert sum(request.prompt.count("<source") for request in served) == 12
    assert all(estimate_tokens(r.system + r.prompt) + r.max_output_tokens <= 4096 for r in served)


async def test_a_retired_model_falls_to_its_successor_with_a_warning():
    caller = DirectCaller()
    model = Scripted([ServiceError("unknown_model", "gone")], successor=Scripted(spec="toy:two"))
    assert (await ask(caller, model, PROMPT, Naming)).title == "x"
    assert caller.warnings == ["toy:one is not available; using toy:two"]
