"""Train a tiny model and export it for the hosts: `python -m tests.tiny FOLDER`."""

import sys
from pathlib import Path

import kerasnmt
from kerasnmt.saving import load_model
from tests.exports import int8_and_float32, sharing_references

DATA = Path(__file__).parent / "fixtures/v1"


def main(folder):
    options = {"source": "de", "target": "en", "config": DATA / "config.json", "epochs": 12}
    model = load_model(kerasnmt.train(DATA / "pairs.tsv", out=folder / "run", **options))
    int8_and_float32(model, folder, n_best=4)
    with sharing_references():
        model.export(folder / "saved_model", "saved_model")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
