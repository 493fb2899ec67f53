"""An instruction-tuned model, run in this process."""

from collections.abc import Sequence
from pathlib import Path

from transformers import AutoModelForCausalLM

from worker.pipeline.errors import ModelError
from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.replies import without_thinking
from worker.pipeline.models.roles import TOKENS_PER_WORD, Conversation
from worker.pipeline.models.runtime import Runtime

_BATCH_SCALE = 4


class LocalChat(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(AutoModelForCausalLM, folder, runtime)
        if not self.tokenizer.chat_template:
            raise ValueError("it has no chat template, so it is not a chat model")
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token

    def chat(self, conversations: Sequence[Conversation], max_words: int) -> list[str]:
        if not conversations:
            return []
        encoded = self.tokenizer.apply_chat_template(
            [list(each) for each in conversations],
            add_generation_prompt=True,
            return_dict=True,
            enable_thinking=False,
        )

        def run(batch: list[int]) -> list[str]:
            prompts = self.runtime.padded(self.tokenizer, encoded, batch, side="left")
            output = self.model.generate(
                **prompts,
                max_new_tokens=round(max_words * TOKENS_PER_WORD),
                do_sample=False,
                pad_token_id=self.tokenizer.pad_token_id,
            )
            replies = output[:, prompts["input_ids"].shape[1] :]
            return list(self.tokenizer.batch_decode(replies, skip_special_tokens=True))

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        replies = self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)
        answers = list(map(without_thinking, replies))
        if not all(answers):
            raise ModelError(
                "The chat model gave an empty answer, or spent its tokens on thinking. Set "
                "REVSUM_CHAT_MODEL to one that answers at once."
            )
        return answers
