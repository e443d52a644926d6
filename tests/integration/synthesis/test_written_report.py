import random
from dataclasses import replace

import pytest

from research_module.contracts.errors import NoEvidenceError
from research_module.contracts.prior import PriorRun
from research_module.engine import envelopes
from research_module.gather import shelf
from research_module.gather.findings import Findings
from research_module.gather.gatherer import Gatherer
from research_module.phases.synthesis.artifacts import slot
from research_module.phases.synthesis.sections import statements_of, words_in
from research_module.phases.synthesis.studio.patches import Patch
from tests.stand_in.answers.synthesis import INVENTED_FIRM, INVENTED_QUOTE, INVENTED_URL
from tests.stand_in.registry import answer
from tests.support.runs import end_and_reopen
from tests.support.synthesis import (
    FERRY,
    Page,
    ScriptedModel,
    failing,
    plan_md,
    read_page,
    settings_for,
    synthesis_state,
    synthesise,
)

VERIFIER = "Verification"
WRITERS = {"AtomicClaims", "WrittenOpening", "WrittenFindings"}
EDITORS = WRITERS | {"SectionPlan", "DraftReview"}


def texts(report):
    return [statement.text for statement in statements_of(report.sections)]


def opening_with(**parts):
    return {"WrittenOpening": lambda prompt: answer(prompt) | parts}


def sentence(text, *claims, inference=False):
    return {"text": text, "claims": list(claims), "inference": inference}


@pytest.mark.parametrize(
    ("depth", "asked"),
    [
        ("low", WRITERS),
        ("medium", EDITORS),
        ("high", EDITORS | {"AdviserDraft", "ReconciledDraft"}),
    ],
)
async def test_depth_decides_who_is_asked(tmp_path, depth, asked):
    model = ScriptedModel()

    report = await synthesise(tmp_path, model=model, settings=settings_for(depth))

    assert set(model.calls) - {VERIFIER} == asked
    assert [s.role for s in report.sections] == ["answer", *["findings"] * 3, "plan"]
    assert not report.extractive
    assert not report.rejected
    assert synthesis_state(tmp_path).status == "done"


async def test_advice_is_blue_and_its_premises_are_in_the_report(tmp_path):
    report = await synthesise(tmp_path, model=ScriptedModel())

    claims = {claim.id: claim for claim in report.claims}
    (advice,) = [claims[each] for each in report.sections[-1].statements()[0].claim_ids]
    assert advice.tier == "blue"
    assert [claims[each].tier for each in advice.premise_ids] == ["yellow"]
    assert synthesis_state(tmp_path).steps["views/reconciled"].counts["views"] == 3


async def test_no_advice_is_given_when_inference_is_off(tmp_path):
    settings = settings_for("low", inference_depth="none")

    report = await synthesise(tmp_path, model=ScriptedModel(), settings=settings)

    assert all(claim.tier != "blue" for claim in report.claims)


@pytest.mark.parametrize("depth", ["low", "ultra"])
async def test_nothing_that_a_lying_writer_and_verifier_invent_is_shown(tmp_path, depth):
    report = await synthesise(
        tmp_path, model=ScriptedModel(lying=True), settings=settings_for(depth)
    )

    shown = plan_md(tmp_path)
    recorded = " ".join(entry.text for entry in report.rejected)
    for invention in (INVENTED_FIRM, INVENTED_QUOTE, INVENTED_URL, "82 minutes"):
        assert invention in recorded
    for fragment in ("Zorblatt", "miracle", "never-read", "82 minutes", "$55", "257 pass", "4,217"):
        assert fragment not in shown
    assert "(report.json)" in shown  # the list of what was left out is cut short
    assert set(texts(report)) <= {passage for passages in FERRY.values() for passage in passages}
    assert report.sections[0].role == "answer"


async def test_a_wrong_sentence_is_repaired_and_an_uncited_one_removed(tmp_path):
    wrong = sentence("The Harlow ferry crosses to the island in 25 minutes.", 1)
    model = ScriptedModel(opening_with(answer=[wrong, sentence("Dolphins follow it.", 99)]))

    report = await synthesise(tmp_path, model=model, settings=settings_for("low"))

    assert [s.text for s in report.sections[0].statements()] == [wrong["text"].replace("25", "45")]
    assert [entry.verdict for entry in report.rejected] == ["uncited"]
    assert model.calls["Corrections"] == 1


