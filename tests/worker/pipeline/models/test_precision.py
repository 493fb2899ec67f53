import math

import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM, T5Config, T5ForConditionalGeneration

from worker.pipeline.errors import ModelError
from worker.pipeline.models.runtime import Runtime

TOKENS = torch.tensor([[3, 4, 5]])


def prepared(model, precision):
    return Runtime(device=torch.device("cpu"), precision=precision, batch_tokens=9).prepare(model)


def llama():
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    return LlamaForCausalLM(LlamaConfig(vocab_size=9, num_hidden_layers=1, **sizes))


def test_layers_that_overflow_fp16_stay_in_fp32():
    config = T5Config(vocab_size=9, d_model=8, d_ff=8, d_kv=4, num_layers=1, num_heads=2)
    model = prepared(T5ForConditionalGeneration(config), "fp16")
    layer = model.encoder.block[0].layer[1].DenseReluDense
    assert (layer.wi.weight.dtype, layer.wo.weight.dtype) == (torch.float16, torch.float32)
    assert model(TOKENS, decoder_input_ids=TOKENS).logits.isfinite().all()


def test_a_plain_module_is_cast_but_not_the_rotary_frequencies_inside_it():
    model = prepared(torch.nn.ModuleList([llama(), torch.nn.BatchNorm1d(2)]), "bf16")
    assert {each.dtype for each in model.parameters()} == {torch.bfloat16}
    assert model[1].running_mean.dtype == torch.bfloat16
    assert model[0].model.rotary_emb.inv_freq.dtype == torch.float32


def test_an_overflow_is_an_error():
    layer = torch.nn.Linear(2, 2)
    torch.nn.init.constant_(layer.weight, 60_000)
    with pytest.raises(ModelError, match="REVSUM_PRECISION=fp32"):
        prepared(layer, "fp16")(torch.ones(1, 2, dtype=torch.float16))


def test_nan_stops_generation():
    model = llama()
    torch.nn.init.constant_(model.model.norm.weight, math.nan)
    with pytest.raises(ModelError, match="NaN"):
        prepared(model, "fp32").generate(TOKENS, max_new_tokens=2, do_sample=False)
