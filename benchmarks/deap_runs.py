"""Workloads in DEAP, written as its users write them: `gp.compile` and a Python fitness."""

import operator
import random
from collections.abc import Callable
from functools import partial
from typing import Any

from deap import algorithms, base, creator, gp, tools

from antlab import Settings, Trail

creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Program", gp.PrimitiveTree, fitness=creator.Error)


class Ant:
    def __init__(self, trail: Trail) -> None:
        self.trail = trail

    def remaining_after(self, routine: Any) -> int:
        self.food, self.steps = set(self.trail.food), self.trail.steps
        (self.x, self.y), self.dx, self.dy = self.trail.start, 1, 0
        while self.steps > 0 and self.food:
            routine()
        return len(self.food)

    def ahead(self) -> tuple[int, int]:
        return (self.x + self.dx) % self.trail.width, (self.y + self.dy) % self.trail.height

    def move(self) -> None:
        if self.steps > 0:
            self.steps -= 1
            self.x, self.y = cell = self.ahead()
            self.food.discard(cell)

    def turn(self, sense: int) -> None:
        self.steps -= 1
        self.dx, self.dy = -sense * self.dy, sense * self.dx

    def if_food_ahead(self, yes: Any, no: Any) -> Any:
        return lambda: yes() if self.ahead() in self.food else no()


def progn(*parts: Any) -> Any:
    def run() -> None:
        for part in parts:
            part()

    return run


def mutate_nodes(program: Any, rate: float, primitives: Any) -> tuple[Any]:
    for index, node in enumerate(program):
        if random.random() < rate:
            kin = [*primitives.terminals[object], *primitives.primitives[object]]
            if others := [k for k in kin if k.arity == node.arity and k.name != node.name]:
                program[index] = random.choice(others)
                del program.fitness.values
    return (program,)


def run_ant(settings: Settings, seed: int) -> float:
    ant, primitives = Ant(settings.trails[0]), gp.PrimitiveSet("ant", 0)
    primitives.addPrimitive(ant.if_food_ahead, 2)
    primitives.addPrimitive(progn, 2, name="progn2")
    primitives.addPrimitive(progn, 3, name="progn3")
    primitives.addTerminal(ant.move, name="move")
    primitives.addTerminal(partial(ant.turn, -1), name="left")
    primitives.addTerminal(partial(ant.turn, 1), name="right")
    return run(settings, seed, primitives, ant.remaining_after)


def run(settings: Settings, seed: int, primitives: Any, error: Callable[[Any], float]) -> float:
    """One whole run. Returns the mean size of its trees."""
    random.seed(seed)
    # DEAP counts depth in edges.
    least, greatest = (depth - 1 for depth in settings.initial_depths)
    toolbox = base.Toolbox()
    if settings.function_points is None:
        toolbox.register("mate", gp.cxOnePoint)
    else:
        toolbox.register("mate", gp.cxOnePointLeafBiased, termpb=1 - settings.function_points)
    toolbox.decorate(
        "mate", gp.staticLimit(operator.attrgetter("height"), settings.depth_limit - 1)
    )

    population = [
        creator.Program(gp.genHalfAndHalf(primitives, least, greatest))
        for _ in range(settings.population)
    ]
    nodes = 0
    for generation in range(settings.generations):
        if generation:
            count = settings.population - settings.elite
            parents = tools.selTournament(population, count, settings.tournament_size)
            children = algorithms.varAnd(parents, toolbox, settings.crossover, 0)
            for child in children if settings.mutation else ():
                mutate_nodes(child, settings.mutation, primitives)
            population = tools.selBest(population, settings.elite) + children
        for program in population:
            nodes += len(program)
            if not program.fitness.valid:
                program.fitness.values = (error(gp.compile(program, primitives)),)
    return nodes / settings.budget