async def test_a_table_keeps_its_true_rows_and_loses_a_false_one(tmp_path):
    rows = [
        {"cells": ["Adult return ticket", "$18"], "claims": [4]},
        {"cells": ["Bicycles", "$7"], "claims": [6]},
    ]
    model = ScriptedModel(opening_with(comparison={"header": ["Ticket", "Cost"], "rows": rows}))

    report = await synthesise(tmp_path, model=model, settings=settings_for("low"))

    (table,) = [block for block in report.sections[0].blocks if block.kind == "table"]
    assert [row.cells for row in table.statements] == [rows[0]["cells"]]
    assert "$7" not in plan_md(tmp_path)


async def test_a_german_sentence_is_checked_against_its_english_passage(tmp_path):
    true = sentence("Die Überfahrt mit der Fähre auf die Insel dauert 45 Minuten.", 1)
    false = sentence("Die Fähre hat auf jeder Fahrt Platz für 290 Fahrgäste.", 7)
    model = ScriptedModel(opening_with(answer=[true, false]))
    model.script[VERIFIER] = lambda prompt: answer(replace(prompt, lying=True))  # agrees with all

    report = await synthesise(tmp_path, model=model, settings=settings_for("low"), language="de")

    assert true["text"] in texts(report)
    assert "290" not in plan_md(tmp_path)


async def test_a_verifier_that_is_down_leaves_claims_unchecked_until_a_resume(tmp_path):
    model = ScriptedModel({VERIFIER: failing("rate_limit")})

    report = await synthesise(tmp_path, model=model, settings=settings_for("low"))

    assert {entry.verdict for entry in report.rejected} == {"unchecked"}
    assert synthesis_state(tmp_path).status == "degraded"
    assert report.limitations

    end_and_reopen(tmp_path / "run")
    recovered = ScriptedModel()
    report = await synthesise(tmp_path, model=recovered, settings=settings_for("low"))

    assert not report.rejected
    assert not report.limitations
    assert "AtomicClaims" not in recovered.calls


@pytest.mark.parametrize("reply", [failing("unavailable"), lambda _prompt: "Happy to help!"])
async def test_a_useless_model_still_gives_a_digest_of_quotes(tmp_path, reply):
    report = await synthesise(tmp_path, model=ScriptedModel({"*": reply}))

    assert report.extractive
    assert {claim.question_id for claim in report.claims} == {"q0", "q1", "q2"}
    assert synthesis_state(tmp_path).status == "degraded"


@pytest.mark.parametrize("title", sorted(EDITORS | {"AdviserDraft", "ReconciledDraft"}))
async def test_no_question_is_lost_when_one_stage_fails(tmp_path, title):
    report = await synthesise(tmp_path, model=ScriptedModel({title: failing("unavailable")}))

    assert report.sections[0].role == "answer"
    assert {"q0", "q1", "q2"} <= {claim.question_id for claim in report.claims}
    assert "outside service" in report.limitations[0]


@pytest.mark.parametrize("budget", [0.5, 6.5, 12.5])
async def test_a_spent_budget_still_gives_a_report(tmp_path, budget):
    model = ScriptedModel(usd=1.0)

    report = await synthesise(tmp_path, model=model, budget=budget)

    assert len(model.prompts) <= budget
    assert report.claims
    assert "ran out" in report.limitations[0]


async def test_no_claim_at_all_is_no_evidence(tmp_path):
    with pytest.raises(NoEvidenceError):
        await synthesise(tmp_path, model=ScriptedModel({"AtomicClaims": lambda _: {"claims": []}}))


@pytest.mark.parametrize("model", [None, ScriptedModel()])
async def test_a_cap_on_claims_is_shared_and_disclosed(tmp_path, model):
    report = await synthesise(tmp_path, model=model, settings=settings_for("low", max_claims=3))

    assert sorted(c.question_id for c in report.claims if c.tier != "blue") == ["q0", "q1", "q2"]
    assert report.limitations[0].endswith("among the questions: 6.")


async def test_a_rewrite_is_refused_and_its_finding_reported_as_structural(tmp_path):
    fault = {"sentence": 1, "problem": "It is dull.", "claims": [], "structural": False}
    rewrite = {"n": 1, "action": "replace", **sentence("All new words. " * 12, 1)}
    model = ScriptedModel(
        {
            "DraftReview": lambda _: {"faults": [fault], "search": ""},
            "SentenceEdits": lambda _: {"edits": [rewrite]},
        }
    )

    await synthesise(tmp_path, model=model, settings=settings_for("medium"))

    patch = envelopes.load(tmp_path / "run", slot("patch", Patch))
    assert (len(patch.applied), len(patch.refused)) == (0, 1)
    assert "It is dull." in patch.structural
    assert "All new words" not in plan_md(tmp_path)


