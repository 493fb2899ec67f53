import os

import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from worker.pipeline.models.first_token import finish_only_first_token
from worker.pipeline.models.int8 import layers as int8
from worker.pipeline.models.int8.encoder import Int8Layers

pytestmark = pytest.mark.skipif(not int8.is_supported(), reason="int8 needs an x86 CPU")


@pytest.mark.parametrize("bias", [True, False])
def test_a_token_with_huge_activations_does_not_blur_the_others(bias):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(128, 64, bias=bias))
    tokens = torch.randn(1, 6, 128)
    tokens[0, 0] *= 1000
    tokens[0, 1] = 0
    with torch.inference_mode():
        exact = model(tokens)
        int8.quantise(model)
        together, alone = model(tokens), model(tokens[:, 1:])
    assert not torch.equal(together, exact)
    assert torch.allclose(together[:, 1:], exact[:, 1:], atol=0.04)
    assert torch.equal(together[:, 1:], alone)


def test_a_spared_layer_keeps_its_precision_and_does_not_depend_on_its_batch():
    torch.manual_seed(0)
    model, tokens = torch.nn.Sequential(torch.nn.Linear(2048, 768)), torch.randn(40, 5, 2048)
    with torch.inference_mode():
        exact = model(tokens)
        int8.quantise(model, spared="0")
        together, alone = model(tokens), torch.cat([model(each[None]) for each in tokens])
    assert torch.allclose(together, exact, atol=1e-4)
    assert torch.equal(together, alone)


DEBERTA = {
    "relative_attention": True,
    "position_buckets": 16,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": 64,
}


def classifier(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4}
    own = DEBERTA if kind == "deberta-v2" else {}
    config = AutoConfig.for_model(
        kind, vocab_size=50, num_hidden_layers=2, initializer_range=0.15, **sizes, **own
    )
    model = AutoModelForSequenceClassification.from_config(config).eval()
    for name, weights in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(weights, std=0.3)
    return model


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")
@pytest.mark.parametrize("length", [5, 40])
@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
def test_a_whole_encoder_gives_torchs_states_whatever_else_is_in_the_batch(kind, length):
    model, first_only = classifier(kind), classifier(kind)
    tokens = torch.randint(3, 50, (3, length))
    with torch.inference_mode():
        exact = model.base_model(tokens).last_hidden_state
        int8.quantise(model)
        int8.quantise(first_only)
        finish_only_first_token(first_only)
        together, alone = (model.base_model(e).last_hidden_state for e in (tokens, tokens[1:2]))
        assert torch.allclose(first_only(tokens).logits, model(tokens).logits, atol=1e-5)
    assert [type(each) for each in model.base_model.encoder.layer] == [Int8Layers]
    assert 0 < (together - exact).abs().mean() < 0.05
    assert torch.equal(together[1:2], alone)


def test_the_runtime_sends_no_telemetry():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
