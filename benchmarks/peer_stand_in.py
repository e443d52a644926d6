"""The stand-in, taught to answer gpt-researcher's prompts, which carry no schema."""

import itertools
import json
import re
import time

from benchmarks.simulated import SUBJECTS
from tests.stand_in.exchange import Response, as_json, text_of
from tests.stand_in.server import StandIn
from tests.stand_in.words import sentences


class PeerStandIn(StandIn):
    def __init__(self, **options):
        super().__init__(**options)
        self._subjects = itertools.cycle(SUBJECTS)

    def respond(self, request):
        if request.path != "/v1/chat/completions":
            return super().respond(request)
        request.vendor, request.action = "compat", "model"
        self.requests.append(request)
        said = {"role": "assistant", "content": self._answer(text_of(request.body["messages"]))}
        time.sleep(max(request.arrived + self.behaviour.delay - time.monotonic(), 0))
        reply = {"id": "1", "model": request.body["model"], "created": 0}
        choice = {"index": 0, "finish_reason": "stop"}
        if not request.body.get("stream"):
            return as_json({**reply, "choices": [{**choice, "message": said}]})
        chunk = json.dumps({**reply, "choices": [{**choice, "delta": said}]})
        events = f"data: {chunk}\n\ndata: [DONE]\n\n"
        return Response(events.encode(), content_type="text/event-stream")

    def _answer(self, prompt):
        wanted = re.search(r"(?:generate|Write) (\d+) (?:unique|search)", prompt)
        subjects = [next(self._subjects) for _ in range(int(wanted[1]) if wanted else 0)]
        if '"researchGoal"' in prompt:
            return json.dumps([{"query": each, "researchGoal": each} for each in subjects])
        if '{"questions"' in prompt:
            return json.dumps({"questions": [f"What about {each}?" for each in subjects]})
        if wanted:
            return json.dumps(subjects)
        if "agent_role_prompt" in prompt:
            return json.dumps({"server": "Analyst", "agent_role_prompt": "You are an analyst."})
        facts = [each for each in sentences(prompt[1000:]) if 60 < len(each) < 300]
        if '"learnings"' in prompt:
            learnings = [{"insight": fact, "sourceUrl": ""} for fact in facts[:3]]
            return json.dumps({"learnings": learnings, "followUpQuestions": ["What else?"]})
        return "# Report\n\n" + " ".join(facts[:40])
