"""Which models, researchers and search back ends a new run will use."""

from collections.abc import Mapping

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.contracts.settings import OWN_SEARCH, Role, RunSettings
from research_module.providers import catalog
from research_module.wiring.services import Services, stays_local


def select_services(
    settings: RunSettings, config: ResearchModuleConfig, env: Mapping[str, str]
) -> RunSettings:
    """The settings with those choices filled in. A wrong choice fails here, before any run."""
    vendors = set(settings.requested_providers) - {OWN_SEARCH}
    researchers = catalog.choose_researchers(config, env, settings.requested_providers)
    if vendors and not settings.web:
        raise InputError("--provider researches the web, and this run does not", "Add --web.")
    if settings.requested_model == "embedded" and not vendors:
        researchers = [OWN_SEARCH]
    chosen = settings.model_copy(
        update={
            "models": select_models(settings, config, env),
            "researchers": researchers if settings.web else [],
            "searches": select_searches(settings, config, env) if settings.web else [],
        }
    )
    services = Services(chosen, config, env)
    _ = services.models, services.researchers, services.searches
    return chosen


def select_models(
    settings: RunSettings, config: ResearchModuleConfig, env: Mapping[str, str]
) -> dict[Role, str]:
    requested = settings.requested_model
    if requested:
        config = config.model_copy(update={"model": requested})
    if settings.offline and not (config.model and stays_local(config.model, config)):
        if requested not in (None, "embedded"):
            raise InputError(
                f"--offline forbids {requested}, which is not on this machine",
                "Drop one of the two.",
            )
        return {}
    return catalog.choose_models(config, env)


def select_searches(
    settings: RunSettings, config: ResearchModuleConfig, env: Mapping[str, str]
) -> list[str]:
    from research_module.sources.search.catalog import KEYLESS, choose_searches

    # Someone who asks for `embedded` does not expect a model vendor's bill.
    paid = [] if settings.requested_model == "embedded" else catalog.vendor_searches(env)
    return choose_searches(config, env) or paid[:1] or list(KEYLESS)
