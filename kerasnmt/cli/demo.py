from pathlib import Path
from typing import Annotated

from typer import Option


def demo(
    out: Annotated[Path, Option(help="The folder for the run and its export.")] = Path("runs/demo"),
) -> None:
    """Teach a model to write English dates in Chinese, export it, and try the file."""
    from kerasnmt.demo import run_demo

    results = run_demo(out)
    for english, translation, _ in results[:8]:
        print(f"{english:32}{translation}")
    right = sum(translation == answer for _, translation, answer in results)
    print(f"accuracy: {right / len(results):.1%} ({right} of {len(results)} unseen dates)")
