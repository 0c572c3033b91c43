"""Prints the tables of docs/internals/scaling.md that come from its model."""

from math import comb, expm1

# Assumed for one GPU: bytes a second on its link, seconds a message, and arcs a second in PageRank.
BANDWIDTH, LATENCY, SPEED = 25e9, 1e-6, 50e9


def touched(scale: int, parts: int) -> float:
    """The nodes of a Kronecker graph that have an arc into a given one of `parts` random parts."""
    arcs = 32 << scale
    return sum(comb(scale, ones) * -expm1(-arcs * 0.76 ** (scale - ones) * 0.24**ones / parts)
               for ones in range(scale + 1))


def ghosts(scale: int, ranks: int) -> float:
    return (ranks - 1) * touched(scale, ranks)


for ranks in (2, 4, 8, 16):
    print(f"2^20 nodes on {ranks} ranks: {ghosts(20, ranks):,.0f} ghosts")
for ranks in (64, 1024, 4096):
    arcs, own, each = 2**36 / ranks, touched(31, 1) / ranks, ghosts(31, ranks) / ranks
    # Two notices and one exchange, each with a message to every other rank.
    waiting = 3 * (ranks - 1) * LATENCY
    print(f"\n2^36 arcs on {ranks} GPUs; for each:",
          f"arcs {arcs / 1e6:,.0f} M, ghosts {each / 1e6:,.1f} M, {each / arcs:.2f} an arc",
          f"memory for PageRank {(4 * arcs + 36 * own + 20 * each) / 1e9:.2f} GB",
          f"pull {each / 8e6:.1f} MB, {(each / 8 / BANDWIDTH + waiting) * 1e3:.1f} ms",
          f"PageRank {4 * each / 1e6:.0f} MB, {(4 * each / BANDWIDTH + waiting) * 1e3:.1f} ms, "
          f"and {arcs / SPEED * 1e3:.1f} ms of work", sep="\n  ")
