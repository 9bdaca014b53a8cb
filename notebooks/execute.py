"""Run the notebooks, each in an empty folder. It needs nbclient and ipykernel."""

import argparse
import re
import tempfile
from pathlib import Path

import nbclient
import nbformat


def drop_logs(notebook: nbformat.NotebookNode) -> None:
    """TensorFlow's notes tell of one machine and its paths."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [one for one in cell.outputs if one.get("name") != "stderr"]
            for stream in (one for one in cell.outputs if "text" in one):
                stream.text = re.sub(r"(?m)^INFO:tensorflow:.*\n", "", stream.text)


def execute(path: Path, save: bool) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        nbclient.execute(notebook, cwd=folder, record_timing=False, coalesce_streams=True)
    if save:
        drop_logs(notebook)
        nbformat.write(notebook, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all")
    parser.add_argument("--save", action="store_true", help="store the new outputs")
    arguments = parser.parse_args()
    for path in arguments.notebooks or sorted(Path(__file__).parent.glob("*.ipynb")):
        print(path.name, flush=True)
        execute(path, arguments.save)
