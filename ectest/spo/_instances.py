"""The instances over which an algorithm is tuned."""

import os
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from ectest import experiment

SMALL_ARRAY = 1000  # items. A larger one takes too long to compare item by item.


@dataclass(frozen=True, eq=False)
class Instance:
    label: Any  # its key in the user's dict, or its position in their list
    value: Any  # what the objective gets

    @cached_property
    def digest(self) -> str:
        """Its name in a store. If it names a file, the file's content counts too."""
        content = ""
        if isinstance(self.value, str | os.PathLike) and os.path.isfile(self.value):
            content = experiment.file_digest(self.value)
        return experiment.fine_digest(self.value) + content

    @property
    def identity(self) -> Hashable:
        """Equal for one instance in two forms, such as (3, "a.txt") and [3.0, "./a.txt"].

        `digest` must tell those forms apart, since an objective may treat them differently.
        """
        return _identity(self.value)


def listed(instances: Any, name: str = "instances") -> list[Instance]:
    """Check the argument of this name. A set is refused, since its order changes between runs."""
    if isinstance(instances, str | bytes | Set | pd.DataFrame) or not isinstance(
        instances, Iterable
    ):
        raise ValueError(
            f"{name} must be a list or a dict, not a {type(instances).__name__}. "
            "Put a single instance in a list too"
        )
    pairs = instances.items() if isinstance(instances, Mapping) else enumerate(instances)
    found = [Instance(label, value) for label, value in pairs]
    if not found:
        raise ValueError(f"{name} is empty")
    return found


def _identity(value: Any) -> Hashable:
    if isinstance(value, np.ndarray) and value.size <= SMALL_ARRAY:
        value = value.tolist()
    if isinstance(value, Mapping):
        return frozenset((key, _identity(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_identity, value))
    if isinstance(value, str | os.PathLike):
        if os.path.isfile(value):
            return experiment.file_digest(value)
        return os.path.realpath(value) if os.path.isdir(value) else os.fspath(value)
    return value if isinstance(value, Number) else experiment.fine_digest(value)
