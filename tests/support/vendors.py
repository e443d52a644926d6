"""Small requests for testing the vendor adapters."""

import pytest
from pydantic import Field

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ServiceError
from research_module.contracts.models import ModelRequest, ResearchRequest
from research_module.prompting.replies import Reply
from research_module.providers.catalog import build_model, build_researcher
from tests.support.callers import MemoryJob

MODELS = [
    "anthropic:claude-opus-4-7",
    "openai:gpt-6.2-sol",
    "gemini:gemini-3.8-flash",
    "compat:stand-in",
]


class SampleItem(Reply):
    text: str = Field(min_length=1, max_length=200)
    score: int = Field(ge=1, le=5)


class SampleReply(Reply):
    """It has the bounds, defaults and references that strict vendors reject."""

    best: SampleItem = Field(description="The best one")
    items: list[SampleItem] = Field(min_length=2)
    note: str | None = None


def model_request(**changes):
    fields = {
        "system": "You are careful.",
        "prompt": "Name an item.",
        "schema_name": "SampleReply",
        "json_schema": SampleReply.model_json_schema(),
        "max_output_tokens": 500,
    }
    return ModelRequest(**fields | changes)


def model_call(spec, env, config=None, **changes):
    model = build_model(spec, config or ResearchModuleConfig(), env)
    return model.complete(model_request(**changes))


def research_call(vendor, env, config=None, **changes):
    researcher = build_researcher(vendor, config or ResearchModuleConfig(), env)
    return researcher.research(ResearchRequest(**{"prompt": "Heat pump rebate"} | changes))


async def outcome(call, job=None):
    """The result, or the ServiceError in its place, and the charge if there was a reply."""
    charge = None
    try:
        raw = await call.send(job or MemoryJob())
        charge = call.charge(raw)
        return call.parse(raw), charge
    except ServiceError as error:
        return error, charge


def usd(amount):
    return pytest.approx(amount, abs=1e-9)
