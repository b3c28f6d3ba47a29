"""Compares a race record with the truth of a staged race."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

import numpy as np

Record: TypeAlias = dict[str, Any]  # a race, or one of its turns, as JSON


@dataclass
class Score:
    races: int = 0
    rankings: int = 0  # races with the right track and ranking
    turns: int = 0
    right: int = 0  # sure, and with the true card, positions, finishers and standing fouls
    fouls: int = 0  # turns with a foul that stands
    caught: int = 0
    false_fouls: int = 0  # turns with an accusation that stands and is not true
    false_calls: int = 0  # accusations shown, however briefly, against a turn in which nobody fouled
    needless_alarms: int = 0  # fair turns in which a foul was called and withdrawn
    repairs: int = 0
    repairs_seen: int = 0
    questions: int = 0
    misruled: int = 0  # turns that are wrong, yet given as sure. An inferred card is not vouched for
    misranked: int = 0  # races with a wrong ranking and no question
    extra_turns: int = 0
    delays: list[float] = field(default_factory=list)  # seconds from the hand leaving to the verdict
    missed: list[int] = field(default_factory=list)  # the numbers of the turns that were not right

    def __str__(self) -> str:
        return (
            f"turns {self.right}/{self.turns}  fouls {self.caught}/{self.fouls}  false {self.false_fouls}"
            f"  false calls {self.false_calls}"
            f"  repairs {self.repairs_seen}/{self.repairs}  needless {self.needless_alarms}"
            f"  questions {self.questions}  misruled {self.misruled}  extra {self.extra_turns}"
            f"  rankings {self.rankings}/{self.races}, wrong with no question {self.misranked}"
        )

    def __add__(self, other: "Score") -> "Score":
        return Score(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


def standing_fouls(turn: Record) -> set[tuple[str, str | None]]:
    return {(foul["kind"], foul.get("horse")) for foul in turn["fouls"] if not foul["corrected"]}


def score_race(truth: Record, record: Record) -> Score:
    pairs = pair_up(truth["turns"], record["turns"])
    extras = [turn for index, turn in enumerate(record["turns"]) if index not in pairs.values()]
    score = Score(
        races=1,
        rankings=int(all(record.get(key) == truth[key] for key in ("track", "ranking"))),
        questions=sum(turn["unsure"] for turn in record["turns"]),
        extra_turns=len(extras),
        misruled=sum(not turn["unsure"] for turn in extras),
        false_fouls=sum(bool(standing_fouls(turn)) and not turn["unsure"] for turn in extras),
        false_calls=sum(not _deserved(call, truth["turns"]) for call in record.get("calls") or ()),
    )
    score.misranked = int(not score.rankings and not score.questions)
    for index, true in enumerate(truth["turns"]):
        score += _score_turn(index + 1, true, record["turns"][pairs[index]] if index in pairs else None)
    return score


def _card_id(turn: Record) -> str | None:
    return turn["card"] and turn["card"]["id"]


def _deserved(call: Record, turns: list[Record]) -> bool:
    """Whether there was a foul, repaired or not, in the turn that ended nearest to the call and has its card."""
    accused = turns if call.get("card") is None else [turn for turn in turns if _card_id(turn) == call["card"]]
    accused = sorted(accused, key=lambda turn: abs(call["at"] - turn["done_at"]))[:1]
    return any(turn["fouls"] or turn["note"] == "repaired_foul" for turn in accused)


def _score_turn(number: int, true: Record, seen: Record | None) -> Score:
    fouls, repaired = standing_fouls(true), true["note"] == "repaired_foul"
    score = Score(turns=1, fouls=int(bool(fouls)), repairs=int(repaired), missed=[number])
    if seen is None:
        return score
    withdrawn = any(foul["corrected"] for foul in seen["fouls"])
    score.repairs_seen = int(withdrawn and repaired)
    score.needless_alarms = int(withdrawn and not repaired and not fouls)
    if seen["unsure"]:
        return score
    score.false_fouls = int(bool(standing_fouls(seen) - fouls))
    same_table = all(seen[key] == true[key] for key in ("positions", "finished"))
    if same_table and _card_id(seen) == _card_id(true) and standing_fouls(seen) == fouls:
        score.right, score.caught, score.missed = 1, score.fouls, []
        # A move that falls short can only be called when the next card lands, so such turns have no delay to measure.
        if all(kind == "phantom_on_card_horse" for kind, _ in fouls):
            score.delays.append(max(0, seen["decided_at"] - true["done_at"]))
    else:
        score.misruled = int(not (seen.get("card_inferred") and seen["positions"] == true["positions"]))
    return score


def pair_up(true: list[Record], seen: list[Record]) -> dict[int, int]:
    """Which seen turn answers to which true one, in order, so that one lost turn does not shift all the rest."""
    worth = np.zeros((len(true) + 1, len(seen) + 1), int)
    for i, j in np.ndindex(len(true), len(seen)):
        agreed = (_card_id(true[i]) == _card_id(seen[j])) + (true[i]["positions"] == seen[j]["positions"])
        worth[i + 1, j + 1] = max(worth[i, j] + 1 + 10 * agreed, worth[i, j + 1], worth[i + 1, j])
    pairs, i, j = {}, len(true), len(seen)
    while i and j:
        if worth[i, j] == worth[i, j - 1]:
            j -= 1
        elif worth[i, j] == worth[i - 1, j]:
            i -= 1
        else:
            i, j = i - 1, j - 1
            pairs[i] = j
    return pairs
