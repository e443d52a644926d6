"""The verifier: it accepts a claim whose words are mostly in its passages, or, lying, any claim."""

from tests.stand_in.registry import answers
from tests.stand_in.words import words


@answers("Verification")
def verify(prompt):
    passages = {source["n"]: source.text for source in prompt.sources_with("n")}
    findings = []
    for claim in prompt.sources_with("claim"):
        known = set(words(" ".join(passages[n] for n in claim["cites"].split(","))))
        said = set(words(claim.text))
        accepted = prompt.lying or len(said & known) * 2 >= len(said)
        findings.append(
            {
                "claim": int(claim["claim"]),
                "finding": "supported" if accepted else "unsupported",
                "reason": "" if accepted else "The passage does not say this.",
            }
        )
    return {"findings": findings}
