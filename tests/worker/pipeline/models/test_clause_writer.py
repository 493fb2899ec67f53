import pytest

from worker.pipeline.models.clauses.card import SHIPPED, prompt
from worker.pipeline.models.clauses.writer import CLAUSE_TOKENS, ClauseWriter
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.values import Polarity

pytestmark = pytest.mark.models

SAID = (
    ["Way too loud"],
    ["Way too small"],
    ["The lid leaks"],
    ["the strap came off the left side after a week of light use"],
    ["It takes ages to boil", "So slow", "I wait five minutes for one cup"],
    ["The handle gets too hot to hold when it is full"],
)


def test_a_batch_whose_rows_end_apart_gives_what_transformers_writes_for_each_alone():
    writer = ClauseWriter(SHIPPED, Runtime.choose("cpu", "auto"))
    prompts = [prompt(Polarity.NEGATIVE, each, is_plural=False) for each in SAID]
    together, lengths = writer.write(prompts), set()
    for asked, clause in zip(prompts, together, strict=True):
        inputs = writer.tokenizer(asked, return_tensors="pt")
        [tokens] = writer.model.generate(**inputs, do_sample=False, max_new_tokens=CLAUSE_TOKENS)
        lengths.add(len(tokens))
        assert clause.text == writer.tokenizer.decode(tokens, skip_special_tokens=True)
    assert len(lengths) > 2
    assert together[0].confidence == pytest.approx(writer.write(prompts[:1])[0].confidence, 1e-4)
