import pytest
import torch

from worker.pipeline.models import int8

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
