"""Writes a tiny model of each family, and what Transformers computes with it.

The tests need no PyTorch, but this does. In an environment of its own:

    pip install torch transformers sentencepiece sacremoses
    python tests/distillation/teachers/make.py
"""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path

import sentencepiece
import torch
import transformers as hf

TEXT = ["the cat sleeps", "a dog runs home", "translate English to French: go", 'l\'a "b" - c.']
SIZES = {"d_model": 16, "encoder_layers": 2, "decoder_layers": 2, "max_position_embeddings": 64}
SIZES |= {"encoder_ffn_dim": 8, "decoder_ffn_dim": 8, "init_std": 0.5, "scale_embedding": True}
SIZES |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2}


def pieces():
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXT),
        model_prefix="spm",
        model_type="char",
        normalization_rule_name="identity",  # the usual one is a table of 240 KB
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(model_file="spm.model")
    return model.id_to_piece(list(range(3, len(model))))


def numbered(tokens):
    vocabulary = {token: number for number, token in enumerate(tokens)}
    Path("vocab.json").write_text(json.dumps(vocabulary))
    return vocabulary


def marian():
    size = len(numbered(["</s>", "<unk>", *pieces(), ">>fra<<", ">>spa<<", "<pad>"]))
    tokenizer = hf.MarianTokenizer(
        "spm.model", "spm.model", "vocab.json", source_lang="eng", target_lang="roa"
    )
    ids = {"pad_token_id": size - 1, "decoder_start_token_id": size - 1, "eos_token_id": 0}
    config = hf.MarianConfig(vocab_size=size, activation_function="swish", **ids, **SIZES)
    model = hf.MarianMTModel(config)
    model.final_logits_bias.normal_()[0, -1] = -1e4  # padding is never written
    return model, tokenizer, ">>fra<< ", []


def m2m100():
    size = len(numbered(["<s>", "<pad>", "</s>", "<unk>", *pieces()]))
    tokenizer = hf.M2M100Tokenizer("vocab.json", "spm.model", src_lang="en")
    config = hf.M2M100Config(vocab_size=size + 108, **SIZES)  # 100 languages, 8 made-up words
    model = hf.M2M100ForConditionalGeneration(config)
    model.lm_head.weight[-8:] = 0  # a trained model never writes those
    return model, tokenizer, "", ["__fr__"]


def nllb():
    vocabulary = numbered(["<s>", "<pad>", "</s>", "<unk>", *pieces()])
    languages = ["eng_Latn", "fra_Latn"]
    tokenizer = hf.NllbTokenizer(vocabulary, src_lang="eng_Latn", extra_special_tokens=languages)
    config = hf.M2M100Config(vocab_size=len(tokenizer), **SIZES)
    return hf.M2M100ForConditionalGeneration(config), tokenizer, "", ["fra_Latn"]


def t5(**options):
    scored = [(piece, -1.0) for piece in ["<pad>", "</s>", "<unk>", *pieces()]]
    tokenizer, prefix = hf.T5Tokenizer(vocab=scored, extra_ids=0), "translate English to French: "
    config = hf.T5Config(
        vocab_size=len(tokenizer), d_model=16, d_kv=8, d_ff=8, num_layers=2, num_heads=2,
        decoder_start_token_id=0, **options,
        task_specific_params={"translation_en_to_fr": {"prefix": prefix}},
    )  # fmt: skip
    return hf.T5ForConditionalGeneration(config), tokenizer, prefix, []


def gated_t5():
    model, *rest = t5(feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight))
    return model, *rest


def expected(model, tokenizer, prefix, start, text):
    """The source's tokens, and eight steps of greedy search with their log probabilities."""
    ids = tokenizer.encode(prefix + text)
    written = [model.config.decoder_start_token_id, *tokenizer.convert_tokens_to_ids(start)]
    scores = []
    while len(scores) < 8 and (not scores or written[-1] != tokenizer.eos_token_id):
        logits = model(torch.tensor([ids]), decoder_input_ids=torch.tensor([written])).logits
        step = logits[0, -1].log_softmax(0)
        if len(written) == 1:  # CTranslate2 writes at least one token
            step[tokenizer.eos_token_id] = step.min()
        written.append(int(step.argmax()))
        scores.append(round(float(step.max()), 5))
    source, target = map(tokenizer.convert_ids_to_tokens, (ids, written[1:]))
    return {"text": text, "source": source, "start": start, "target": target, "scores": scores}


def write(family, precision, layout):
    folder = Path(__file__).resolve().with_name(family.__name__)
    shutil.rmtree(folder, ignore_errors=True)
    hf.set_seed(0)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        model, tokenizer, prefix, start = family()
        tokenizer.save_pretrained(folder)
    for values in model.parameters():
        if values.ndim == 1:  # biases and gains start as constants, which would hide a mix-up
            values += 0.3 * torch.randn_like(values)
    model.eval().to(precision)
    if "safetensors" in layout:
        model.save_pretrained(folder, max_shard_size="12KB" if "shards" in layout else "1GB")
    else:
        model.config.save_pretrained(folder)
        options = {"_use_new_zipfile_serialization": layout == "zip"}
        torch.save(model.state_dict(), folder / "pytorch_model.bin", **options)
    cases = [expected(model.float(), tokenizer, prefix, start, text) for text in TEXT[:2]]
    (folder / "expected.json").write_text(json.dumps(cases, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with torch.no_grad():
        write(marian, torch.float32, "before PyTorch 1.6")
        write(m2m100, torch.float16, "zip")
        write(nllb, torch.float32, "shards of safetensors")
        write(t5, torch.bfloat16, "safetensors")
        write(gated_t5, torch.bfloat16, "zip")
