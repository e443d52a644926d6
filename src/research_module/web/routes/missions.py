"""Create, run and read missions."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from research_module.api import mission_views as views
from research_module.api.mission_creation import CreatedMission
from research_module.contracts.mission import FactHistory, Opportunity, Output, Review, Signal
from research_module.web import actions
from research_module.web.context import NamedMission, ServerLimits
from research_module.web.routes.bodies import Body, Names

router = APIRouter(prefix="/missions", tags=["missions"])


class NewMission(Body):
    name: str
    kind: str
    watch: Names = Field(default=[], description="Each is SUBJECT=PATH or SUBJECT=URL.")
    us: str | None = None


class MissionRun(Body):
    research: bool = Field(default=False, description="Research the strongest signals.")


class SignalReview(Body):
    review: Review


class MissionList(BaseModel):
    missions: list[views.MissionStatus]
    kinds: list[views.KindSummary]


class SignalList(BaseModel):
    signals: list[Signal]


class HistoryList(BaseModel):
    histories: list[FactHistory]


class OpportunityList(BaseModel):
    opportunities: list[Opportunity]


class OutputList(BaseModel):
    outputs: list[Output]


@router.get("")
def list_missions(limits: ServerLimits) -> MissionList:
    return MissionList(missions=views.list_missions(limits.setup), kinds=views.list_kinds())


@router.post("", status_code=201)
def create_mission(body: NewMission, limits: ServerLimits) -> CreatedMission:
    return actions.add_mission(limits, body.name, body.kind, body.watch, body.us)


@router.get("/{name}")
def get_mission(mission: NamedMission) -> views.MissionStatus:
    return mission


@router.post("/{name}/run", status_code=202)
def run_mission(
    mission: NamedMission, limits: ServerLimits, body: MissionRun | None = None
) -> views.MissionStatus:
    """Poll the mission until its state is no longer `running`."""
    actions.start_mission(limits, mission.name, research=bool(body and body.research))
    return views.mission_status(mission.name, limits.setup)


@router.get("/{name}/signals")
def list_signals(mission: NamedMission, limits: ServerLimits) -> SignalList:
    return SignalList(signals=views.list_signals(mission.name, limits.setup))


@router.post("/{name}/signals/{signal_id}")
def review_signal(
    mission: NamedMission, signal_id: str, body: SignalReview, limits: ServerLimits
) -> Signal:
    return views.review_signal(mission.name, limits.setup, signal_id, body.review)


@router.get("/{name}/histories")
def list_histories(mission: NamedMission, limits: ServerLimits) -> HistoryList:
    return HistoryList(histories=views.fact_histories(mission.name, limits.setup))


@router.get("/{name}/opportunities")
def list_opportunities(mission: NamedMission, limits: ServerLimits) -> OpportunityList:
    return OpportunityList(opportunities=views.list_opportunities(mission.name, limits.setup))


@router.get("/{name}/outputs")
def list_outputs(mission: NamedMission, limits: ServerLimits) -> OutputList:
    """The latest run's digest, then its other documents."""
    return OutputList(outputs=views.latest_outputs(mission.name, limits.setup))
