import pytest
import torch
import transformers

from worker.pipeline.models.deberta import trim_relative_positions


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_trimming_positions_changes_no_result_at_any_length():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.5,
        relative_attention=True,
        position_buckets=16,
        max_position_embeddings=64,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
    )
    model = transformers.DebertaV2Model(config).eval()
    batches = [torch.randint(1, 50, (3, length)) for length in (40, 2, 12, 16, 5)]
    before = [model(each).last_hidden_state for each in batches]
    trim_relative_positions(model)
    torch.testing.assert_close([model(each).last_hidden_state for each in batches], before)
    assert model.encoder.layer[0].attention.self.pos_ebd_size == 5
