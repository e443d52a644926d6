"""`research verify`: every recorded hash and the whole chain of proof, with no network or key."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from research_module.api.stored import StoredRun
from research_module.contracts import layout
from research_module.contracts.base import sha256_of
from research_module.contracts.errors import IntegrityError
from research_module.engine import envelopes
from research_module.engine.attempts import read_attempts


class Verification(BaseModel):
    model_config = ConfigDict(defer_build=True)

    run_id: str
    ok: bool
    has_report: bool = False
    files_checked: int = 0
    claims_checked: int = 0
    quotes_checked: int = 0
    faults: list[str] = []


def verify_run(root: Path) -> Verification:
    result = Verification(run_id=root.name, ok=False)
    try:
        run = StoredRun(root)
        result.has_report = run.has_report
        result.files_checked = len(run.files.hashes)
        result.faults += [error.cause for error in run.files.faults().values()]
        result.faults += _journal_faults(root)
        if run.has_report and not result.faults:
            _check_proof(run, result)
    except IntegrityError as error:
        result.faults.append(error.cause)
    result.faults = [fault.replace(f"{root}/", "") for fault in result.faults]
    result.ok = not result.faults
    return result


def _journal_faults(root: Path) -> list[str]:
    return [
        f"{attempt.reply_slot.path} does not match its recorded hash"
        for attempt in read_attempts(root)
        if attempt.reply_sha256
        and attempt.reply_sha256 != sha256_of(envelopes.read_bytes(root / attempt.reply_slot.path))
    ]


def _check_proof(run: StoredRun, result: Verification) -> None:
    from research_module.evidence.chain import check_chain

    report = run.report()
    result.claims_checked, result.quotes_checked = len(report.claims), len(report.evidence)
    result.faults += check_chain(report, run.texts(report.sources))
    if not run.files.read(layout.CITATION_AUDIT).passed:
        result.faults.append(f"{layout.CITATION_AUDIT.path} records a failed audit")
