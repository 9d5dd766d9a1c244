"""Pickling an algorithm and a problem. Each run loads its own copy from the pickle.

In the caller's process, an object that cannot be pickled is shared by the runs. Everything around
it is still copied.
"""

import copy
import copyreg
import functools
import io
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

import cloudpickle
import numpy as np

from ectest.experiment._fingerprint import GLOBAL_GENERATORS

_CACHED = type(functools.cache(len))
_METHODS = {MethodType, BuiltinMethodType, type(np.random.rand)}
_PLAIN = {type(None), bool, int, float, str, bytes, tuple, list, dict, set, pickle.PickleBuffer}
# Packages whose objects would stop working if they were copied around their lock or file.
_INDIVISIBLE = {"concurrent", "logging", "multiprocessing", "queue", "tempfile", "threading"}


def pack(value: Any) -> bytes:
    """A pickle that another process can load."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def copier(pair: tuple[Any, Any]) -> Callable[[], Any]:
    """A function that copies an algorithm and a problem, for a run in this process.

    Both go into one pickle, so that the copies share whatever the originals share.
    """
    with suppress(Exception):
        return _Original(pair).copy
    return _Original(pair, [item for value in pair for item in shared_parts(value)]).copy


def deep_copier(value: Any) -> tuple[Callable[[], Any], list[Any]]:
    """A function that copies a value, and the parts that its copies leave out.

    The copies are for code that is not copied itself. Such code knows only the original classes
    and functions, so the copies keep those.
    """
    with suppress(Exception):
        copy.deepcopy(value)
        return functools.partial(copy.deepcopy, value), []
    with suppress(Exception):
        original = _WithOriginalCode(value)
        return original.copy, [item for item in original.shared.values() if not _is_code(item)]
    return lambda: value, [value]


def shared_parts(value: Any) -> list[Any]:
    """What a copy of the value leaves out. If even the rest cannot be copied, that is all of it."""
    with suppress(Exception):
        return list(_Original(value).shared.values())
    return [value]


def must_be_shared(value: Any) -> bool:
    """Whether pickling fails at this object itself, or its parts must stay together."""
    kind = type(value)
    if kind in _PLAIN or _is_code(value):
        return _has_own_recipe(value)  # DEAP's recipe would replace the user's class
    # A copy with a __del__ could close the file that it shares with the original.
    copies_or_cleans = hasattr(kind, "__deepcopy__") or hasattr(kind, "__del__")
    try:
        if copies_or_cleans or package(kind) in _INDIVISIBLE:
            pack(value)
        elif kind not in _Pickler.dispatch_table:
            value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)  # the object itself, but not its parts
    except Exception:
        return True
    return False


def own_copy(item: Any) -> Any:
    """The copy that the object's class offers in place of pickling, or else the object itself."""
    if hasattr(type(item), "__deepcopy__"):
        with suppress(Exception):
            return copy.deepcopy(item)
    return item


def package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # With a copy of a global generator, code would seed one generator and draw from another.
        for index, generator in enumerate(GLOBAL_GENERATORS):
            if value is generator:
                return _global_generator, (index,)
            if type(value) in _METHODS and getattr(value, "__self__", None) is generator:
                return getattr, (generator, value.__name__)
        if type(value) is _CACHED and (value.__module__ == "__main__" or "<" in value.__qualname__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if type(value) is io.TextIOWrapper and value.readable() and value.writable():
            raise pickle.PicklingError("a copy of an open file would write to memory")
        if _has_own_recipe(value):
            return NotImplemented  # which tells pickle to use it
        reduced = super().reducer_override(value)
        return _untracked(reduced) if isinstance(value, type) else reduced


class _Original(_Pickler):
    """A value, ready to be copied. Of the ``shared`` objects, its pickle holds only the ids."""

    def __init__(self, value: Any, shared: Iterable[Any] = ()) -> None:
        self.shared = {id(item): item for item in shared}
        self._pickled: dict[int, Any] = {}  # holds each object, so that no id is reused
        self._buffer = io.BytesIO()
        super().__init__(self._buffer)
        self.dump(value)
        self.copy()  # some objects fail only when they are loaded

    def persistent_id(self, value: Any) -> int | None:
        if type(value) not in _PLAIN and id(value) not in self._pickled:
            group = self.shared if self._shares(value) else self._pickled
            group[id(value)] = value
        return id(value) if id(value) in self.shared else None

    def copy(self) -> Any:
        return _Loader(self._buffer.getvalue(), self.shared).load()

    def _shares(self, value: Any) -> bool:
        return must_be_shared(value)


class _WithOriginalCode(_Original):
    def _shares(self, value: Any) -> bool:
        return _is_code(value) or must_be_shared(value)


class _Loader(pickle.Unpickler):
    def __init__(self, packed: bytes, shared: dict[int, Any]) -> None:
        super().__init__(io.BytesIO(packed))
        self._objects = {number: own_copy(item) for number, item in shared.items()}

    def persistent_load(self, number: int) -> Any:
        return self._objects[number]


def _is_code(value: Any) -> bool:
    return issubclass(type(value), type | FunctionType)


def _has_own_recipe(value: Any) -> bool:
    """Whether this is a class that its library pickles in its own way, as DEAP's `creator` does."""
    return issubclass(type(value), type) and type(value) in copyreg.dispatch_table


def _untracked(reduced: Any) -> Any:
    """cloudpickle's recipe for a class of a notebook or script, without its tracking id.

    With the id, loading would make no copy. It would give the original class new methods, which
    see stale global variables. cloudpickle has no public way to leave the id out, so this relies
    on its private recipe. A test checks that, and pyproject.toml bounds the version.
    """
    if reduced is NotImplemented or not reduced[0].__name__.startswith("_make_skeleton_"):
        return reduced
    make, (*arguments, _tracking_id, extra), *rest = reduced
    return make, (*arguments, None, extra), *rest


def _global_generator(index: int) -> Any:
    return GLOBAL_GENERATORS[index]


def _cached(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return functools.lru_cache(**settings)(function)
