"""What a Scoper starts from."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.settings import RunSettings
from research_module.contracts.steps import Run, Step
from research_module.text.counting import counted


@dataclass(frozen=True, kw_only=True)
class Situation:
    settings: RunSettings
    files: int
    prior: ResearchBriefV1 | None  # in a follow-up
    attended: bool  # a person is there to be interviewed

    def reach(self) -> list[str]:
        """What will be researched. It names no file, so it is safe to show anywhere."""
        settings = self.settings
        parts = {
            f"{counted(self.files, 'file')} supplied by the user": self.files,
            f"Pages at {counted(len(settings.urls), 'URL')} named by the user": settings.urls,
            "The sources of the prior run": self.prior,
            "The open web": settings.web and not settings.allow_domains,
            f"The web, only at {', '.join(settings.allow_domains)}": settings.allow_domains,
            f"Pages published since {settings.since}": settings.since,
        }
        return [text for text, applies in parts.items() if applies] or ["The sources named"]


type Scoper = Callable[[Run, Step, Situation], Awaitable[ResearchBriefV1]]
