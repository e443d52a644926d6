"""Interprets a mission's signals. Lying, it adds a figure and a name that no signal has."""

from tests.stand_in.registry import answers


@answers("SignalMeanings")
def interpret(prompt):
    invented = " It will cost us 4,200 customers at Globex." if prompt.lying else ""
    return {
        "meanings": [
            {
                "signal": int(signal["signal"]),
                "impact": f"{signal['subject']} may be preparing for larger customers.{invented}",
                "action": "We should review the open deals that this touches.",
                "talk_track": "",
            }
            for signal in prompt.sources_with("signal")
        ]
    }
