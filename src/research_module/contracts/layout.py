"""The files in which the phases meet."""

from research_module.contracts.audit import AuditResult
from research_module.contracts.base import Slot
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.briefings import Briefings
from research_module.contracts.evidence import EvidenceRegistry
from research_module.contracts.library import Library
from research_module.contracts.plan import Coverage, ResearchPlan
from research_module.contracts.prior import PriorRun
from research_module.contracts.recall import Recalled
from research_module.contracts.report import CitationAudit, Outline, Report
from research_module.contracts.settings import RunSettings
from research_module.contracts.skills import Skills
from research_module.contracts.sources import SourceRegistry

SETTINGS = Slot("settings.json", RunSettings)
SKILLS = Slot("skills.json", Skills)  # only if the user has any

LIBRARY = Slot("00-scoper/library.json", Library)
PAGES = Slot("00-scoper/pages.json", SourceRegistry)  # the URLs the user named
INTERVIEW_SOURCES = Slot("00-scoper/sources.json", SourceRegistry)  # read during the interview
PRIOR = Slot("00-scoper/prior.json", PriorRun)  # only in a follow-up
RECALLED = Slot("00-scoper/vault.json", Recalled)  # only in a run that may read the web
BRIEF = Slot("00-scoper/brief.json", ResearchBriefV1)
BRIEF_VIEW = "00-scoper-brief.md"

PLAN = Slot("01-aar/research_plan.json", ResearchPlan)
BRIEFINGS = Slot("01-aar/prompts/briefings.json", Briefings)
OUTLINE_SEED = Slot("01-aar/outline_seed.json", Outline)
PLAN_VIEW = "01-aar/research_plan.md"

EVIDENCE = Slot("02-dossier/evidence.json", EvidenceRegistry)
SOURCES = Slot("02-dossier/sources.json", SourceRegistry)
COVERAGE = Slot("02-dossier/coverage.json", Coverage)
CHECKLIST_VIEW = "02-dossier/rounds/checklist.md"

REPORT = Slot("03-synthesis/report.json", Report)
CITATION_AUDIT = Slot("03-synthesis/citation_audit.json", CitationAudit)
REPORT_VIEW = "03-synthesis/plan.md"

AUDIT = Slot("audit.json", AuditResult)

EDITABLE = (BRIEF, PLAN)
