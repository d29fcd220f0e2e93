"""A second ant, recursive and slow, that shares no code with antlab. It reads program text."""

import contextlib
from collections import Counter
from dataclasses import dataclass, field

from hypothesis import strategies as st

DIRECTIONS = {"east": (1, 0), "south": (0, 1), "west": (-1, 0), "north": (0, -1)}


@dataclass
class Node:
    name: str
    index: int
    children: list = field(default_factory=list)

    def nodes(self):
        return [self, *(node for child in self.children for node in child.nodes())]

    def depth(self):
        return 1 + max((child.depth() for child in self.children), default=0)


def tree(program):
    words = str(program).replace("(", " ( ").replace(")", " ) ").split()[::-1]
    count = 0

    def read():
        nonlocal count
        is_call = words[-1] == "(" and words.pop()
        node = Node(words.pop(), count)
        count += 1
        while is_call and words[-1] != ")":
            node.children.append(read())
        if is_call:
            words.pop()
        return node

    return read()


def numbered(trail):
    def distance(cell):
        dx, dy = abs(cell[0] - order[-1][0]), abs(cell[1] - order[-1][1])
        return min(dx, trail.width - dx) + min(dy, trail.height - dy)

    order, left = [trail.start], list(trail.food)
    while left:
        order.append(min(left, key=distance))
        left.remove(order[-1])
    return order[1:]


class Done(Exception):
    pass


class Ant:
    """Walks at once. Then `actions`, `actors`, `poses`, `meals` and `visits` tell what it did."""

    def __init__(self, program, trail):
        self.trail, self.food = trail, set(trail.food)
        (self.x, self.y), (self.dx, self.dy) = trail.start, DIRECTIONS[trail.heading]
        self.actions, self.actors, self.poses = [], [], [(self.x, self.y, self.dx, self.dy)]
        self.meals, self.visits = {}, Counter()
        self.order = numbered(trail) if trail.food_ahead else []
        self.hidden = set(self.order[trail.food_ahead :])
        root, before = tree(program), -1
        with contextlib.suppress(Done):
            while self.food and before != len(self.actions):
                before = len(self.actions)
                self.run(root)

    @property
    def score(self):
        return len(self.meals), len(self.food), len(self.actions)

    def ahead(self):
        return (self.x + self.dx) % self.trail.width, (self.y + self.dy) % self.trail.height

    def has_food(self, cell):
        return cell in self.food and cell not in self.hidden

    def run(self, node):
        self.visits[node.index] += 1
        if node.name == "if-food-ahead":
            self.run(node.children[0 if self.has_food(self.ahead()) else 1])
        elif node.name == "neut-progn":
            chooser, a, b = node.children
            self.visits[chooser.index] += 1
            for child in {"0": [], "1": [a], "2": [b], "3": [a, b]}[chooser.name]:
                self.run(child)
        elif node.children:
            for child in node.children:
                self.run(child)
        else:
            self.act(node)

    def act(self, node):
        self.actions.append(node.name)
        self.actors.append(node.index)
        if node.name == "left":
            self.dx, self.dy = self.dy, -self.dx
        elif node.name == "right":
            self.dx, self.dy = -self.dy, self.dx
        else:
            self.x, self.y = self.ahead()
            if self.has_food((self.x, self.y)):
                if self.hidden:
                    number = self.order.index((self.x, self.y)) + 1
                    self.hidden -= set(self.order[: number + self.trail.food_ahead])
                self.food.remove((self.x, self.y))
                self.meals[self.x, self.y] = len(self.actions)
        self.poses.append((self.x, self.y, self.dx, self.dy))
        if len(self.actions) == self.trail.steps or not self.food:
            raise Done


def _calls(branch):
    def call(name, *arguments):
        return st.tuples(*arguments).map(lambda parts: f"({name} {' '.join(parts)})")

    return st.one_of(
        call("if-food-ahead", branch, branch),
        call("progn2", branch, branch),
        call("progn3", branch, branch, branch),
        call("progn4", branch, branch, branch, branch),
        call("neut-progn", st.sampled_from("0123"), branch, branch),
    )


program_texts = st.recursive(st.sampled_from(["move", "left", "right"]), _calls, max_leaves=25)
