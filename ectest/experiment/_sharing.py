"""The warning that runs share an object which may remember earlier runs."""

import io
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from ectest._notes import Note, Rank
from ectest.experiment import _copies
from ectest.experiment._details import FineReader
from ectest.experiment._fingerprint import Found, Node, Reader

# Objects that wait, write or hand out work, but carry no result from run to run. Each entry is
# the beginning of the full name of their class.
_HARMLESS = (
    *("_csv.writer", "logging.", "tempfile.", "tqdm.", "weakref."),
    *("_thread.lock", "_thread.RLock", "concurrent.", "multiprocessing.pool.", "threading."),
)
# By package: the plain data that describe its object, and the code that makes one from them.
_EXAMPLES = {
    "ioh": ("numbers = (function, instance, dimension)", "f = ioh.get_problem(*numbers)"),
    "cocoex": (
        "name = the problem's id",
        "suite = cocoex.Suite('bbob', '', ''); f = suite.get_problem(name)",
    ),
}
_OTHER_EXAMPLE = "its settings", "f = make_the_object(settings)"
_NOTHING = Node("")
_SHORT = reprlib.Repr()
_SHORT.maxother = 80


def note(owners: Mapping[str, Any], *, copied: bool) -> Note | None:
    """The note, if one is due. ``owners`` are algorithms and problems, named for the user.

    ``copied`` says whether they are copied for runs in this process.
    """
    shared = {}
    for owner, value in owners.items():
        finder = _Finder()
        with suppress(Exception):  # the search must never stop an experiment
            finder.read(value)
        shared[owner] = finder.found + (_copies.shared_parts(value) if copied else [])
    return note_on_parts(shared)


def note_on_parts(shared: Mapping[str, list[Any]]) -> Note | None:
    """The same note, where the shared parts of each owner are known."""
    found: dict[int, tuple[str, Any]] = {}
    for owner, items in shared.items():
        for item in filter(_may_remember, items):
            found.setdefault(id(item), (owner, item))
    if not found:
        return None

    shown = list(found.values())[:3]
    named = "; ".join(
        f"{_SHORT.repr(item)} of type {_class_name(item)}, in {owner}" for owner, item in shown
    )
    more = f"; and {len(found) - len(shown)} more" if len(found) > len(shown) else ""
    owner, first = shown[0]
    data, making = _EXAMPLES.get(_copies.package(type(first)), _OTHER_EXAMPLE)
    text = (
        f"The runs share an object that cannot be copied: {named}{more}. If it remembers "
        "anything, such as its best value or its number of evaluations, each run starts with what "
        "the earlier runs left, and a comparison can be false. Make the object inside the run: "
        f"pass {data} in its place, and begin your function with `{making}`."
    )
    return Note("shared-object", text, owner, Rank.DECISIVE)


class _Finder(FineReader):
    """Goes where a fingerprint goes. Unlike a pickle, that leads into the user's modules."""

    def __init__(self) -> None:
        super().__init__(None)
        self.found: list[Any] = []

    def read(self, value: Any) -> Node:
        return _NOTHING if type(value) in (int, float, str) else super().read(value)  # for speed

    def _parts(self, value: Any) -> Found:
        if _copies.must_be_shared(value):
            self.found.append(value)
            return {}
        return super()._parts(value)

    def _code(self, function: FunctionType) -> Node:
        return _NOTHING  # the source holds no objects, and may have been edited

    def _object(self, value: Any) -> Found:
        return Reader._object(self, value)  # with a library's private attributes


def _may_remember(item: Any) -> bool:
    if _class_name(item).startswith(_HARMLESS) or _copies.own_copy(item) is not item:
        return False
    with suppress(Exception):
        if isinstance(item, io.IOBase):
            return not (item.closed or item.writable())
        if callable(item) and item.__name__ and not hasattr(item, "__self__"):
            return type(item) is FunctionType  # and not a class or a compiled function
    return True


def _class_name(item: Any) -> str:
    return f"{type(item).__module__}.{type(item).__qualname__}"
