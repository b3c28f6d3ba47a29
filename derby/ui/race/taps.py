"""What is asked where no camera can tell: each turn, the result, and the betting cards."""

from functools import partial

from derby.journal.journal import Journal
from derby.language import N_, _, listed, place_name
from derby.referee.race import Race, Turn, phantom_horse
from derby.referee.short_bets import BetsQuestion, Slip
from derby.ui.race.prompts import Answer, Part, Prompt
from engine import HORSES, Card, bets_each, legal_outcomes

ONE_TAP = 2  # bets. With no more in question, every answer has a button of its own


def turn_prompt(journal: Journal, race: Race) -> Prompt | None:
    """The card, and then the phantom's horse. A turn that the camera left unfinished is finished in the same way."""
    if race.over or not race.begun:
        return None
    last = race.turns[-1] if race.turns else None
    asked = f"{race.id}/turn/{len(race.turns)}/{journal.revision}"
    if last and last.card and not last.complete:
        return _phantom_prompt(journal, race, last, last.card, asked)
    in_this_deal = race.turns[len(race.turns) - len(race.turns) % max(1, race.turns_in_a_deal) :]
    played = {turn.card for turn in in_this_deal}
    # Of twins, one that is still in somebody's hand is offered.
    cards = {str(card): card for card in sorted(race.deck, key=lambda card: card not in played)}.values()
    answers = [
        Answer("", partial(journal.tap_card, card), {"card": card}, look="faint" * (card in played))
        for card in sorted(cards, key=lambda card: [(HORSES.index(each.horse)) for each in card.printed])
    ]
    text = _("Which card did {player} play?").format(player=race.whose_turn) if race.whose_turn else _("Which card?")
    return Prompt(asked, text, tuple(answers))


def _phantom_prompt(journal: Journal, race: Race, turn: Turn, card: Card, asked: str) -> Prompt:
    fair = legal_outcomes(card, turn.before, race.finish, race.rules)
    answers = [
        Answer("" if horse else N_("No horse"), partial(journal.tap_phantom, turn.key, horse), {"horse": horse or ""})
        for horse in (phantom_horse(card, turn.before, each) for each in fair)
    ]
    return Prompt(asked, _("Which horse took the phantom's {steps}?").format(steps=card.phantom), tuple(answers))


def result_prompt(journal: Journal, race: Race) -> Prompt | None:
    if (order := race.result) is None or race.over:
        return None
    answers = [
        Answer("", partial(journal.give_result, (*order, horse)), {"horse": horse})
        for horse in HORSES
        if horse not in order
    ]
    text = _("Which horse came {place}?").format(place=place_name(len(order) + 1))
    so_far = _("So far: {horses}.").format(horses=listed(order, ",")) if order else ""
    cancel = Answer(N_("Cancel"), journal.reopen)
    return Prompt(f"{race.id}/result/{journal.revision}", text, (*answers, cancel), so_far)


def bets_prompt(journal: Journal, race: Race) -> Prompt | None:
    """The short bets' next question or, if the bets are being entered in full, the reveal."""
    if (asked := race.bets_question) is None:
        reveal = Answer(N_("Reveal the winner"), journal.reveal, look="main")
        ready = race.awaits_bets and race.bets
        return Prompt(f"{race.id}/reveal/{journal.revision}", _("Are all the bets in?"), (reveal,)) if ready else None
    text = _("Whose {place} lay by {horse}?").format(place=place_name(asked.place), horse=asked.horse)
    out = _("Leave out any colour whose {places} lay by another horse.")
    hint = out.format(places=listed(map(place_name, asked.without), "or")) if asked.without else ""
    answers = _one_tap(journal, race, asked) if len(asked.among) <= ONE_TAP else _ticking(journal, race, asked)
    return Prompt(f"{race.id}/bets/{asked.step}/{asked.place}/{asked.horse}", text, tuple(answers), hint)


def _one_tap(journal: Journal, race: Race, asked: BetsQuestion) -> list[Answer]:
    answers = [Answer("", partial(journal.find_cards, [slip], True), _holder(race, slip), " ") for slip in asked.among]
    both = [Answer(N_("Both"), partial(journal.find_cards, asked.among, True))] * (len(answers) > 1)
    return [*answers, *both, Answer(N_("Nobody's"), partial(journal.find_cards, (), True))]


def _ticking(journal: Journal, race: Race, asked: BetsQuestion) -> list[Answer]:
    chosen, answers = set(asked.chosen), []
    for slip in asked.among:
        tick = partial(journal.find_cards, chosen ^ {slip}, False)
        answers.append(Answer("", tick, _holder(race, slip), " ", "chosen" * (slip in chosen)))
    done = N_("That is all") if chosen else N_("Nobody's")
    return [*answers, Answer(done, partial(journal.find_cards, chosen, True), look="main" * bool(chosen))]


def _holder(race: Race, slip: Slip) -> dict[str, Part]:
    player, number = slip
    colours = race.colours[player][number :: bets_each(len(race.players), race.rules)]
    return {**{colour.value: colour for colour in colours}, "player": player}
