"""The operators beyond the paper's: each has the property that its name promises."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_1samp

import antlab
from antlab import Evolution, Settings
from antlab.gp.generation import CUT, DONOR, MUTATIONS, PARENT, POINT
from tests.gp.stage import children
from tests.naive import Ant, program_texts, tree

ROOMY = {"max_depth": 40, "initial_depth": "2-5", "max_size": 600}
few = settings(max_examples=15)
seeds = st.integers(0, 10**6)


def births(**values):
    """Each child of the second generation, with its row of origins and the parents."""
    evolution = Evolution(Settings(**{"elite": 0, "selection": "random"} | ROOMY | values))
    parents, made = evolution.advance().population.programs, evolution.advance().population
    return parents, zip(made.programs, made._members.origins, strict=True)


def size_changes(seed, population):
    parents, born = births(
        crossover_kind="size-fair", crossover=1.0, mutation=0, seed=seed, population=population
    )
    for child, origin in born:
        if origin[DONOR] >= 0:
            host, donor = parents[origin[PARENT]], parents[origin[DONOR]]
            assert child == host.replace(origin[POINT], donor.subtree(origin[CUT]))
            yield host.subtree(origin[POINT]).size, donor.subtree(origin[CUT]).size


@few
@given(seeds)
def test_size_fair_crossover_adds_at_most_twice_the_size_removed_plus_one(seed):
    assert all(added <= 2 * removed + 1 for removed, added in size_changes(seed, 80))


def test_size_fair_crossover_keeps_the_size_on_average():
    changes = [added - removed for removed, added in size_changes(1, 8000) if removed > 1]
    assert np.count_nonzero(changes) > 800
    assert ttest_1samp(changes, 0).pvalue > 1e-3


@few
@given(program_texts, seeds)
def test_size_fair_mutation_gives_a_subtree_of_half_to_one_and_a_half_the_size(text, seed):
    parent = antlab.parse(text)
    for made in children(
        text, count=20, mutation_kind="size-fair", mutation=1.0, seed=seed, **ROOMY
    ):
        child = antlab.parse(made)
        points = [
            n
            for n in range(min(parent.size, child.size))
            if not {parent.name(n), child.name(n)} & set("0123")
        ]
        assert any(
            parent.replace(n, child.subtree(n)) == child
            and 0.5 <= child.subtree(n).size / parent.subtree(n).size <= 1.5
            for n in points
        )


def test_size_fair_mutation_reaches_every_size_in_its_range():
    text = "(progn3 (progn3 move move move) (progn2 move move) (progn2 move move))"
    made = children(
        text, count=3000, series="normal", mutation_kind="size-fair", mutation=1.0, **ROOMY
    )
    assert {len(tree(each).nodes()) for each in made} == set(range(6, 17))


def test_mixed_mutation_makes_a_poisson_number_of_changes_in_the_rates_share_of_children():
    _, born = births(mutation_kind="mixed", mutation=0.5, crossover=0, seed=1, population=6000)
    counts = np.array([origin[MUTATIONS] for _, origin in born])
    for number, chance in [(0, 0.5 + 0.5 * np.exp(-4)), (4, 0.5 * np.exp(-4) * 4**4 / 24)]:
        assert binomtest((counts == number).sum(), 6000, chance).pvalue > 1e-4
    assert ttest_1samp(counts, 2).pvalue > 1e-4


def test_mixed_mutation_has_all_five_kinds_of_change():
    text = "(progn3 move (progn2 left left) right)"
    made = Counter(children(text, count=6000, series="normal", mutation_kind="mixed", mutation=1.0))
    assert made["(progn3 left (progn2 left left) right)"]  # one relabelled
    assert made["(progn3 right (if-food-ahead move move) left)"]  # all
    assert made["(progn3 (progn2 left left) move right)"]  # swapped
    assert made["(progn3 move move right)"]  # cut
    assert any(each.startswith("(progn3 move (progn2 left left) (") for each in made)  # grown


def test_forgetting_redraws_only_switched_off_nodes_and_keeps_shape_and_behaviour():
    values = {"crossover": 0, "mutation": 0, "seed": 1, "population": 200, "forget_inactive": True}
    parents, born = births(**values)
    trail, redrawn, off = antlab.load_trail("santa-fe").with_steps(60), 0, 0
    for child, origin in born:
        parent = parents[origin[PARENT]]
        differs = np.array(list(child.genes)) != list(parent.genes)
        assert child.ends == parent.ends
        assert not (differs & ~np.array(parent.inactive)).any()
        assert Ant(child, trail).actions == Ant(parent, trail).actions
        leaves = np.array(parent.inactive) & (np.array(list(parent.genes)) < 3)
        redrawn, off = redrawn + (differs & leaves).sum(), off + leaves.sum()
    assert 0.6 < redrawn / off < 0.73  # a terminal is redrawn as itself once in three


@few
@given(
    seeds,
    st.integers(1, 9),
    st.integers(1, 9),
    st.sampled_from(["child", "parent"]),
    st.sampled_from([None, "size", "steps"]),
)
def test_under_plus_the_best_of_parents_and_children_stay(seed, count, born, ties, tie_break):
    values = {"population": count, "children": born, "ties": ties, "tie_break": tie_break}
    evolution = Evolution(Settings(survival="plus", seed=seed, mutation=0.2, steps=80, **values))
    parents = evolution.advance().population.programs
    for generation in range(2, 8):
        snapshot = evolution.advance()
        pool = antlab.Population(
            snapshot.settings, 0, snapshot.population._births.children
        ).programs
        assert pool[:count] == parents

        def rank(program):
            score = antlab.score(program, steps=80)
            return score.remaining, {None: 0, "size": program.size, "steps": score.steps}[tie_break]

        in_turn = pool[count:] + parents if ties == "child" else pool
        parents = snapshot.population.programs
        assert list(parents) == sorted(in_turn, key=rank)[:count]
        assert snapshot.individuals == count + born * (generation - 1)
        assert rank(snapshot.program) == rank(parents[0])


@pytest.mark.parametrize("tie_break", ["size", "steps"])
def test_the_tie_break_decides_the_elite_and_the_result_but_not_the_cost(tie_break):
    settings = Settings(
        seed=3, tie_break=tie_break, stop_on_solution=False, trail="generated:3,length=12"
    )
    evolution, seen, first = Evolution(settings), [], None
    for _ in range(60):
        snapshot = evolution.advance()
        if seen:
            assert seen_key(snapshot.population, tie_break)[0] == min(seen)
        seen += seen_key(snapshot.population, tie_break)
        first = first or (snapshot.solved and snapshot.generation)
    steps = Ant(snapshot.program, settings.trails[0]).score[2]
    assert (0, snapshot.program.size if tie_break == "size" else steps) == min(seen)
    assert (snapshot.found_in, snapshot.cost) == (first, 150 * first)


def seen_key(population, tie_break):
    ties = population.sizes if tie_break == "size" else population.steps
    return list(zip(population.remaining.tolist(), ties.tolist(), strict=True))
