"""The brief, for people."""

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.layout import BRIEF
from research_module.gather.viewing import page, section
from research_module.render.markdown_text import escape


def render_brief(brief: ResearchBriefV1) -> str:
    depth = brief.suggested_depth
    return page(
        "# Research brief",
        f"**Topic:** {escape(brief.topic)}",
        f"**Decision it serves:** {escape(brief.decision)}",
        f"**Suggested depth:** {depth}" if depth else "",
        section("Key questions", brief.key_questions),
        section("Scope", brief.scope),
        section("Out of scope", brief.out_of_scope),
        section("Success criteria", brief.success_criteria),
        section("Assumptions", brief.assumptions),
        section("What you said", brief.answers),
        f"To change the brief, edit `{BRIEF.path}` and run `research resume --accept-edits`.",
    )
