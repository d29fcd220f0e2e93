"""Shares a generation's walks among threads, each taking some of the trails."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise

import numpy as np

from antlab.arrays import Bits, Indices
from antlab.compiler.jit import kernel
from antlab.compiler.watch import Watch, new_watch
from antlab.problems.ant.controller import Table
from antlab.problems.ant.walk import Lanes, new_lanes, walk_trails
from antlab.problems.ant.world import World
from antlab.threads import cores

# Waking a thread takes as long as a generation's ants take to walk some thousand steps each.
_STEPS_A_THREAD = 8_000


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores(), "antlab-walks")


@kernel
def _walk(
    watch: Watch,
    world: World,
    first: int,
    end: int,
    tables: Table,
    states: Indices,
    lanes: Lanes,
    shortcuts: bool,
) -> None:
    walk_trails(watch, world, first, end, tables, states, lanes, shortcuts)


def crew_for(
    world: World, tables: Table, states: Indices, eaten: Bits, threads: int, shortcuts: bool
) -> Callable[[int, int, int], None] | None:
    """What walks the first so many of `states` on all trails, unless one thread is quicker."""
    steps = np.cumsum(world.budgets)
    threads = min(threads, len(steps), int(steps[-1]) // _STEPS_A_THREAD)
    if threads < 2:
        return None
    ends = steps.searchsorted(steps[-1] * np.arange(1, threads + 1) // threads) + 1
    shares = [(*bounds, new_lanes(world)) for bounds in pairwise([0, *ends.tolist()])]

    def walk_share(share: tuple[int, int, Lanes], count: int, look: int) -> None:
        first, end, lanes = share
        _walk(new_watch(look), world, first, end, tables, states[:count], lanes, shortcuts)

    def walk_all(count: int, look: int, _: int) -> None:
        futures = [_pool().submit(walk_share, share, count, look) for share in shares[1:]]
        try:
            walk_share(shares[0], count, look)
            for future, share in zip(futures, shares[1:], strict=True):
                # Other runs may keep the pool busy.
                walk_share(share, count, look) if future.cancel() else future.result()
        except BaseException:
            wait([future for future in futures if not future.cancel()])
            raise
        eaten[:count] = np.bitwise_or.reduce([lanes.eaten[:count] for *_, lanes in shares])

    return walk_all
