"""Answers to two exercises of the set `decision`, in styles that differ from the solutions.

The answers are model-written. The cell of `vote_by_hand` comes before that of `baseline`.
"""

import textwrap
from dataclasses import dataclass, field

VALUES = 'three_nearest = ["R", "T", "Q"]\nthird_distance = 0.3\nthree_nn_label = 0'
FUNCTION = """\
def baseline_accuracy(y_train, y_test):
    label = max(sorted(set(y_train)), key=list(y_train).count)
    return sum([actual == label for actual in y_test]) / len(y_test)"""
WITH_COUNTER = """\
def baseline_accuracy(y_train, y_test):
    label = Counter(sorted(y_train)).most_common(1)[0][0]
    return Counter(y_test)[label] / len(y_test)"""
BOTH = ("vote_by_hand", "baseline")
ONLY_VALUES, ONLY_FUNCTION = BOTH[:1], BOTH[1:]


@dataclass
class Style:
    """Two answer cells, and the exercises that pass in the page and in a Jupyter kernel.

    `kernel` is None where the result depends on the kernel's version of Python.
    """

    values: str = VALUES
    function: str = FUNCTION
    page: tuple = BOTH
    kernel: tuple | None = BOTH
    files: dict = field(default_factory=dict)

    @property
    def answers(self):
        return dict(zip(BOTH, [self.values, self.function], strict=True))


def insert_line(line):
    return FUNCTION.replace("    label =", f"    {line}\n    label =")


def indent(code):
    return textwrap.indent(code, "    ")


STYLES = {
    "plain": Style(),
    "lambda": Style(
        function="import statistics as s\n"
        "baseline_accuracy = lambda a, b: s.fmean(b == s.mode(sorted(a)))"
    ),
    "fraction and unpacking": Style(
        "three_nearest, third_distance, three_nn_label = tuple('RTQ'), .09 ** .5, False",
        "from fractions import Fraction\n"
        + FUNCTION.replace("return sum(", "return Fraction(1) * sum("),
    ),
    "dataclass": Style(
        function="from dataclasses import dataclass\n@dataclass\nclass Baseline:\n    scale: int\n"
        f"    @staticmethod\n{indent(FUNCTION)}\n"
        "baseline_accuracy = Baseline(1).baseline_accuracy"
    ),
    "decorator and helper defined below": Style(
        function="import functools\n@functools.wraps(print)\n"
        "def baseline_accuracy(a, b): return compute(a, b)\n"
        + FUNCTION.replace("baseline_accuracy", "compute")
    ),
    "values built by a loop": Style(
        "three_nearest = []; third_distance = 0.3; three_nn_label = 0  # é\n"
        "for letter in 'RTQ': three_nearest.append(letter)"
    ),
    "main guard": Style(f"if __name__ == '__main__':\n{indent(VALUES)}"),
    "display and check in the cell": Style(
        f"{VALUES}\ncheck('vote_by_hand')", insert_line("display(y_train)")
    ),
    "built-in rebound by another answer": Style(f"{VALUES}\nsum = 45", kernel=ONLY_VALUES),
    "star import in another answer": Style(f"from numpy import *\n{VALUES}", kernel=ONLY_VALUES),
    "unused import of a package that the page lacks": Style(
        f"import pandas as pd, math\n{VALUES}\nthird_distance = math.sqrt(0.09)",
        f"from sklearn.dummy import DummyClassifier\n{FUNCTION}",
    ),
    "mistyped print after the answer": Style(f"{VALUES}\nprnt(1)", f"{FUNCTION}\npirnt(2)"),
    "error before the answer": Style(f"import not_a_package\n{VALUES}", kernel=ONLY_FUNCTION),
    "old draft below an error": Style(f"{VALUES}\n1 / 0\nthree_nn_label = 1"),
    "nested quotes in f-strings": Style(
        f'{VALUES}\ncounts = {{"a": 0.3}}\nthird_distance = float(f"{{counts["a"]:.{{2}}f}}")',
        insert_line('print(f"{", ".join(y_test)}" "\\n")'),
        kernel=None,
    ),
    "syntax of Python 3.14": Style(
        f"type Row = list[float]\ntry: float('x')\nexcept TypeError, ValueError:\n{indent(VALUES)}",
        FUNCTION.replace("accuracy(y_train", "accuracy[T](y_train: T") + "\nprint(t'{1}')",
        kernel=None,
    ),
    "functions of Python 3.12": Style(
        f"import itertools\n{VALUES}\nthree_nearest = next(itertools.batched('RTQSP', 3))",
        "import math\n" + FUNCTION.replace("sum([", "math.sumprod([1] * len(y_test), ["),
        kernel=None,
    ),
    "undefined annotation": Style(
        function=FUNCTION.replace("y_test):", "y_test: Labels):", 1), kernel=None
    ),
    "scikit-learn and Counter in one try": Style(
        function="try:\n    from sklearn.dummy import DummyClassifier\n"
        f"    from collections import Counter\nexcept ImportError:\n    pass\n{WITH_COUNTER}",
        page=ONLY_VALUES,
    ),
    "import in another answer": Style(
        f"from collections import Counter\n{VALUES}", WITH_COUNTER, page=ONLY_VALUES
    ),
    "submitted module": Style(
        function="from helpers import baseline_accuracy",
        page=ONLY_VALUES,
        files={"helpers.py": f"import scipy.stats\nfrom knnlib import datasets\n{FUNCTION}"},
    ),
    "submitted script and data": Style(
        "%run -i scripts/values.py",
        "%run mine.py",
        page=(),
        files={
            "scripts/values.py": f"{VALUES}\nthree_nearest = open('order.txt').read().split()",
            "order.txt": "R T Q",
            "mine.py": FUNCTION,
        },
    ),
    "magics with results": Style(
        f"timing = %timeit -o -q -n 3 -r 1 pass\n{VALUES}\nthird_distance = timing.loops / 10",
        f"%%capture printed\n{FUNCTION}",
        page=(),
    ),
    "magic inside the function": Style(function=insert_line("%time len(y_test)"), page=ONLY_VALUES),
    "output cache": Style(
        f"{VALUES}\n6 * 7\n'last'",
        f"assert _ == 'last'\nif 'last' in Out.values():\n{indent(FUNCTION)}",
        page=ONLY_VALUES,
    ),
    "top-level await": Style(
        f"import asyncio\n{VALUES}\nthird_distance = await asyncio.sleep(0, 0.3)".replace(
            "third_distance = 0.3\n", ""
        ),
        page=ONLY_FUNCTION,
    ),
    "wrong results": Style(
        VALUES.replace("0.3", "0.09"), FUNCTION.replace("max", "min"), page=(), kernel=()
    ),
    "syntax errors": Style(f"{VALUES}\nprint(", FUNCTION.replace("):", ")", 1), page=(), kernel=()),
    "misspelt names": Style(
        VALUES.replace("third", "thrid"), FUNCTION.replace("accuracy", "acuracy"), (), ()
    ),
    "exceptions": Style(
        VALUES.replace("0.3", "sqrt(0.09)"), insert_line("y_train[99]"), page=(), kernel=()
    ),
    "library in a from-scratch answer": Style(
        function="import knnlib\n" + insert_line("knnlib.distances.euclidean([0], [1])"),
        page=ONLY_VALUES,
        kernel=ONLY_VALUES,
    ),
}
