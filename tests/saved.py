"""Races written straight into a journal, as the camera loop would."""

import io
from datetime import datetime
from itertools import permutations
from random import Random

import numpy as np
from PIL import Image

from derby.editions.edition import Edition, Track
from derby.journal.journal import Journal, JournalError
from derby.journal.summaries import summaries
from derby.journal.track_copy import keep_track
from derby.referee import events as ev
from derby.referee.race import SeenTurn, default_name
from engine import DEFAULT_RULES, HORSES, Bet, Card, Move, at_the_start, judge_turn, legal_outcomes

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = HORSES
FINISH = 12
PLAYERS = ("<b>Á</b>", "=1+1", "花子")
DECK = tuple(Card(f"{a}-{b}", Move(a, 3), 2, Move(b, 1)) for a, b in permutations(HORSES, 2))
SQUARE = np.array([[0, 0], [20, 0], [20, 100], [0, 100]], np.float32)
TRACK = Track("oval", np.full((100, 260, 3), 90, np.uint8), tuple(SQUARE + np.array([20 * n, 0]) for n in range(13)))
EDITION = Edition("plain", (TRACK,), DECK)


def card(three, one):
    """The card that moves one horse 3, the phantom 2 and another horse 1."""
    return next(card for card in DECK if card.id == f"{three}-{one}")


def table(**spaces):
    return {horse: spaces.get(horse, 0) for horse in HORSES}


def jpeg(seed=0, wh=(160, 90)):
    data = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 255, (*wh[::-1], 3), np.uint8)).save(data, "JPEG")
    return data.getvalue()


def begin(journal, track, start, ranking=()):
    layout, picture = keep_track(track)
    journal.add([ev.Began(track.name, track.finish, dict(start), tuple(ranking), layout)])
    journal._buffer.add(pictures={"track": picture})


def saw(journal, turn):
    journal.add([ev.Saw(turn)])


def begun(start=None, ranking=(), players=PLAYERS, rules=DEFAULT_RULES, **more):
    journal = Journal.create(EDITION, players, rules, **more)
    begin(journal, TRACK, start or at_the_start(), ranking)
    journal.save()
    return journal


def set_bets(journal, bets):
    """As an imported record gives them: all at once, face up."""
    journal.add([ev.BetsShown(tuple(bets))])


def saved_races():
    """Every race that is listed, in full, and the reason for each that can't be read."""
    (listed, unreadable), races = summaries(), []
    for summary in listed:
        try:
            races.append(Journal.open(summary.id).race())
        except JournalError as error:
            unreadable[summary.id] = str(error)
    return races, unreadable


def whole_race(**more):
    """Turn 2 gives the phantom to a card horse and turn 4 has a repaired foul. The first player wins the bets."""
    journal, rng = begun(**more), Random(5)
    for key, played in enumerate(rng.sample(DECK, len(DECK)), 1):
        race = journal.race()
        if race.over:
            break
        before, greedy = race.positions, played.left.horse
        after = rng.choice(legal_outcomes(played, before, FINISH))
        foul = before | {greedy: before[greedy] + 5, played.right.horse: after[played.right.horse]}
        corrected = judge_turn(played, before, foul, FINISH) if key == 4 else ()
        finished = tuple(horse for horse in HORSES[::-1] if before[horse] < FINISH == after[horse])
        saw(
            journal,
            SeenTurn(key, played, foul if key == 2 else after, finished, False, corrected, None, key, key + 0.5),
        )
        journal.picture(key, "before", jpeg(key - 1))
        journal.picture(key, "after", jpeg(key))
    first, second, *_ = journal.race().ranking
    set_bets(journal, [Bet(PLAYERS[0], first, second), Bet(PLAYERS[1], first), Bet(PLAYERS[2], second)])
    return journal


def short_race(when, players, *bets, revealed=None, over=True, source=""):
    """One turn, in which the starting player fouls. Red leads green when the players stop."""
    events = [
        ev.Created(default_name(datetime.fromisoformat(when)), when, EDITION.name, DECK, tuple(players), source=source),
        ev.Began(TRACK.name, FINISH, at_the_start()),
        ev.Saw(SeenTurn(1, card(RED, GREEN), table(red=5, green=1))),
        ev.BetsShown(bets, revealed),
    ]
    journal = Journal.of(events + [ev.LinedUp()] * over)
    journal.close()
    return journal
