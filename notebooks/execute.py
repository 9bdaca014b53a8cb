"""Run the notebooks, each in an empty folder. It needs nbclient and ipykernel."""

import argparse
import tempfile
from pathlib import Path

import nbclient
import nbformat


def execute(path: Path, save: bool) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        nbclient.execute(notebook, cwd=folder, record_timing=False, coalesce_streams=True)
    if save:
        for cell in notebook.cells:
            if cell.cell_type == "code":  # TensorFlow's notes on stderr are about one machine
                cell.outputs = [one for one in cell.outputs if one.get("name") != "stderr"]
        nbformat.write(notebook, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all")
    parser.add_argument("--save", action="store_true", help="store the new outputs")
    arguments = parser.parse_args()
    for path in arguments.notebooks or sorted(Path(__file__).parent.glob("*.ipynb")):
        print(path.name, flush=True)
        execute(path, arguments.save)
