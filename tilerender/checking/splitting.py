"""Splits a region of one label into tiles, and tells whether there is only one way."""

from collections.abc import Sequence

_SPARE_STEPS = 100_000


class Splitter:
    """An exact-cover search over cells numbered `row * width + col`.

    The board must have a spare column, so that no tile wraps round. All regions share one
    allowance of wasted steps, which grows with their size: the work stays linear.
    """

    def __init__(self, width: int) -> None:
        self.gave_up = False
        self._allowance = _SPARE_STEPS
        box = (0, 1, width, width + 1)
        # Twelve tiles could cover a cell. Each is the other two cells, the box and the notch.
        self._covers = [
            (*(box[q] - box[own] for q in range(4) if q not in (own, notch)), -box[own], notch)
            for notch in range(4)
            for own in range(4)
            if own != notch
        ]
        self._near = sorted({offset for cover in self._covers for offset in cover[:2]})

    def find_ways(self, region: Sequence[int]) -> list[list[tuple[int, int]]]:
        """Returns up to two ways, each a list of (box, notch). See `gave_up` if there are fewer."""
        self._allowance += len(region)
        self.gave_up = False
        free, cells = set(region), sorted(region)
        found: list[list[tuple[int, int]]] = []
        laid: list[tuple[int, ...]] = []
        choices: list[tuple[int, int, int, list[tuple[int, ...]]]] = []
        suspects, scanned = cells[::-1], 0
        while True:
            cell, options = self._find_forced_cell(suspects, free)
            if cell is None and free:
                while cells[scanned] not in free:
                    scanned += 1
                cell = cells[scanned]
                options = self._list_options(cell, free)
            if cell is None:
                found.append([(tile[3], tile[4]) for tile in laid])
            if not options:
                if len(found) == 2 or not choices or self._allowance < 0:
                    self.gave_up = len(found) < 2 and bool(choices)
                    return found
                depth, scanned, cell, options = choices.pop()
                self._allowance -= len(laid) - depth
                free.update(spot for tile in laid[depth:] for spot in tile[:3])
                del laid[depth:], suspects[:]
            assert cell is not None
            first, second, box, notch = options.pop()
            if options:
                choices.append((len(laid), scanned, cell, options))
            covered = cell, cell + first, cell + second
            laid.append((*covered, cell + box, notch))
            free.difference_update(covered)
            suspects += free.intersection([spot + step for spot in covered for step in self._near])

    def _find_forced_cell(
        self, suspects: list[int], free: set[int]
    ) -> tuple[int | None, list[tuple[int, ...]]]:
        """Returns a cell that at most one tile can cover, with that tile."""
        while suspects:
            if (cell := suspects.pop()) in free and len(
                options := self._list_options(cell, free)
            ) < 2:
                return cell, options
        return None, []

    def _list_options(self, cell: int, free: set[int]) -> list[tuple[int, ...]]:
        return [
            cover for cover in self._covers if cell + cover[0] in free and cell + cover[1] in free
        ]
