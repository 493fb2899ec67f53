import pytest
import torch
import transformers

from worker.pipeline.models.deberta import trim_relative_positions

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def model():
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
    return transformers.DebertaV2Model(config).eval()


def test_trimming_positions_changes_no_result_at_any_length(model):
    batches = [torch.randint(1, 50, (3, length)) for length in (40, 2, 12, 16, 5)]
    before = [model(each).last_hidden_state for each in batches]
    trim_relative_positions(model)
    torch.testing.assert_close([model(each).last_hidden_state for each in batches], before)


def test_a_short_text_projects_only_the_positions_in_its_reach(model):
    trim_relative_positions(model)
    lengths = []
    model.encoder.layer[0].attention.self.key_proj.register_forward_pre_hook(
        lambda _, inputs: lengths.append(inputs[0].shape[1])
    )
    model(torch.randint(1, 50, (1, 5)))
    assert lengths == [5, 10]


def test_a_text_of_another_length_may_pass_through_meanwhile(model):
    text, other = torch.randint(1, 50, (1, 12)), torch.randint(1, 50, (1, 5))
    before = model(text).last_hidden_state
    trim_relative_positions(model)

    def interrupt(*_):
        hook.remove()
        model(other)

    hook = model.encoder.layer[0].attention.self.value_proj.register_forward_pre_hook(interrupt)
    torch.testing.assert_close(model(text).last_hidden_state, before)
