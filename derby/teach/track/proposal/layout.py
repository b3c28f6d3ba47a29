"""From a board's squared picture to everything that is marked on it."""

from dataclasses import dataclass, field

from derby.teach.track.maps import read_board
from derby.teach.track.proposal import doubts
from derby.teach.track.proposal.course import find_course
from derby.teach.track.regions import middle, outline
from derby.teach.track.slots import find_slots
from derby.teach.track.stalls import find_stalls
from engine import Horse
from vision.reading import Array, Picture, Point


@dataclass(frozen=True, eq=False)
class Layout:
    """In pixels of the picture. With no track found, there is only the doubt that says so."""

    spaces: list[Array] = field(default_factory=list)
    middles: list[Array] = field(default_factory=list)
    stalls: dict[Horse, Point] = field(default_factory=dict)
    slots: list[Array] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def propose_layout(picture: Picture) -> Layout:
    maps = read_board(picture)
    regions, doubtful = find_course(picture, maps)
    if not regions:
        return Layout(doubts=doubtful)
    spaces = [maps.to_picture(outline(region)) for region in regions]
    middles = [maps.to_picture(middle(region)) for region in regions]
    stalls = find_stalls(picture, maps, spaces[0])
    slots, in_order = find_slots(maps)
    if not stalls and doubts.START not in doubtful:
        doubtful.append(doubts.STALLS)
    if not in_order:
        doubtful.append(doubts.RANKING_ORDER if slots else doubts.NO_RANKING)
    return Layout(spaces, middles, stalls, slots, doubtful)
