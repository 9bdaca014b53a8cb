"""Time JoeyNMT's attention RNN on the sizes and batches that training_speed.py gives on stdin.

It runs in an environment of its own, with joeynmt-requirements.txt. The batches are made before
the clock starts, and its decoder has one cell where kerasnmt's has two; both favour JoeyNMT.
"""

import json
import os
import sys
import time
from types import SimpleNamespace

import torch
from joeynmt.batch import Batch
from joeynmt.model import build_model
from joeynmt.vocabulary import Vocabulary
from torch.nn.utils.rnn import pad_sequence

UNKNOWN, PAD, BEGIN, END = range(4)  # the pieces start at 4, as kerasnmt's do


def vocabulary(size):
    specials = SimpleNamespace(lang_tags=[], sep_token=None)
    for id_, name in enumerate(("unk", "pad", "bos", "eos")):
        vars(specials).update({f"{name}_token": f"<{name}>", f"{name}_id": id_})
    return Vocabulary([str(id_) for id_ in range(4, size)], specials)


def network(sizes, source_size, target_size):
    shared = {"type": "recurrent", "rnn_type": "lstm", "dropout": sizes["dropout"]}
    shared["embeddings"] = {"embedding_dim": sizes["embedding_width"]}
    config = {
        "tied_softmax": True,
        "encoder": shared
        | {"hidden_size": sizes["encoder_units"], "num_layers": sizes["encoder_depth"]},
        "decoder": shared
        | {"hidden_size": sizes["decoder_units"], "hidden_dropout": sizes["dropout"]},
    }
    model = build_model(config, vocabulary(source_size), vocabulary(target_size))
    model.loss_function = ("crossentropy", 0.1)
    return model.train()


def to_batch(pairs):
    pairs = sorted(pairs, key=lambda pair: -len(pair[0]))
    sources = [torch.tensor(source) for source, _ in pairs]
    targets = [torch.tensor([BEGIN, *target, END]) for _, target in pairs]
    source, target = (pad_sequence(side, True, PAD) for side in (sources, targets))
    lengths, order = torch.tensor(list(map(len, sources))), torch.arange(len(pairs))
    return Batch(source, lengths, None, target, None, order, torch.device("cpu"), PAD, END)


def main():
    job = json.load(sys.stdin)
    torch.set_num_threads(os.cpu_count())
    model = network(job["model"], job["source_size"], job["target_size"])
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3)
    ends = []
    for batch in list(map(to_batch, job["batches"])):
        loss, *_ = model(return_type="loss", **vars(batch))
        (loss / batch.ntokens).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        ends.append(time.perf_counter())
    parameters = sum(weight.numel() for weight in model.parameters())
    print(json.dumps({"ends": ends, "parameters": parameters, "torch": torch.__version__}))


if __name__ == "__main__":
    main()
