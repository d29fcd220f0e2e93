"""Which node of a changed tree is which of the tree before, told from the two trees alone."""

from antlab.program import Program

NEW = -1


def changed_subtree(before: Program, after: Program) -> int:
    """The root of the smallest subtree that holds all of the change. Both trees have it there."""
    node = 0
    while before.genes[node] == after.genes[node]:
        pairs = zip(before.children(node), after.children(node), strict=True)
        changed = [old for old, new in pairs if genes_at(before, old) != genes_at(after, new)]
        if len(changed) != 1:
            break
        node = changed[0]
    return node


def genes_at(program: Program, node: int) -> bytes:
    return program.genes[node : program.ends[node]]


def align(
    before: Program, after: Program, root: int, donor: Program | None, *, moves: bool
) -> list[int]:
    """For each node of `after`'s subtree at `root`, its node in `before`, or NEW.

    The donor's nodes are numbered on from `before`'s. Where code `moves`, a changed subtree that
    stands whole in the donor, or elsewhere under `root`, is taken to have come from there.
    """
    sources, waiting = [NEW] * (after.ends[root] - root), [(root, root)]
    arities = before.primitives.arities
    while waiting:
        old, new = waiting.pop()
        genes, pairs = genes_at(after, new), []
        if old != NEW and arities[before.genes[old]] == arities[after.genes[new]]:
            pairs = list(zip(before.children(old), after.children(new), strict=True))
        found = old if old != NEW and genes == genes_at(before, old) else NEW
        # In prefix order, any stretch that spells a whole tree is a subtree.
        if found == NEW and donor and genes in donor.genes:
            found = before.size + donor.genes.index(genes)
        if found == NEW and moves and new != root:
            found = before.genes.find(genes, root, before.ends[root])
        if found != NEW:
            sources[new - root : new - root + len(genes)] = range(found, found + len(genes))
            continue
        if pairs and before.genes[old] == after.genes[new]:
            sources[new - root] = old
        waiting += pairs or [(NEW, child) for child in after.children(new)]
    return sources
