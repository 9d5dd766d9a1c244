"""Settings for every test and for nbval's kernels, and more checks at the end of each notebook."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

import nbformat
import nbval.kernel
import pytest
from hypothesis import HealthCheck, settings
from nbval.plugin import IPyNbCell

from coursetools import lessons

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

CHECKS = Path(__file__).parent / "tests" / "course"
start_kernel_once = nbval.kernel.start_new_kernel


def start_kernel(stderr, **options):
    stderr.close()  # nbval never closes this file, and the warning would fail some later test
    try:
        return start_kernel_once(stderr=subprocess.DEVNULL, **options)
    except RuntimeError:  # Jupyter chooses free ports, but another process can take one first
        return start_kernel_once(stderr=subprocess.DEVNULL, **options)


nbval.kernel.start_new_kernel = start_kernel


def last_checks(notebook):
    """For each check its name, the file that defines it, and its calls."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    sliders = len(re.findall(r"\bslider\(", code))
    yield "sliders", "move_sliders.py", [f"_move_sliders({sliders})"]
    turns = [f"_solve_turn({t.solution!r}, {t.checks!r})" for t in lessons.turns(notebook)]
    yield "your turn", "try_answers.py", turns
    examples = re.findall(r"```pycon\n(.*?)```", lessons.prose(notebook), re.DOTALL)
    yield "examples", "try_answers.py", [f"_try_example({example!r})" for example in examples]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """After a notebook's last cell, and in its kernel, try its sliders, solutions and examples."""
    last_cells = {item.parent: item for item in items if isinstance(item, IPyNbCell)}
    for notebook, last in last_cells.items():
        for name, file, calls in last_checks(notebook.nb):
            if not calls:
                continue
            number = last.cell_num + 1
            source = "\n".join([(CHECKS / file).read_text(encoding="utf-8"), *calls])
            check = IPyNbCell.from_parent(
                notebook,
                name=name,
                cell_num=number,
                cell=nbformat.v4.new_code_cell(source, execution_count=number + 1),
                options=defaultdict(bool, check=True),
            )
            items.insert(items.index(last) + 1, check)
            last = check
