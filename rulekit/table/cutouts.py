"""The boards for paper: what lies still, and apart from it each part that turns, to be cut out and pinned on."""

from copy import copy
from dataclasses import replace

from rulekit.report.board import Disc, Path, Picture
from rulekit.report.layout import Pivot
from rulekit.table.boards import Boards

_MARGIN = 4


def cut_out(boards: Boards, disc: Disc | None) -> Boards:
    """What turns with a disc, or with None what never turns. The discs that lie on it are left blank."""
    whole, pivot = boards.picture, disc.pivot if disc else None
    part, picture = copy(boards), copy(whole)
    part.picture, part.cells = picture, [cell for cell in boards.cells if cell.space.spot.pivot is pivot]
    picture.discs = [one for one in whole.discs if one is disc or one.pivot.parent is pivot]
    picture.paths = list({path.line: path for one in whole.paths for path in _on(whole, one, pivot)}.values())
    picture.path_numbers = {path: number for number, path in enumerate(picture.paths)}
    if disc:
        reach = (disc.pivot.radius + _MARGIN) * (1 + 1j)
        picture.corner, picture.size = disc.at - reach, 2 * reach
        picture.arrows, picture.captions, part.coordinates, part.titles, part.backdrops = [], [], [], [], []
    return part


def _on(picture: Picture, path: Path, pivot: Pivot | None) -> list[Path]:
    """A path that leaves a part runs to the rim on both sides, so that its halves meet when it is open."""
    ends = [picture.spaces[number - 1] for number in (path.start, path.end)]
    here = [space for space in ends if space.spot.pivot is pivot]
    if len(here) != 1:
        return [replace(path, state="closed" if path.state == "gone" else path.state)] if here else []
    # The rim is that of a disc which lies on this part and holds the other end, or else this part's own.
    other = ends[ends[0] is here[0]].spot.pivot
    while other and other.parent is not pivot:
        other = other.parent
    disc = next(one for one in picture.discs if one.pivot is (other or pivot))
    way = here[0].at - disc.at or 1
    start, end = here[0].at, disc.at + way / abs(way) * disc.pivot.radius
    line = f"M{start.real:.1f},{start.imag:.1f} L{end.real:.1f},{end.imag:.1f}"
    return [replace(path, state="open", one_way=False, line=line)]
