"""Puts the spaces that the model sees in race order, and says what is doubtful about that."""

from collections import defaultdict
from itertools import pairwise

import cv2
import numpy as np

from derby.teach.track.maps import Map, Maps
from derby.teach.track.proposal import doubts
from derby.teach.track.proposal.numbers import Numbers
from derby.teach.track.regions import grown, means
from derby.teach.track.spaces import space_regions
from vision.reading import Array, Picture

GAP = 8  # px of a map by which regions grow to meet their neighbours, as between stepping stones
FULL_BORDER = 0.75  # what the BORDER map reaches on a border that the model is sure of
WEAKEST_LINK = 0.08  # of a sure border; regions with less between them don't follow each other
LINK_COST = 0.4  # a fainter one makes a chain less likely, not more
CLEAR_LINK = 0.55  # and one fainter than this is doubtful
BEAM = 200  # chains that are followed at once
END_WEIGHT = 6.0  # the log of how much likelier a chain is for beginning on a sure start, or ending on a sure finish
CLEAR_END = 0.3  # the mean of the START or FINISH map on a space that is one
FINISH_PARTS = 3  # regions into which a finish may be cut
TRACE = 0.03  # the mean of the FINISH map on such a part
CLEAR_LEAD = 2.5  # the log of how much likelier the race must be to run this way than any other
MISCOUNT = 3.0  # the log of the odds against a space too many or too few, which must not turn the race round
FEWEST_SPACES, FEW_SPACES = 5, 8  # less is no track at all, and a doubtful one
INSIDE = 11  # px from its outline, beyond which a space has no border in it
HIDDEN_BORDER = 0.2  # of a usual border: this much inside a space may be one that was missed
SURE_TRACK = 0.85  # of the TRACK map
LEFT_OVER = 0.4  # of a usual space's area: this much track beside the course may be part of it
HALVED = 1.25  # times the area of the spaces before and after them: two with less may be one, cut by the fold
ODD_SIZE = 1.7  # times the area of both its neighbours, or as much less

Links = dict[int, dict[int, float]]  # from 0 to 1: how clearly one region follows another
Chain = tuple[int, ...]


def find_course(picture: Picture, maps: Maps) -> tuple[list[Array], list[str]]:
    """A mask for each space from the start to the finish, or none, and the doubts."""
    labels, border = space_regions(maps), maps[Map.BORDER]
    links, border_length = _links(labels, border)
    starts, finishes = means(labels, maps[Map.START]), means(labels, maps[Map.FINISH])
    longest = _longest_chain(links, starts + finishes)
    if len(longest) < FEWEST_SPACES:
        return [], [doubts.NO_TRACK]
    numbers = Numbers(picture, maps, labels)

    def likelihood(chain: Chain) -> float:
        steps = sum(np.log(links[one][other]) for one, other in pairwise(chain))
        counted = max(numbers.fits(chain, first).sum() - MISCOUNT * abs(first) for first in (-1, 0, 1))
        return END_WEIGHT * (starts[chain[0]] + finishes[list(chain[-FINISH_PARTS:])].max()) + steps + counted

    ways = [longest]
    if longest[0] in links[longest[-1]]:  # a loop, which may begin anywhere
        ways = [longest[at:] + longest[:at] for at in range(len(longest))]
    chain, other, *_ = sorted([*ways, *(way[::-1] for way in ways)], key=likelihood, reverse=True)
    lead = likelihood(chain) - likelihood(other)
    # A chequered band or a fold may cut the finish in parts. It begins at the first line.
    is_finish = finishes > max(CLEAR_END, finishes[list(chain)].max() / 2)
    last = next((at for at in range(len(chain) - FINISH_PARTS, len(chain)) if is_finish[chain[at]]), len(chain) - 1)
    chain, rest = chain[: last + 1], chain[last + 1 :]
    has_start, has_finish = starts[chain[0]] > CLEAR_END, is_finish[chain[-1]]
    beyond = [region for region in (*rest, *links[chain[-1]]) if region not in chain and finishes[region] > TRACE]
    labels[np.isin(labels, beyond) & has_finish] = chain[-1]
    if not has_start and not has_finish and numbers.fits(chain).sum() < CLEAR_LEAD:
        return [], [doubts.NO_TRACK]

    for space in _halved(labels, chain):
        kept, half = sorted(chain[space - 1 : space + 1], key=lambda region: -np.count_nonzero(labels == region))
        whole = tuple(region for region in chain if region != half)
        if numbers.slip(chain) is not None and numbers.slip(whole) is None:  # size and numbers agree: it is the fold
            labels[labels == half], chain = kept, whole
            links, border = _links(labels, border)[0], border * (labels != kept)
            break
    slip, left_over = numbers.slip(chain), _left_over(maps[Map.TRACK], labels, chain)
    raised = {
        doubts.START: not has_start or starts[chain[1]] > CLEAR_END,
        doubts.DIRECTION: has_start and lead < CLEAR_LEAD,
        doubts.FINISH: is_finish[list(chain[:-1])].any() or not (has_finish or numbers.fits(chain).sum() > CLEAR_LEAD),
        doubts.FEW_SPACES: len(chain) < FEW_SPACES,
        doubts.LEFT_OVER: left_over > LEFT_OVER,
        doubts.NUMBERS.format(space=slip): slip is not None,
    }
    odd = doubts.about_spaces(_odd_spaces(border, labels, chain, links, border_length))
    return [labels == region for region in chain], [doubt for doubt, is_raised in raised.items() if is_raised] + odd


