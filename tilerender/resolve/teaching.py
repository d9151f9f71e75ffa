"""From the options to the colours and labels of cells."""

from ..model.errors import InputError
from ..model.shading import PLAIN, Shading
from ..model.vocabulary import count_of
from ..options.table import Options


def resolve_shading(options: Options) -> Shading | None:
    shading, labels = options.shade or Shading(), options.cell_labels
    if options.shade_colours and not options.shade:
        raise InputError("shade-colours needs a pattern; add --shade three, say")
    colours, needed = options.shade_colours or shading.colours, len(shading.symbols)
    if 0 < len(colours) < needed:
        raise InputError(
            f"shade-colours: the pattern has {needed} symbols, but there "
            f"{'are' if colours[1:] else 'is'} only {count_of(len(colours), 'colour')}"
        )
    if labels == ():
        if shading.symbols in ([], [PLAIN]):
            raise InputError("cell-labels: give a pattern such as 12/21, or add --shade three")
        labels = shading.pattern
    return (
        shading._replace(colours=colours, labels=labels or ()) if options.shade or labels else None
    )
