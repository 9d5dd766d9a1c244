"""`Findings`: what a study found, and its report."""

import math
import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ectest import _checks, _files, _render, npt, stats
from ectest._checks import Floats
from ectest._notes import Note, Rank
from ectest._printing import Text, printable
from ectest.spo import _ablation, _conclusion, _further_steps, _steps, _summary
from ectest.spo._gain import Gain
from ectest.spo._pilot import Pilot
from ectest.spo._tune import Tuning

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@printable
@dataclass(frozen=True, eq=False)
class Findings:
    """The result of `Study.run`. In a notebook it displays as the HTML report.

    Attributes
    ----------
    study : Study
        The plan.
    tuning : Tuning
        The result of the search. Of several, it is the one whose configuration to take: that with
        the lowest mean in further runs, which have no part in the verdict.
    runs : pandas.DataFrame
        The comparison, one row for each call. Its ``phase`` is "first" (a) or "tuned" (b). With
        several tunings, ``tuning`` numbers them from 1, and is 0 for the first configuration.
    test : ectest.stats.Result or None
        The one-sided paired t-test of first − tuned, over the seeds on which both runs finished.
        With instances, each instance is one pair. With several tunings, it is the crossed t-test.
        None if one configuration failed clearly more often, or too few seeds are left.
    curve : ectest.npt.Curve or None
        The observed significance curve of that test. None if there is no test.
    pilot : Pilot
        The pilot runs.
    run_lengths : dict or None
        An array each for "first" and "tuned", with infinity for a run that never reached its
        target. None if the objective gave no ``run_length``.
    tunings : tuple of Tuning
        All the searches.
    control : ectest.stats.Result or None
        The two-sided test of random search − tuned. None if there was no control, or failures
        forbid the test.
    ablation : pandas.DataFrame or None
        A row for each step from the first configuration to ``tuning.best``: the ``parameter``, its
        ``change``, the ``gain`` with a 95% interval from ``low`` to ``high``, and the share of
        the variation that the ``model`` gives it. None if there was no ablation.
    other_runs : pandas.DataFrame or None
        Every call that is not in ``pilot``, ``tunings`` or ``runs``. None if there is none.
    """

    study: Any = field(repr=False)  # a `Study`, which cannot be imported here: it imports this
    tuning: Tuning
    runs: pd.DataFrame = field(repr=False)
    test: stats.Result | None
    curve: npt.Curve | None = field(repr=False)
    pilot: Pilot = field(repr=False)
    run_lengths: dict[str, Floats] | None = field(repr=False)
    _: KW_ONLY
    tunings: tuple[Tuning, ...] = field(default=(), repr=False)
    control: stats.Result | None = field(default=None, repr=False)
    ablation: pd.DataFrame | None = field(default=None, repr=False)
    other_runs: pd.DataFrame | None = field(default=None, repr=False)
    _gains: dict[str, dict[str, Gain | None]] = field(default_factory=dict, repr=False)
    _notes_on_runs: tuple[Note, ...] = field(default=(), repr=False)  # those after the tunings

    @property
    def gains(self) -> pd.DataFrame:
        """The mean gain over the first configuration, on ``training`` and on ``test`` instances.

        ``low`` and ``high`` are a 95% interval for the latter. There is a row for each tuning, for
        their mean ("tuned") and for the control. Without test instances, the first two columns
        are ``selection`` (only with several tunings) and ``fresh``.
        """
        table = pd.DataFrame(
            {
                name: {row: gain.mean if gain else math.nan for row, gain in rows.items()}
                for name, rows in self._gains.items()
            }
        )
        judged = self._gains[self.study._verdict_name].values()
        table[["low", "high"]] = [gain.interval if gain else (math.nan,) * 2 for gain in judged]
        return table

    @property
    def summary(self) -> pd.DataFrame:
        """The mean, median, range, sd and failures of each configuration in the comparison."""
        groups = self.runs.groupby("phase")["value"]
        rows = {phase: _summary.describe(values.to_numpy()) for phase, values in groups}
        return pd.DataFrame.from_dict(rows, orient="index")

    @property
    def notes(self) -> tuple[Note, ...]:
        """Everything that limits the conclusion."""
        return (*self._warnings, *self._limits)

    @property
    def effects(self) -> pd.Series:
        """The share of the predicted variation that each parameter, and each pair, explains."""
        return self.tuning._surface.shares()

    @property
    def conclusion(self) -> str:
        """Whether an important improvement was shown, and if not, why."""
        if self.test is None or self.curve is None:
            return _conclusion.without_test(self.runs)
        study, point = self.study, self.tuning._surface.space.point
        tuned = [point(tuning.best) for tuning in (self.tuning, *self.tunings)]
        kept_first = (point(dict(study.start)) == tuned).all()
        if kept_first:
            words = _conclusion.KEPT_FIRST
        else:
            limits = study.unimportant, study.alpha, study.tunings
            words = _conclusion.from_test(self.test.pvalue, self.curve, *limits)
        sentences = [*_further_steps.verdict(words, self.test.n[0], study), *self._limits]
        if study.tunings > 1 and not kept_first:
            sentences.append(_further_steps.choice(self._number, self.gains, study))
        return " ".join(sentences)

    def report(self) -> str:
        """The whole study as plain text.

        Returns
        -------
        str
            A section for each of the twelve steps, without the pictures.
        """
        return Text(_steps.text(self._sections()))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, with its pictures, as one HTML file that needs no other file.

        Parameters
        ----------
        path : str or path
            The file to write. Its name must end in ``.html``.

        Raises
        ------
        ValueError
            If the name has another ending, or the file cannot be written.
        """
        if not isinstance(path, str | os.PathLike) or not _is_html(Path(path)):
            raise ValueError(f"path must name a file that ends in .html, not {path!r}")
        _files.write(_files.as_path(path, "path"), self._html("study.html") + "\n")

    def figure(self, name: str, *, title: str | None = None) -> "Figure":
        """Draw one of the report's pictures.

        Parameters
        ----------
        name : str
            Of the model: "validation", "effects" or "slices", and with two or more parameters
            "interactions" or "surface". Of the runs: "search", "comparison", "run_lengths",
            "significance", "gains" or "ablation".
        title : str, optional
            A title in place of the usual one.

        Returns
        -------
        matplotlib.figure.Figure

        Raises
        ------
        ValueError
            If this study has no such picture. The message lists those that it has.
        """
        drawings = self._drawings()
        _checks.one_of(name, "for this study, name", drawings)
        return drawings[name](_steps.PICTURES[name].title if title is None else title)

    def _repr_html_(self) -> str:
        return self._html("steps.html")  # without the page's style, which would restyle Jupyter

    @property
    def _warnings(self) -> tuple[Note, ...]:
        """The notes that are not part of the conclusion."""
        ablation = [] if self.ablation is None else _ablation.notes(self.ablation)
        on_test = [note for note in self._on_test if note.rank != Rank.DECISIVE]
        return (*self.tuning.notes, *on_test, *self._over_tuning, *ablation)

    @property
    def _over_tuning(self) -> list[Note]:
        if self.study.test_instances is None:
            return []
        training, test = (self._gains[name]["tuned"] for name in ("training", "test"))
        return _further_steps.over_tuning(training, test, self.study.unimportant)

    @property
    def _on_test(self) -> list[Note]:
        return _further_steps.notes(self.test, self.study) if self.test else []

    @property
    def _number(self) -> int:
        """Of the recommended tuning."""
        return self.tunings.index(self.tuning) + 1

    @property
    def _limits(self) -> list[Note]:
        """The notes with which the conclusion of a test ends."""
        left_out = _conclusion.seeds_left_out(self.runs) if self.test else []
        solved, stuck = self.study.solved, self.study.stuck
        decisive = [note for note in self._on_test if note.rank == Rank.DECISIVE]
        on_runs = self.tuning.notes + self._notes_on_runs
        shared = _conclusion.shared_state(on_runs) if self.test else []
        return shared + left_out + decisive + _conclusion.floor_or_ceiling(self.runs, solved, stuck)

    def _sections(self) -> _steps.Steps:
        study = self.study
        pilot = " ".join(self.pilot._sentences)
        remarks = {} if study._plain else _further_steps.remarks(study, self._number)
        return {
            **study._sections(),
            **_steps.search(pilot, self.tuning, study.budget, study.good_enough, remarks),
            "S-11 Rejection or acceptance of the hypothesis": [
                *_steps.summary(self.summary, study._units),
                *_steps.decision(self.test, self.runs, study.alpha),
                *_further_steps.failures(self.runs, self.test, study),
                *self._on_test,
                *self._on_gains(),
                *_further_steps.control(self.control, study),
                *_steps.distributions(self.run_lengths),
            ],
            "S-12 Objective interpretation": [
                *_steps.severity(self.curve, study.unimportant, study.alpha),
                *_further_steps.ablation(self.ablation, study),
                *_steps.scope(self.runs, study.solved, study.stuck),
                _further_steps.beyond(study),
                self.conclusion,
            ],
        }

    def _on_gains(self) -> list[_steps.Block]:
        if self.study._plain:
            return []
        tuned = self._gains[self.study._verdict_name]["tuned"]
        table = _further_steps.gains(self.gains, tuned, self.tunings, self.study)
        return [*table, *self._over_tuning]

    def _drawings(self) -> dict[str, Callable[[str], "Figure"]]:
        """For each picture that has something to show, a function that draws it under a title."""
        from ectest.spo import _model_plots, _run_plots  # these load matplotlib

        study, model, best = self.study, self.tuning._surface, self.tuning.best
        drawings: dict[str, Callable[[str], Figure]] = {}
        if model.varies:
            drawings["validation"] = partial(_model_plots.validation, model)
            drawings["effects"] = partial(_model_plots.effects, model)
            if model.effects.pairs:
                drawings["interactions"] = partial(_model_plots.interactions, model)
            if model.plane(best) is not None:
                drawings["surface"] = partial(_model_plots.surface, model, dict(study.start), best)
            drawings["slices"] = partial(_model_plots.slices, model, best)
        drawings["search"] = partial(_run_plots.search, self.tuning.history)
        if self.runs["value"].notna().any():
            drawings["comparison"] = partial(_run_plots.comparison, self.runs)
        if self.run_lengths is not None:
            drawings["run_lengths"] = partial(_run_plots.run_lengths, self.run_lengths)
        if self.curve is not None:
            limits = study.unimportant, study.alpha
            drawings["significance"] = partial(_run_plots.significance, self.curve, *limits)
        if self.test is not None and not study._plain:
            unit = "seed" if study.instances is None else "instance"
            drawings["gains"] = partial(_run_plots.gains, self._gains, unit)
        if self.ablation is not None and self.ablation["gain"].notna().any():
            drawings["ablation"] = partial(_run_plots.ablation, self.ablation)
        return drawings

    def _html(self, template: str) -> str:
        return _render.html(
            __package__,
            template,
            goal=self.study.goal,
            claim=self.study.claim,
            tuned=_steps.settings(self.tuning.best),
            conclusion=self.conclusion,
            warnings=self._warnings if self.test else self.notes,
            steps=self._sections(),
            pictures={name: _render.svg(self.figure(name)) for name in self._drawings()},
        )


def _is_html(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")
