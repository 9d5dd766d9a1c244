"""The one loop through which `run`, `tune` and `Study` make their runs."""

import os
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, Self

from ectest import _checks, _files
from ectest._notes import Note
from ectest.experiment import _arguments, _copies, _dask, _dispatch, _resume, _sharing
from ectest.experiment._attempt import UNUSABLE, describe
from ectest.experiment._fingerprint import Imported, holds_program
from ectest.store import Definition, Key, Run, Store, opened, results

LONG = 2.0  # seconds of work before a progress bar appears
_FIRST = 5  # runs by which an algorithm is judged: enough to pass a few bad seeds, yet soon done


class Loop:
    """Makes batches of runs. Inside its ``with`` block the store stays open and workers live on.

    ``total`` sizes the progress bar. If ``through`` is given, a run is the call
    ``through(algorithm, problem, seed)``, and the store still checks only the algorithm for
    changes. With ``copy=False``, runs in this process work on the originals. `ectest.run`
    describes the other arguments. ``notes`` holds what the loop has warned of.
    """

    def __init__(
        self,
        algorithms: Mapping[str, Callable[[Any, int], Any]],
        total: int,
        *,
        store: str | os.PathLike[str] | None = None,
        jobs: int = 1,
        retry: bool = False,
        accept: Mapping[str, str] | None = None,
        client: Any = None,
        progress: bool = True,
        timeout: float | None = None,
        through: Callable[[Any, Any, int], Any] | None = None,
        copy: bool = True,
    ) -> None:
        self._total, self._client, self._copy = total, client, copy
        self._path = None if store is None else _files.as_path(store, "store")
        self._jobs, self._accept = _arguments.jobs(jobs, client), _arguments.accept(accept)
        self._retry = _checks.flag(retry, "retry")
        self._progress = _checks.flag(progress, "progress")
        self._timeout = _arguments.timeout(timeout)
        self._in_workers = jobs != 1 or client is not None or timeout is not None
        self._functions = {
            name: partial(through, algorithm) if through else algorithm
            for name, algorithm in algorithms.items()
        }
        self._imported: Imported = {}
        self._algorithms = self._define("algorithm", algorithms)
        self._checks_files = store is not None and holds_program(list(algorithms.values()))
        self._file: Store | None = None
        self._workers: _dispatch.Workers | None = None
        self._unchecked = {f"the algorithm {name!r}": item for name, item in algorithms.items()}
        self.notes: list[Note] = []
        self._bar: Any = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        if self._file and isinstance(error[1], KeyboardInterrupt | RuntimeError):
            error[1].add_note(f"The finished runs are in {self._path}; the same call will resume.")
        self._stack.__exit__(*error)

    def run(self, tasks: _dispatch.Tasks) -> dict[Key, Run]:
        """The run of each task, in their order. Only those that the store lacks are made."""
        problems = {name: problem for (_, name, _), problem in tasks.items()}
        asked = self._algorithms + self._define("problem", problems)
        if self._checks_files:
            asked += _resume.define_files(problems)
        keys = list(tasks)
        session, done = 0, dict[Key, Run]()
        if file := self._open():
            session, done = _resume.begin(file, asked, keys, self._retry, self._accept)
        missing = {key: tasks[key] for key in keys if key not in done}
        self._warn_of_sharing(problems)
        self._count_stored(len(done))

        first_runs = _first_runs(keys)
        _stop_if_unusable(first_runs, done)
        for batch in self._batches(missing) if missing else []:
            if file and batch:
                file.add(batch, session)
            done |= results(batch)
            self._bar.update(len(batch))
            _stop_if_unusable(first_runs, done)
        if file and missing:  # read back, since another process may have been first
            done |= results(file.attempts(missing))
        return {key: done[key] for key in keys}

    def is_stored(self, key: Key) -> bool:
        file = self._open()
        return file is not None and bool(file.attempts([key]))

    def deep_copier(self, owner: str, value: Any) -> Callable[[], Any]:
        """With ``copy=False``, a function that copies one value all the same.

        The loop warns of what these copies leave out. ``owner`` names the value for the user.
        """
        copier, shared = _copies.deep_copier(value)
        if not self.notes:
            self._warn(_sharing.note_on_parts({owner: shared}))
        return copier

    def _define(self, kind: str, items: Mapping[str, Any]) -> list[Definition]:
        """Stores check definitions. Workers check the imported values that they reveal."""
        if self._path is None and not self._in_workers:
            return []
        return [_resume.define(kind, name, item, self._imported) for name, item in items.items()]

    def _open(self) -> Store | None:
        """The store. It is opened late, so that a call which is refused leaves no file behind."""
        if self._path and not self._file:
            self._file = self._stack.enter_context(opened(self._path, create=True))
        return self._file

    def _warn_of_sharing(self, problems: Mapping[str, Any]) -> None:
        """Warn at most once, and before the runs, so that no time is spent on false results."""
        if self.notes:
            return
        owners = self._unchecked | {f"the problem {name!r}": p for name, p in problems.items()}
        self._unchecked = {}
        self._warn(_sharing.note(owners, copied=self._copy and not self._in_workers))

    def _warn(self, note: Note | None) -> None:
        if note:
            self.notes.append(note)
            warn(note)

    def _count_stored(self, stored: int) -> None:
        """Move the bar. At first it starts from here, or it would promise too early an end."""
        from tqdm import tqdm

        if self._bar is None:
            counts = {"total": self._total, "initial": stored, "unit": "run"}
            bar = tqdm(**counts, delay=LONG, disable=not self._progress)
            self._bar = self._stack.enter_context(bar)
        else:
            self._bar.update(stored)

    def _batches(self, tasks: _dispatch.Tasks) -> _dispatch.Batches:
        if not self._in_workers:
            return _dispatch.here(self._functions, tasks, self._copy)
        if self._workers is None:
            if self._client is None:
                self._workers = _dispatch.LocalWorkers(self._jobs, self._total)
            else:
                self._workers = _dask.DaskWorkers(self._client)
            self._stack.callback(self._workers.close)
        return _dispatch.elsewhere(
            self._functions, tasks, self._workers, self._imported, self._timeout
        )


def warn(message: str) -> None:
    """Warn at the user's line. warnings.warn would keep quiet when a cell is run again."""
    caller = sys._getframe()
    while caller.f_back and caller.f_globals.get("__name__", "").startswith("ectest."):
        caller = caller.f_back
    warnings.warn_explicit(message, RuntimeWarning, caller.f_code.co_filename, caller.f_lineno)


def _first_runs(keys: list[Key]) -> list[list[Key]]:
    by_algorithm: dict[str, list[Key]] = {}
    for key in keys:
        by_algorithm.setdefault(key[0], []).append(key)
    return [own[:_FIRST] for own in by_algorithm.values()]


def _stop_if_unusable(first_runs: list[list[Key]], done: Mapping[Key, Run]) -> None:
    """One unusable result is a bad seed. If an algorithm begins with nothing else, it has a bug."""
    for keys in first_runs:
        if all(key in done and str(done[key].error).startswith(UNUSABLE) for key in keys):
            raise ValueError(
                f"{describe(keys[0])}: {done[keys[0]].error}. The experiment stopped, because the "
                "other runs would probably go the same way. Where a run has no result, return "
                "math.nan. If a store gives this error after you have mended it, pass retry=True"
            )
