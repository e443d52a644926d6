"""Asks a model for a typed reply: fitted to its context, validated, repaired within bounds."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pydantic import JsonValue

from research_module.contracts.calls import Call, Caller
from research_module.contracts.errors import LimitError, ServiceError
from research_module.contracts.models import Model, ModelRequest
from research_module.prompting.fence import FENCE_RULE
from research_module.prompting.fitting import estimate_tokens, fitting_count
from research_module.prompting.replies import InvalidReply, Reply, parse_reply

MAX_REPAIRS = 2
_REPAIR_TOKENS = 200


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """The model reads `system`, then `material`, then `task`."""

    system: str
    material: Sequence[str] = ()  # fenced items, the most needed first
    task: str
    max_output_tokens: int = 1500
    # Other calls send the same system and material, so the vendor should cache them.
    shared: bool = False


async def ask[T: Reply](
    caller: Caller,
    model: Model,
    prompt: Prompt,
    shape: type[T],
    *,
    label: str = "",
    check: Callable[[T], str | None] | None = None,
) -> T:
    """One reply. Material that does not fit is dropped from the end.

    `check` returns what is wrong with a well-formed reply, for the model to repair.
    Raises ServiceError or LimitError.
    """
    kept = fitting_count(prompt.material, room_for_material(model, prompt, shape))
    while True:
        if kept < len(prompt.material):
            caller.note("material cut to fit", kept=kept, of=len(prompt.material))
        try:
            fitted = replace(prompt, material=prompt.material[:kept])
            return await _ask_with_repair(caller, model, fitted, shape, label, check)
        except ServiceError as error:
            if error.fault != "too_large" or kept <= 1:
                raise
            kept //= 2


async def ask_in_batches[T: Reply](
    caller: Caller,
    model: Model,
    prompt: Prompt,
    shape: type[T],
    *,
    label: str = "",
    most_items: int = 1000,
) -> list[T]:
    """A reply per batch, in order, so that no material is dropped.

    A batch that fails degrades the caller and gives no reply; the others are kept.
    """

    async def ask_batch(items: Sequence[str]) -> list[T]:
        try:
            batch = replace(prompt, material=items)
            return [await _ask_with_repair(caller, model, batch, shape, label, None)]
        except ServiceError as error:
            if error.fault == "too_large" and len(items) > 1:
                return await ask_all([items[: len(items) // 2], items[len(items) // 2 :]])
            caller.degrade(error)
        except LimitError as error:
            caller.degrade(error)
        return []

    async def ask_all(batches: list[Sequence[str]]) -> list[T]:
        answered = await asyncio.gather(*map(ask_batch, batches))
        return [reply for replies in answered for reply in replies]

    room = room_for_material(model, prompt, shape)
    batches: list[Sequence[str]] = []
    rest = prompt.material
    while rest:
        size = fitting_count(rest[:most_items], room)
        batches.append(rest[:size])
        rest = rest[size:]
    return await ask_all(batches)


def room_for_material(model: Model, prompt: Prompt, shape: type[Reply]) -> int:
    """In tokens."""
    bare = _request(model, replace(prompt, material=()), shape, "")
    fixed = estimate_tokens(bare.system + bare.prompt + FENCE_RULE)
    return model.context_tokens - fixed - bare.max_output_tokens - _REPAIR_TOKENS


async def _ask_with_repair[T: Reply](
    caller: Caller,
    model: Model,
    prompt: Prompt,
    shape: type[T],
    label: str,
    check: Callable[[T], str | None] | None,
) -> T:
    useless: list[Call[str]] = []
    problem = ""
    while len(useless) <= MAX_REPAIRS:
        repair = problem and (
            f"Try {len(useless) + 1}. Your last reply could not be used: {problem[:400]}."
        )
        call = model.complete(_request(model, prompt, shape, repair))
        try:
            reply = parse_reply(await caller.call(call, label), shape)
            problem = (check and check(reply)) or ""
            if not problem:
                return reply
        except InvalidReply as error:
            problem = str(error)
        except ServiceError as error:
            if error.fault == "unknown_model" and model.successor:
                caller.warn(f"{model.spec} is not available; using {model.successor.spec}")
                model = model.successor
                continue
            if error.fault == "truncated":
                problem = "it was cut off at the length limit, so be much briefer"
            elif error.fault == "invalid_reply":
                problem = "it did not follow the schema"
            else:
                raise
        useless.append(call)
    for call in useless:
        caller.reject(call, label)
    raise ServiceError(
        "invalid_reply",
        f"{model.spec} gave no valid {shape.__name__} in {len(useless)} tries ({problem})",
        "A stronger model may do better: see --model.",
    )


def _request(model: Model, prompt: Prompt, shape: type[Reply], repair: str) -> ModelRequest:
    schema = _schema(shape)
    material = "\n\n".join(prompt.material)
    # Some servers never show the model its schema, so the prompt carries it too.
    form = f"Reply with one JSON object of this schema:\n{_compact(schema)}"
    parts = ["" if prompt.shared else material, prompt.task, repair, form]
    return ModelRequest(
        system=f"{prompt.system}\n\n{FENCE_RULE}" if material else prompt.system,
        shared=material if prompt.shared else "",
        prompt="\n\n".join(filter(None, parts)),
        schema_name=shape.__name__,
        json_schema=schema,
        max_output_tokens=min(prompt.max_output_tokens, model.context_tokens // 3),
    )


@cache
def _schema(shape: type[Reply]) -> dict[str, JsonValue]:
    return {**_without_titles(shape.model_json_schema()), "title": shape.__name__}


def _without_titles(schema: dict[str, JsonValue]) -> dict[str, JsonValue]:
    # A property named "title" maps to an object, so only pydantic's own labels are strings.
    return {
        key: _without_titles(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }


def _compact(schema: dict[str, JsonValue]) -> str:
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
