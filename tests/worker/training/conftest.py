from functools import partial

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from tests.support.command_line import run_revsum

WORDS = """how is the ? . battery screen case cable great awful fine it came today i think
very""".split()


@pytest.fixture
def revsum(monkeypatch, capsys):
    return partial(run_revsum, monkeypatch, capsys)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """An untrained encoder that knows a few words."""
    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder
