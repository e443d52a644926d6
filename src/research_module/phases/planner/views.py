"""The plan, for people."""

from research_module.contracts.layout import PLAN
from research_module.contracts.plan import ResearchPlan, SubQuestion
from research_module.gather.viewing import page, section
from research_module.render.markdown_text import escape


def render_plan(plan: ResearchPlan) -> str:
    return page(
        "# Research plan",
        "\n".join(_entry(number, question) for number, question in enumerate(plan.questions, 1)),
        section("Critique of the brief", plan.critique),
        f"To change the plan, edit `{PLAN.path}` and run `research resume --accept-edits`.",
    )


def _entry(number: int, question: SubQuestion) -> str:
    heading = f"**{escape(question.heading)}**: " if question.heading else ""
    important = " (important)" if question.important else ""
    queries = "".join(f"\n    - Search: {escape(query)}" for query in question.queries)
    skills = "".join(f"\n    - Skill: {escape(name)}" for name in question.skills)
    return f"{number}. {heading}{escape(question.text)}{important}{queries}{skills}"
