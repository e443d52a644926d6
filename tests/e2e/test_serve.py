"""The real server, with runs in processes of their own."""

import json

from tests.support.handbook import FACTS, QUESTION
from tests.support.served import serving, wait_for_state


def test_a_run_goes_from_a_request_to_a_report_and_an_audit(research):
    with serving(research) as client:
        started = client.post("/api/runs", json={"topic": QUESTION, "sources": ["handbook"]})
        assert started.status_code == 202
        run_id = started.json()["run_id"]
        stream = client.get(f"/api/runs/{run_id}/events").text.splitlines()
        events = [json.loads(line[6:]) for line in stream if line.startswith("data: ")]
        assert [events[-2]["event"], events[-1]["status"]] == ["run.ended", "success"]

        report = client.get(f"/api/runs/{run_id}/report").json()
        assert report == research.json("show", "report", run_id)
        assert all(fact in json.dumps(report["claims"]) for fact in FACTS)

        wrong = "Larkspur keeps each backup for 90 days ([backups](handbook/backups.html))."
        (research.folder / "study.md").write_text(wrong, encoding="utf-8")
        audit_id = client.post("/api/audits", json={"file": "study.md"}).json()["run_id"]
        audit = wait_for_state(client, f"/api/audits/{audit_id}", "finished")
        assert (audit["status"], audit["verdicts"]) == ("failed", {"contradicted": 1})
        assert "Contradicted" in client.get(f"/runs/{audit_id}").text

        huge = client.post("/api/runs", json={"topic": "x" * 20_000_000})
        assert huge.status_code == 413
        taken = research("serve", "--port", client.base_url.port, expect=2)
        assert "--port" in taken.stderr


def test_a_run_outlives_the_server_and_is_answered_cancelled_and_resumed(research):
    request = {"topic": QUESTION, "sources": ["handbook"], "interactive": True, "id": "r"}
    with serving(research) as client:
        client.post("/api/runs", json=request).raise_for_status()
        first = wait_for_state(client, "/api/runs/r", "waiting")["question"]

    with serving(research) as client:
        try:
            assert [run["state"] for run in client.get("/api/runs").json()["runs"]] == ["waiting"]
            assert client.post("/api/runs/r/resume").status_code == 409
            stale = {"text": "No", "question_id": "an earlier one"}
            assert client.post("/api/runs/r/answer", json=stale).status_code == 409
            answer = {"text": "Which plan to buy", "question_id": first["id"]}
            assert client.post("/api/runs/r/answer", json=answer).status_code == 202
        finally:
            cancelled = client.post("/api/runs/r/cancel")
        assert cancelled.status_code == 202
        wait_for_state(client, "/api/runs/r", "stopped")
        assert client.post("/api/runs/r/answer", json={}).status_code == 400

        assert client.post("/api/runs/r/resume", json={"budget": 2}).status_code == 202
        finished = wait_for_state(client, "/api/runs/r", "finished")
        assert (finished["status"], finished["budget_cap_usd"]) == ("success", 2)
        assert "Which plan to buy" in client.get("/api/runs/r/parts/brief").json()["answers"]