async def test_claims_checked_in_an_earlier_run_are_not_paid_for_again(tmp_path):
    first = await synthesise(tmp_path / "a", model=ScriptedModel(), settings=settings_for("low"))

    def prior(brief):
        kept = {"claims": first.claims, "evidence": first.evidence, "sources": first.sources}
        return PriorRun(brief=brief, answered=[], **kept)

    model = ScriptedModel()
    second = await synthesise(
        tmp_path / "b", model=model, settings=settings_for("low"), prior=prior
    )

    assert "AtomicClaims" not in model.calls
    assert model.calls[VERIFIER] == 1  # for the new prose alone
    assert {claim.id for claim in second.claims} == {claim.id for claim in first.claims}


async def test_three_hundred_sources_are_written_in_chapters_within_8k_tokens(tmp_path):
    goods = ["timber", "grain", "wool", "salt", "coal", "fish", "slate", "cider", "kelp", "peat"]
    chance = random.Random(1)
    nonsense = ["".join(chance.choices("bdgklmrvaou", k=6)) for _ in range(3000)]
    found = {
        f"How much {good} does the ferry carry?": [
            f"The {good} trade needs {' '.join(chance.choices(nonsense, k=22))}." for _ in range(30)
        ]
        for good in goods
    }
    model = ScriptedModel(context_tokens=8192)

    report = await synthesise(tmp_path, found, model, settings_for("ultra", votes=1, refutations=1))

    assert len({claim.question_id for claim in report.claims} - {None}) == 10
    assert len({section.chapter for section in report.sections} - {""}) == 4
    assert model.calls["WrittenFindings"] >= 4
    assert 2000 < words_in(report.sections) <= 8000
    assert synthesis_state(tmp_path).status == "done"


async def test_a_quoted_row_is_shown_under_its_header(tmp_path):
    row = Page("Adult | $18", header=("Passenger", "Return fare"))
    found = {"What does a ticket cost?": [*FERRY["What does a ticket cost?"][:2], row]}

    await synthesise(tmp_path, found, ScriptedModel(), settings_for("low"))

    assert "| Passenger | Return fare |" in plan_md(tmp_path)


async def test_a_name_that_only_the_planner_knows_is_masked_in_a_gap(tmp_path):
    found = {**FERRY, "Does Zorblatt run a rival ferry?": []}

    report = await synthesise(tmp_path, found, ScriptedModel(), settings_for("low"))

    assert report.gaps[0].endswith("Does […] run a rival ferry?")


@pytest.mark.parametrize(("origin", "private"), [("web", False), ("file", True)])
async def test_a_gap_sends_one_search_that_stays_private_if_a_file_was_read(
    tmp_path, monkeypatch, origin, private
):
    asked, new = [], "Dogs may travel on the upper deck."

    async def gather(_self, _run, step, assignment):
        asked.append(assignment.question)
        text, evidence = read_page(new, assignment.question.id, 0)
        sources = [shelf.keep(step, text)]
        return Findings(question=assignment.question, evidence=[evidence], sources=sources)

    monkeypatch.setattr(Gatherer, "gather", gather)
    found = {**FERRY, "Is there food?": [Page("Tea is served on board.", origin=origin)]}
    model = ScriptedModel({"DraftReview": lambda _: {"faults": [], "search": "ferry dogs"}})

    report = await synthesise(tmp_path, found, model, settings_for("medium"))

    assert [(question.queries, question.private) for question in asked] == [
        (["ferry dogs"], private)
    ]
    assert new in texts(report)


async def test_advice_that_brings_a_figure_of_its_own_is_repaired(tmp_path):
    script = opening_with(plan=[sentence("Allow 73 minutes for the crossing.", 1)])
    mended = "Allow time for the crossing."
    script["Corrections"] = lambda _: {"corrections": [{"n": 1, "text": mended}]}

    report = await synthesise(tmp_path, model=ScriptedModel(script), settings=settings_for("low"))

    assert [claim.text for claim in report.claims if claim.tier == "blue"] == [mended]


async def test_a_column_with_an_invented_header_is_dropped_alone(tmp_path):
    rows = [{"cells": ["Adult return ticket", "$18", "$18"], "claims": [4]}]
    table = {"header": ["Zorblatt", "Cost", "Cost at Zorblatt"], "rows": rows}
    model = ScriptedModel(opening_with(comparison=table))

    report = await synthesise(tmp_path, model=model, settings=settings_for("low"))

    (shown,) = [block for block in report.sections[0].blocks if block.kind == "table"]
    assert shown.header == ["", "Cost"]
    assert shown.statements[0].cells == ["Adult return ticket", "$18"]
