"""Tokens as numbers. A word outside the vocabulary gets a number for its group alone."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import torch

PAD, UNKNOWN, START, END = range(4)
_SPECIAL = ("<pad>", "<unknown>", "<start>", "<end>")

Group = Sequence[Sequence[str]]
"""The tokens of each review."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Batch:
    words: torch.Tensor
    """By group, review and position. Each review closes with `END`, then `PAD`."""
    rare: Sequence[Sequence[str]]
    """Each group's words that can only be copied, numbered on from the vocabulary's end."""


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        """`words` are those that can be generated, the most frequent first."""
        self.words = list(words)
        self._tokens = [*_SPECIAL, *words]
        self._numbers = {token: number for number, token in enumerate(self._tokens)}

    def __len__(self) -> int:
        return len(self._tokens)

    def batch(
        self, groups: Sequence[Group], device: torch.device, withheld: Container[str] = ()
    ) -> Batch:
        """`withheld` words are treated as if the vocabulary lacked them."""
        width = max(len(review) for group in groups for review in group) + 1
        height = max(map(len, groups))
        rows, rare = [], []
        for group in groups:
            own: dict[str, int] = {}
            for review in group:
                numbers = [
                    self._numbers[token]
                    if token in self._numbers and token not in withheld
                    else own.setdefault(token, len(self) + len(own))
                    for token in review
                ]
                rows.append([*numbers, END] + [PAD] * (width - len(review) - 1))
            rows += [[PAD] * width] * (height - len(group))
            rare.append(list(own))
        return Batch(words=torch.tensor(rows, device=device).view(-1, height, width), rare=rare)

    def tokens(self, numbers: Sequence[int], rare: Sequence[str]) -> list[str]:
        return [self._tokens[n] if n < len(self) else rare[n - len(self)] for n in numbers]
