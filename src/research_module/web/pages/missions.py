"""Mission Control, and each mission's digest, Signal Inbox, Source Radar, map and battlecards."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Form
from pydantic import BaseModel
from starlette.responses import Response

from research_module.api import mission_views as views
from research_module.api.limits import Limits
from research_module.contracts.errors import ResearchError
from research_module.contracts.mission import Review
from research_module.web import actions
from research_module.web.context import NamedMission, ServerLimits
from research_module.web.failures import status_code_of
from research_module.web.figures import differences, history_points, map_points
from research_module.web.pages.paging import Offset, paged
from research_module.web.templating import lines_of, page, see

router = APIRouter(prefix="/missions")

_MOST_MAPPED = 30


class NewMission(BaseModel):
    name: str = ""
    kind: str = ""
    watch: str = ""
    us: str = ""


@router.get("")
def mission_control(limits: ServerLimits) -> Response:
    return _mission_control(limits, NewMission())


@router.post("")
def create(form: Annotated[NewMission, Form()], limits: ServerLimits) -> Response:
    name, watch = form.name.strip(), lines_of(form.watch)
    try:
        created = actions.add_mission(limits, name, form.kind, watch, form.us or None)
    except ResearchError as error:
        return _mission_control(limits, form, error)
    return see("missions", created.name, "radar")


@router.post("/{name}/run")
def run(mission: NamedMission, limits: ServerLimits) -> Response:
    actions.start_mission(limits, mission.name)
    return see("missions", mission.name, "inbox")


@router.get("/{name}")
def digest(mission: NamedMission, limits: ServerLimits, output: str = "") -> Response:
    outputs = [o for o in views.latest_outputs(mission.name, limits.setup) if not o.subject]
    return page("mission_digest.html", mission=mission, outputs=outputs, chosen=output)


@router.get("/{name}/battlecards")
def battlecards(mission: NamedMission, limits: ServerLimits, output: str = "") -> Response:
    cards = views.battlecards(mission.name, limits.setup)
    return page("mission_battlecards.html", mission=mission, outputs=cards, chosen=output)


@router.get("/{name}/inbox")
def inbox(
    mission: NamedMission, limits: ServerLimits, show: Review = "new", offset: Offset = 0
) -> Response:
    signals = views.list_signals(mission.name, limits.setup)
    histories = {found.id: found for found in views.fact_histories(mission.name, limits.setup)}
    shown = paged([signal for signal in signals if signal.review == show], offset)
    return page(
        "mission_inbox.html",
        mission=mission,
        show=show,
        counts=Counter(signal.review for signal in signals),
        signals=shown,
        changes={s.id: differences(s.before, s.after) for s in shown.rows},
        charts={s.id: history_points(histories.get(s.fact_id)) for s in shown.rows},
        suppressed=views.list_suppressed(mission.name, limits.setup),
    )


@router.post("/{name}/signals/{signal_id}")
def review(
    mission: NamedMission,
    signal_id: str,
    limits: ServerLimits,
    review: Annotated[Review, Form()],
    show: Review = "new",
) -> Response:
    views.review_signal(mission.name, limits.setup, signal_id, review)
    return see("missions", mission.name, "inbox", show=show)


@router.get("/{name}/radar")
def radar(mission: NamedMission) -> Response:
    return page("mission_radar.html", mission=mission)


@router.get("/{name}/opportunities")
def opportunities(mission: NamedMission, limits: ServerLimits) -> Response:
    found = views.list_opportunities(mission.name, limits.setup)
    points = map_points(found[:_MOST_MAPPED])
    return page("mission_map.html", mission=mission, points=points, total=len(found))


def _mission_control(
    limits: Limits, form: NewMission, error: ResearchError | None = None
) -> Response:
    return page(
        "missions.html",
        status_code_of(error) if error else 200,
        missions=views.list_missions(limits.setup),
        kinds=views.list_kinds(),
        form=form,
        error=str(error or ""),
    )
