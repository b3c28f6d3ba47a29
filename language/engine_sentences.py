"""What `engine` says, for the catalogues. It can't mark its own sentences, since it needs the standard library only."""

from language.catalogues import N_

SENTENCES = (
    N_("Phantom on a card horse"),
    N_("Phantom skipped"),
    N_("Phantom's distance wrong"),
    N_("Phantom split"),
    N_("Wrong distance"),
    N_("{moves}, phantom {steps}, {other_horse} {number}"),
    N_("Still to move: {moves}."),
    N_("Still to move: the phantom's {steps} on {horses}."),
    N_("Still to move: {moves} and the phantom's {steps} on {horses}."),
    N_("Deal {count} cards each."),
    N_("Deal {count} cards each and put {number} away unseen."),
    N_("Each player takes {count} colours."),
    N_("Out: it names {horse} to win, and {horse} came {rank}."),
    N_("Out."),
    N_("Out: it has nothing right."),
    N_("Its right third counts for nothing after a wrong second."),
    N_("Wins, with {places} place right."),
    N_("Shares the win, with {places} place right."),
    N_("Has {places} place right, but is beaten by a bet with {decider} place right."),
    N_("The phantom may be spent on a horse that has finished"),
    N_("When the cards run out, rank the rest by position instead of dealing again"),
    N_("A right third place counts for nothing after a wrong second"),
    N_("One bet a player, even with two or three colours each"),
    N_("{player} has {count} bets, but a player may have only {number}"),
    N_("a card's numbers run from 0 to {number}, not {steps}"),
    N_("a card shows two different horses, not {horse} twice"),
    N_("the game is for {least} to {most} players, not {count}"),
)
