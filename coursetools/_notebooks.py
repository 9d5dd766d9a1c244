"""Finding the course's notebooks, and running one."""

import asyncio
import os
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode


def numbered(folder: Path) -> list[Path]:
    """The notebooks that are named like ``07_topic.ipynb`` or ``07b_topic.ipynb``, in order."""
    return sorted([*folder.glob("[0-9][0-9]_*.ipynb"), *folder.glob("[0-9][0-9][a-z]_*.ipynb")])


def label(path: Path) -> str:
    """What the course calls a notebook: "7" or "7b"."""
    return path.name.partition("_")[0].lstrip("0")


def run(notebook: NotebookNode, folder: Path, **variables: str) -> None:
    """Run all cells in a fresh kernel, and put their outputs in the notebook.

    The kernel works in ``folder``, with these ``variables`` added to its environment.
    """
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        _execute(client, variables)
    except RuntimeError:  # Jupyter chooses free ports, but another process can take one first
        _execute(client, variables)


def _execute(client: NotebookClient, variables: dict[str, str]) -> None:
    try:
        # In a thread, `client.execute` would leave its event loop open. The usual loop of
        # Windows would make zmq warn.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(client.async_execute(env=os.environ | variables))
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise ValueError(str(error)) from None
