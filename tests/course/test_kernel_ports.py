"""Jupyter chooses free ports for a kernel. Another process can take one before the kernel does."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel

from coursetools import _notebooks


def test_a_notebook_runs_though_its_first_kernel_lost_a_port(first_port_is_taken, tmp_path):
    notebook = new_notebook(cells=[new_code_cell("print(6 * 7)")])
    _notebooks.run(notebook, tmp_path)
    assert notebook.cells[0].outputs[0].text == "42\n"


def test_a_notebook_that_kills_its_kernel_is_run_only_once(tmp_path):
    code = "import os\nwith open('runs', 'a') as file:\n    file.write('x')\nos._exit(1)"
    with pytest.raises(ValueError, match="Kernel died"):
        _notebooks.run(new_notebook(cells=[new_code_cell(code)]), tmp_path)
    assert (tmp_path / "runs").read_text() == "x"


def test_nbval_gets_a_kernel_though_the_first_lost_a_port(first_port_is_taken):
    kernel = RunningKernel(CURRENT_ENV_KERNEL_NAME)
    try:
        reply = kernel.kc.execute_interactive("6 * 7", silent=True, timeout=60)
    finally:
        kernel.stop()
    assert reply["content"]["status"] == "ok"
