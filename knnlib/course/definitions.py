"""What an author writes below ``### CHECK``: the kind of exercise and its typical mistakes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

DEFAULT_SIZES = (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 10, 13, 16)


@dataclass(frozen=True)
class Mistake:
    """A typical incorrect answer. Create one with `wrong`, `edited` or `unchanged`."""

    hint: str
    function: Callable[..., Any] | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    edit: tuple[str, str] | None = None


def wrong(hint: str = "", function: Callable[..., Any] | None = None, /, **values: Any) -> Mistake:
    """Define a mistake as a function, or as values for some of the answer's variables."""
    if function is None and not values:
        raise ValueError("wrong() needs a function or keyword arguments; got neither.")
    return Mistake(hint, function, values)


def edited(hint: str, old: str, new: str) -> Mistake:
    """Define a mistake as the solution with its only occurrence of ``old`` replaced by ``new``."""
    return Mistake(hint, edit=(old, new))


def unchanged(hint: str) -> Mistake:
    """Define a mistake as the unmodified starter, in an exercise whose starter has a bug."""
    return Mistake(hint)


@dataclass(frozen=True)
class Function:
    """The student writes a function, which must agree with the solution on seeded inputs.

    Parameters
    ----------
    solution : callable
        The function that the cell defines.
    cases : callable
        ``cases(rng, size)`` returns the arguments of one call as a tuple.
    points : int
    mistakes : sequence of Mistake
    examples : sequence of tuple
        Fixed arguments, for edge cases that random inputs would miss.
    sizes : sequence of int
        One test case is generated for each size.
    rtol, atol : float
        The tolerance, as in `numpy.allclose`.
    libraries, loops : bool
        Whether knnlib, SciPy and scikit-learn may be used, and whether Python loops may.
    forbid : sequence of str
        NumPy functions that may not be used, such as ``"np.corrcoef"``.
    raises : exception class, optional
        The exception that the solution raises for some inputs. The answer must raise it too.
    judge : callable, optional
        A validator for when several outputs are correct: ``judge(actual, expected, *arguments)``
        asserts that ``actual`` is one of them.
    also_right : sequence of callable
        Alternative solutions. `knnlib.course.prove` verifies that they pass.
    """

    solution: Callable[..., Any]
    cases: Callable[[np.random.Generator, int], Any]
    _: KW_ONLY
    points: int
    mistakes: Sequence[Mistake]
    examples: Sequence[tuple[Any, ...]] = ()
    sizes: Sequence[int] = DEFAULT_SIZES
    rtol: float = 1e-6
    atol: float = 1e-6
    libraries: bool = False
    loops: bool = True
    forbid: Sequence[str] = ()
    raises: type[Exception] | None = None
    judge: Callable[..., None] | None = None
    also_right: Sequence[Callable[..., Any]] = ()

    @property
    def names(self) -> list[str]:
        return [self.solution.__name__]


@dataclass(frozen=True)
class Values:
    """The student assigns values, calculated by hand or measured in an experiment.

    Parameters
    ----------
    names : sequence of str
        The variables to set. The solution gives their expected values.
    points : int
    mistakes : sequence of Mistake
    tolerance : float or dict
        The largest absolute error of a number, for all variables or by name.
    """

    names: Sequence[str]
    _: KW_ONLY
    points: int
    mistakes: Sequence[Mistake]
    tolerance: float | Mapping[str, float] = 0.001

    def get_tolerance(self, name: str) -> float:
        if isinstance(self.tolerance, Mapping):
            return self.tolerance.get(name, Values.tolerance)  # type: ignore[arg-type]
        return self.tolerance


@dataclass(frozen=True)
class Property:
    """The student constructs any values that have a property, such as a counterexample.

    Parameters
    ----------
    judge : callable
        The validator. Its parameters name the variables to set. It asserts the property, and the
        message of each assertion is a hint. Students can read its source.
    points : int
    mistakes : sequence of Mistake
        Values that each fail a different assertion. They need no hint of their own.
    also_right : sequence of dict
        Alternative correct values. `knnlib.course.prove` verifies that they pass.
    """

    judge: Callable[..., None]
    _: KW_ONLY
    points: int
    mistakes: Sequence[Mistake]
    also_right: Sequence[Mapping[str, Any]] = ()

    @property
    def names(self) -> list[str]:
        return list(inspect.signature(self.judge).parameters)


Definition = Function | Values | Property
