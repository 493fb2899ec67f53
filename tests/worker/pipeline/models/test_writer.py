import torch
from transformers import BartConfig, BartForConditionalGeneration, BertTokenizer

from worker.pipeline.models.runtime import Runtime
from worker.pipeline.models.writer import Writer


def test_the_papers_beam_search_writes_what_the_librarys_own_does(tmp_path):
    tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *"abcdefghijklmnopqrstuvwxyz"]
    tokenizer = BertTokenizer(
        vocab={token: number for number, token in enumerate(tokens)},
        model_input_names=["input_ids", "attention_mask"],
    )
    halves = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sizes = {f"{half}_{name}": n for half in ("encoder", "decoder") for name, n in halves.items()}
    torch.manual_seed(0)
    config = BartConfig(vocab_size=len(tokens), d_model=16, init_std=0.5, **sizes)
    model = BartForConditionalGeneration(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    texts = ["a b c d", "w x y z"]
    expected = model.generate(
        **tokenizer(texts, return_tensors="pt"),
        num_beams=4,
        min_length=56,
        max_length=142,
        length_penalty=2.0,
        no_repeat_ngram_size=3,
        early_stopping=True,
    )
    written = Writer(tmp_path, Runtime.choose("cpu", "fp32")).condense_as_paper(texts)
    assert written == tokenizer.batch_decode(expected, skip_special_tokens=True)
    assert written[0] != written[1]
