import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from worker.pipeline.models.first_token import finish_only_first_token


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("architecture", ["bert", "roberta", "deberta-v2"])
def test_skipping_the_other_tokens_changes_no_result(architecture):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "pooler_hidden_size": 16, "vocab_size": 50}
    config = AutoConfig.for_model(
        architecture, num_hidden_layers=2, num_attention_heads=2, initializer_range=0.5, **sizes
    )
    model = AutoModelForSequenceClassification.from_config(config).eval()
    tokens = torch.randint(3, 50, (3, 9))
    before = model(tokens).logits
    finish_only_first_token(model)
    torch.testing.assert_close(model(tokens).logits, before)
    assert model.base_model(tokens).last_hidden_state.shape[1] == 1
