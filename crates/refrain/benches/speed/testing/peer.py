"""Times Hypothesis on one problem: `peer.py NAME SEEDS` prints the mean milliseconds and the finds.

Each problem restates the file of that name. Starting Python and importing are not timed.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

SETTINGS = settings(
    max_examples=1000,
    database=None,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
)
MAX_INT = 2**62 - 1
INTEGERS = st.integers(-MAX_INT - 1, MAX_INT)
POSITIVE = st.integers(1, MAX_INT)
LISTS = st.lists(INTEGERS)


@dataclass(frozen=True)
class Node:
    key: int
    left: Node | None
    right: Node | None


@dataclass(frozen=True)
class Operation:
    divides: bool
    left: Operation | int
    right: Operation | int


@st.composite
def heaps(draw: st.DrawFn, least: int = 0, depth: int = 4) -> Node | None:
    if depth == 0 or not draw(st.booleans()):
        return None
    key = draw(st.integers(least, MAX_INT))
    return Node(key, draw(heaps(key, depth - 1)), draw(heaps(key, depth - 1)))


def merge(a: Node | None, b: Node | None) -> Node | None:
    if a is None or b is None:
        return a or b
    if a.key > b.key:
        a, b = b, a
    return Node(a.key, merge(a.right, b), a.left)


def keys(tree: Node | None) -> list[int]:
    return [] if tree is None else [tree.key, *keys(tree.right), *keys(tree.left)]


def lists_out_of_order(heap: Node | None) -> bool:
    listed = [] if heap is None else [heap.key, *keys(merge(heap.left, heap.right))]
    return listed != sorted(listed)


@st.composite
def search_trees(
    draw: st.DrawFn, low: int = -1000, high: int = 1000, depth: int = 4
) -> Node | None:
    if depth == 0 or high - low < 2 or not draw(st.booleans()):
        return None
    key = draw(st.integers(low + 1, high - 1))
    return Node(
        key, draw(search_trees(low, key, depth - 1)), draw(search_trees(key, high, depth - 1))
    )


def remove(tree: Node | None, gone: int) -> Node | None:
    if tree is None:
        return None
    if gone < tree.key:
        return Node(tree.key, remove(tree.left, gone), tree.right)
    if gone > tree.key:
        return Node(tree.key, tree.left, remove(tree.right, gone))
    return tree.left or tree.right


def has_no_zero_divisor(e: Operation | int) -> bool:
    if isinstance(e, int):
        return True
    is_literal_zero = e.divides and e.right == 0
    return not is_literal_zero and has_no_zero_divisor(e.left) and has_no_zero_divisor(e.right)


def evaluate(e: Operation | int) -> int | None:
    if isinstance(e, int):
        return e
    x, y = evaluate(e.left), evaluate(e.right)
    if x is None or y is None or (e.divides and y == 0):
        return None
    if not e.divides:
        return x + y
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def short_sum(xs: list[int]) -> int:
    return (sum(xs) + 32768) % 65536 - 32768


def exactly(length: int, elements: st.SearchStrategy[int]) -> st.SearchStrategy[list[int]]:
    return st.lists(elements, min_size=length, max_size=length)


def flat(rows: list[list[int]]) -> list[int]:
    return [x for row in rows for x in row]


EXPRESSIONS = st.recursive(INTEGERS, lambda e: st.builds(Operation, st.booleans(), e, e))
LIGHT_LISTS = st.lists(st.integers(-32768, 32767)).filter(lambda xs: short_sum(xs) < 256)
PAIRS = st.tuples(POSITIVE, POSITIVE)

# The valid inputs of each problem, and what makes one a counterexample.
PROBLEMS: dict[str, tuple[st.SearchStrategy[Any], Callable[[Any], bool]]] = {
    "array_index": (
        st.lists(INTEGERS, min_size=2).flatmap(
            lambda a: st.tuples(st.just(a), st.integers(1, len(a) - 1))
        ),
        lambda p: p[0][p[1]] > max(20, p[0][p[1] - 1]),
    ),
    "binheap": (heaps(), lists_out_of_order),
    "bound5": (st.tuples(*[LIGHT_LISTS] * 5), lambda rows: short_sum(flat(rows)) >= 1280),
    "calculator": (EXPRESSIONS.filter(has_no_zero_divisor), lambda e: evaluate(e) is None),
    "coupling": (
        st.integers(1, 30).flatmap(lambda n: exactly(n, st.integers(0, n - 1))),
        lambda xs: any(i != j and xs[j] == i for i, j in enumerate(xs)),
    ),
    "deletion": (
        st.lists(INTEGERS, min_size=1).flatmap(
            lambda xs: st.tuples(st.just(xs), st.sampled_from(xs))
        ),
        lambda p: p[0].count(p[1]) > 1,
    ),
    "difference_one": (PAIRS, lambda p: p[0] >= 10 and abs(p[0] - p[1]) == 1),
    "difference_small": (PAIRS, lambda p: p[0] >= 10 and 1 <= abs(p[0] - p[1]) <= 4),
    "difference_zero": (PAIRS, lambda p: p[0] >= 10 and p[0] == p[1]),
    "distinct": (LISTS, lambda xs: len(set(xs)) >= 3),
    "heavy_list": (st.lists(st.integers(0, 100)), lambda xs: sum(xs) >= 250),
    "large_union_list": (st.lists(LISTS), lambda rows: len(set(flat(rows))) > 4),
    "length_list": (
        st.integers(1, 100).flatmap(lambda n: exactly(n, st.integers(0, 1000))),
        lambda xs: max(xs) >= 900,
    ),
    "nested_lists": (st.lists(LISTS), lambda rows: len(flat(rows)) > 10),
    "remainder": (INTEGERS, lambda n: n > 100 and n % 7 == 3),
    "reverse": (LISTS, lambda xs: xs != xs[::-1]),
    "search_tree": (
        st.tuples(search_trees(), INTEGERS),
        lambda p: len(keys(remove(*p))) < len(keys(p[0])) - 1,
    ),
    "sorted_gap": (
        st.lists(st.integers(0, MAX_INT), unique=True).map(sorted),
        lambda xs: len(xs) >= 4 and xs[-1] - xs[0] >= 50,
    ),
}


def finds(name: str, seed: int) -> bool:
    inputs, fails = PROBLEMS[name]
    try:
        find(inputs, fails, settings=SETTINGS, random=Random(seed))
    except NoSuchExample:
        return False
    return True


def main() -> None:
    name, seeds = sys.argv[1], int(sys.argv[2])
    # The first search pays for imports and caches that the rest share.
    finds("reverse", 0)
    started = time.perf_counter()
    found = sum(finds(name, seed) for seed in range(seeds))
    print((time.perf_counter() - started) * 1000 / seeds, found)


if __name__ == "__main__":
    main()
