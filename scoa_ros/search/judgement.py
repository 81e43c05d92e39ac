"""Which leads deserve to be taken for the target, given the policy's chance for each."""

from scoa_ros.mapping.leads import PLAIN, Lead
from scoa_ros.perception.sighting import Observation

CERTAIN, CERTAIN_ALONE, LIKELY, PROMISING, DOUBTFUL, LAST_RESORT = 0.95, 0.9, 0.7, 0.35, 0.15, 0.07
"""Chances that a lead is the target."""
_WORTH_SHOWING, _MOST_VIEWS = 0.75, 3


def stands_out(lead: Lead) -> bool:
    """It is the target, most likely, though it may be unclear just where."""
    gone = lead.stale and lead.visits
    return lead.best.sighting.score >= PLAIN and not gone and False not in lead.verdicts


def outshone(chances: dict[Lead, float], latest: Observation) -> set[Lead]:
    """The robot went to see these, and saw a likelier one instead: often the same thing, better
    placed."""
    best = max((chances[lead] for lead in chances if lead.is_in(latest)), default=0)
    missed = (lead for lead in chances if lead.visits and not lead.is_in(latest))
    return {
        lead for lead in missed if best > max(chances[lead], LIKELY) and True not in lead.verdicts
    }


def best_there_is(chances: dict[Lead, float]) -> Lead | None:
    """At the end of a search. One sighting that a closer look did not repeat is mostly wrong, and
    three weak ones are mostly right."""
    merits = {
        lead: chance * min(lead.believers, _MOST_VIEWS)
        for lead, chance in chances.items()
        if lead.verdicts[-1:] != [False]
    }
    best = max(merits, key=merits.__getitem__, default=None)
    return best if best and merits[best] >= _WORTH_SHOWING else None
