"""Serialize Python values as JSON data. Unlike unpickling, decoding an answer executes no code."""

import base64
import math
import numbers
from collections.abc import Callable, Iterable, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 20
AUTHOR_FILENAME = "<author>"  # the co_filename of functions that a check carries as source
_ARRAY_KINDS = "biufU"


@dataclass(frozen=True)
class ExceptionInfo:
    """The output of a call that raised. ``type_names`` lists the exception's class and bases."""

    type_names: tuple[str, ...]
    message: str

    def __repr__(self) -> str:
        return f"{self.type_names[0]}: {self.message}" if self.message else self.type_names[0]


@dataclass(frozen=True)
class OpaqueValue:
    """The description of a value that has an unsupported type or exceeds the size limits."""

    description: str

    def __repr__(self) -> str:
        return self.description


def encode_value(value: Any) -> Any:
    """Convert a value to JSON data. A type that JSON lacks becomes ``{tag: payload}``.

    Examples
    --------
    >>> encode_value((1, {2}))
    {'tuple': [1, {'set': [2]}]}
    >>> decode_value(encode_value({"indices": np.array([1, 2])}))
    {'indices': array([1, 2])}
    """
    try:
        return _Encoder().encode_item(value, depth=0)
    except OverflowError:
        return {"opaque": "a value too large to check"}


class _Encoder:
    """Encodes one value, and raises ``OverflowError`` beyond `MAX_ITEMS` or `MAX_DEPTH`."""

    def __init__(self) -> None:
        self.item_count = 0

    def encode_item(self, item: Any, depth: int) -> Any:
        self.item_count += _count_items(item)
        if self.item_count > MAX_ITEMS or depth > MAX_DEPTH:
            raise OverflowError
        if isinstance(item, np.generic) or (isinstance(item, np.ndarray) and item.ndim == 0):
            item = item.item()
        if item is None or isinstance(item, bool | str):
            return item
        if isinstance(item, int):
            float(item)  # Raises OverflowError for an integer too large to compare or print.
            return item
        if isinstance(item, np.ndarray) and item.dtype.kind in _ARRAY_KINDS:
            content = base64.b64encode(item.tobytes()).decode()
            return {"array": [item.dtype.str, list(item.shape), content]}
        if isinstance(item, numbers.Number) and not isinstance(item, complex | np.complexfloating):
            number = float(item)  # type: ignore[arg-type]
            return number if math.isfinite(number) else {"float": str(number)}
        if isinstance(item, ExceptionInfo):
            return {"raised": [list(item.type_names), item.message]}
        if isinstance(item, Mapping):
            return {"dict": [self._encode_elements(pair, depth) for pair in item.items()]}
        if isinstance(item, tuple):
            return {"tuple": self._encode_elements(item, depth)}
        if isinstance(item, set | frozenset):
            return {"set": self._encode_elements(sorted(item, key=repr), depth)}
        if isinstance(item, list | range | KeysView | ValuesView | np.ndarray):
            return self._encode_elements(item, depth)
        if hasattr(item, "__array__") and not isinstance(item, type):
            return self.encode_item(np.asarray(item), depth + 1)
        return {"opaque": f"an object of type {type(item).__name__}"}

    def _encode_elements(self, elements: Iterable[Any], parent_depth: int) -> list[Any]:
        return [self.encode_item(element, parent_depth + 1) for element in elements]


def _count_items(item: Any) -> int:
    """Return the size of ``item`` for the limit `MAX_ITEMS`. Ten characters count as one item."""
    if isinstance(item, np.ndarray):
        return max(1, item.size)
    return 1 + len(item) // 10 if isinstance(item, str) else 1


def decode_value(data: Any) -> Any:
    """Invert `encode_value`. Malformed data raises an exception."""
    if isinstance(data, list):
        return [decode_value(element) for element in data]
    if not isinstance(data, dict):
        return data
    ((tag, payload),) = data.items()
    return _DECODERS[tag](payload)


def _decode_array(payload: list[Any]) -> np.ndarray:
    dtype, shape = np.dtype(str(payload[0])), payload[1]
    if dtype.kind not in _ARRAY_KINDS or math.prod(max(1, length) for length in shape) > MAX_ITEMS:
        raise ValueError(
            f"An array must have at most {MAX_ITEMS} numbers or strings; "
            f"got dtype {dtype} and shape {shape}."
        )
    array = np.frombuffer(base64.b64decode(payload[2]), dtype).reshape(shape).copy()
    # In the browser np.intp has 32 bits, and functions such as np.bincount reject int64 input.
    needs_narrowing = dtype == np.int64 and dtype != np.intp
    if needs_narrowing and np.array_equal(array, array.astype(np.intp)):
        return array.astype(np.intp)
    return array


def _decode_exception(payload: list[Any]) -> ExceptionInfo:
    (type_name, *base_names), message = payload
    return ExceptionInfo((str(type_name), *map(str, base_names)), str(message))


def _make_hashable(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(_make_hashable, value)) if isinstance(value, tuple) else value


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "array": _decode_array,
    "tuple": lambda payload: tuple(decode_value(payload)),
    "set": lambda payload: set(map(_make_hashable, decode_value(payload))),
    "dict": lambda payload: {_make_hashable(key): value for key, value in decode_value(payload)},
    "raised": _decode_exception,
    "opaque": lambda payload: OpaqueValue(str(payload)),
}


def compile_function(source: str) -> Callable[..., Any]:
    """Execute one ``def`` and return the function. ``source`` must be by an exercise's author."""
    namespace: dict[str, Any] = {"np": np}
    # optimize=0 keeps the assertions of a validator under `python -O`.
    exec(compile(source, AUTHOR_FILENAME, "exec", optimize=0), namespace)
    return list(namespace.values())[-1]


def decode_arguments(case: list[Any]) -> list[Any]:
    """Decode the arguments of one test case. Unlike an answer, an argument may be a function."""
    return [
        compile_function(argument["def"])
        if isinstance(argument, dict) and "def" in argument
        else decode_value(argument)
        for argument in case
    ]
