"""`--dry-run`: the most that a run could cost. It creates nothing and spends nothing."""

from research_module.api.announcement import announce
from research_module.api.configuration import Setup
from research_module.api.inputs import ResearchModuleInput
from research_module.api.outputs import ResearchModuleOutput
from research_module.api.starting import plan_run
from research_module.contracts.errors import InputError
from research_module.wiring.estimate import estimate
from research_module.wiring.services import Services


def dry_run(request: ResearchModuleInput, setup: Setup) -> ResearchModuleOutput:
    if request.resume_run_id:
        raise InputError("--dry-run estimates a new run", "For spend so far: research show cost")
    _, settings = plan_run(request, setup)
    phases = estimate(Services(settings, setup.config, setup.env))
    calls = sum(phase.calls for phase in phases)
    ceiling = round(sum(phase.ceiling_usd for phase in phases), 4)
    cap = request.explicit_caps()[0]
    cap = setup.config.budget_cap_usd if cap is None else cap
    rows = [(p.phase, p.calls, p.ceiling_usd) for p in phases] + [("total", calls, ceiling)]
    lines = [
        announce(settings, setup.config),
        "",
        f"{'Phase':<12}{'Most calls':>11}{'Ceiling':>11}",
        *(f"{name:<12}{count:>11}{f'${usd:,.2f}':>11}" for name, count, usd in rows),
        "",
        f"The cap is ${cap:g}. A ceiling assumes that every call uses all it is allowed; most "
        "cost far less. Retries and page fetches are not counted. Nothing was spent.",
    ]
    return ResearchModuleOutput(
        state="stopped",
        status="partial",
        message="\n".join(lines),
        estimate={
            "calls": calls,
            "ceiling_usd": ceiling,
            "budget_cap_usd": cap,
            "phases": [phase.model_dump(mode="json") for phase in phases],
        },
    )