def _links(labels: Array, border: Array) -> tuple[Links, float]:
    """Also the length of a usual border, in px."""
    wide = grown(labels, GAP).astype(int)
    contacts = defaultdict(list)
    for here, there in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        meet = (wide[here] != wide[there]) & (wide[here] > 0) & (wide[there] > 0)
        for one, other, strength in zip(
            *(part[meet].tolist() for part in (wide[here], wide[there], border[here])), strict=True
        ):
            contacts[min(one, other), max(one, other)].append(strength / FULL_BORDER)
    lengths = [sum(strengths) for strengths in contacts.values() if np.median(strengths) > CLEAR_LINK]
    usual = float(np.median(lengths)) if lengths else np.inf
    links: Links = defaultdict(dict)
    for (one, other), strengths in contacts.items():
        # Regions that only touch at a corner have too little border between them, however clear it is.
        link = min(1, float(np.median(strengths)), 2 * sum(strengths) / usual)
        if link > WEAKEST_LINK:
            links[one][other] = links[other][one] = link
    return links, usual


def _longest_chain(links: Links, ends: Array) -> Chain:
    """A beam search. Clear links add to a chain's score, and faint ones are taken only to reach more."""
    beam: list[tuple[float, Chain]] = [(ends[region], (region,)) for region in links]
    best: tuple[float, Chain] = (0, ())
    while beam:
        best = max(best, *((score + ends[chain[-1]], chain) for score, chain in beam))
        longer = (
            (score + link - LINK_COST, (*chain, region))
            for score, chain in beam
            for region, link in links[chain[-1]].items()
            if region not in chain
        )
        beam = sorted(longer, reverse=True)[:BEAM]
    return best[1]


def _left_over(track: Array, labels: Array, chain: Chain) -> float:
    """The most track in one piece that touches the course and is no part of it, in usual spaces."""
    on_course = np.isin(labels, chain).astype(np.uint8)
    pieces = cv2.connectedComponents(((track > SURE_TRACK) & (on_course == 0)).astype(np.uint8))[1]
    touching = np.unique(pieces[cv2.dilate(on_course, np.ones((2 * GAP, 2 * GAP))) > 0])
    largest = np.bincount(pieces.ravel())[touching[touching > 0]].max(initial=0)
    return float(largest / np.median(np.bincount(labels.ravel())[list(chain)]))


def _halved(labels: Array, chain: Chain) -> list[int]:
    """The spaces that, with the one before, are no larger than their neighbours."""
    areas = np.bincount(labels.ravel())[list(chain)]
    return [n for n in range(2, len(chain) - 1) if areas[n - 1] + areas[n] < HALVED * min(areas[n - 2], areas[n + 1])]


def _odd_spaces(border: Array, labels: Array, chain: Chain, links: Links, border_length: float) -> list[int]:
    """Those with a faint border before them, a trace of one inside them, or a size unlike their neighbours'."""
    square = np.ones((2 * INSIDE + 1, 2 * INSIDE + 1))
    inside = cv2.erode(labels, square) == cv2.dilate(labels, square)
    ridge = inside & (border > CLEAR_LINK * FULL_BORDER / 2)
    hidden = np.bincount(labels[ridge], border[ridge], labels.max() + 1) / (INSIDE * border_length)
    areas = np.bincount(labels.ravel())[list(chain)]
    odd, halved = [], _halved(labels, chain)
    for space, region in enumerate(chain):
        faint = space > 0 and links[chain[space - 1]][region] < CLEAR_LINK
        ratios = areas[space] / areas[[space - 1, space + 1]] if 0 < space < len(chain) - 1 else np.ones(1)
        crossed = space < len(chain) - 1 and hidden[region] > HIDDEN_BORDER  # a finish is full of lines
        if faint or space in halved or crossed or ratios.min() > ODD_SIZE or ratios.max() < 1 / ODD_SIZE:
            odd.append(space)
    return odd
