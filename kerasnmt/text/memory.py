"""A translation memory: sentences that hosts answer from `Info.memory`, without the model."""

from collections.abc import Iterable

from kerasnmt.errors import InputError
from kerasnmt.text.normalize import normalize

# Of UTF-8, on both sides together. Hosts read all of it whenever they open the export.
MOST_STORED_BYTES = 512 * 1024


def storable(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The pairs as `Info.memory` holds them. Of two translations of a source, the last wins."""
    stored: dict[str, str] = {}
    size = 0
    for pair in pairs:
        source, target = (normalize(side) if isinstance(side, str) else "" for side in pair)
        if not (source and target):
            raise InputError(f"The memory's pair {pair!r:.80} needs text on both sides.")
        replaced = source + stored[source] if source in stored else ""
        size += len((source + target).encode()) - len(replaced.encode())
        stored[source] = target
        if size > MOST_STORED_BYTES:
            raise InputError(
                f"An export's memory holds up to {MOST_STORED_BYTES:,} bytes, which the first "
                f"{len(stored):,} pairs already exceed. Keep the sentences that the model gets "
                "wrong, and teach it the others with train --init."
            )
    return stored
