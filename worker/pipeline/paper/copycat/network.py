"""The hierarchical variational autoencoder. Tensors run by group, then review or beam."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence
from torch.nn import functional

from worker.pipeline.paper.copycat.vocabulary import END, PAD, START, UNKNOWN

_TINY = 1e-12


@dataclass(frozen=True, kw_only=True, slots=True)
class Shape:
    embedding: int
    hidden: int
    code: int
    """Of the product code c and the review code z."""
    attention: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Memory:
    """Every token of a group, end to end, as the decoder attends to them."""

    words: Tensor
    keys: Tensor
    values: Tensor
    barred: Tensor
    """Added to the attention scores: minus infinity where a row may not look."""


@dataclass(frozen=True, kw_only=True, slots=True)
class State:
    """The decoder between two words."""

    code: Tensor
    hidden: Tensor
    context: Tensor


@dataclass(frozen=True, kw_only=True, slots=True)
class Losses:
    """In nats, summed over the batch."""

    reconstruction: Tensor
    review_divergence: Tensor
    product_divergence: Tensor


class Network(nn.Module):
    def __init__(self, shape: Shape, vocabulary_size: int) -> None:
        super().__init__()
        self.shape, self.vocabulary_size = shape, vocabulary_size
        token_state = shape.hidden + shape.embedding
        self.embedding = nn.Embedding(vocabulary_size, shape.embedding)
        self.encoder = nn.GRU(shape.embedding, shape.hidden, batch_first=True)
        self.pooling = nn.Sequential(
            nn.Linear(token_state, shape.attention // 2),
            nn.Tanh(),
            nn.Linear(shape.attention // 2, 1),
        )
        self.product_posterior = nn.Linear(token_state, 2 * shape.code)
        self.review_posterior = nn.Linear(shape.hidden + shape.code, 2 * shape.code)
        self.review_prior = nn.Linear(shape.code, 2 * shape.code)
        self.first_hidden = (
            nn.Identity() if shape.code == shape.hidden else nn.Linear(shape.code, shape.hidden)
        )
        self.decoder = nn.GRUCell(shape.embedding + shape.code + shape.attention, shape.hidden)
        self.query = nn.Linear(shape.hidden, shape.attention)
        self.key = nn.Linear(token_state, shape.attention, bias=False)
        self.value = nn.Linear(token_state, shape.attention)
        self.output = nn.Linear(shape.hidden + shape.attention, shape.embedding)
        self.copy_gate = nn.Linear(shape.hidden + shape.attention, 1)
        # Words are numbered by frequency, so Zipf's law is a good first guess.
        self.word_bias = nn.Parameter(-torch.arange(1.0, vocabulary_size + 1).log())
        nn.init.normal_(self.embedding.weight, std=2 * shape.embedding**-0.5)

    def losses(self, words: Tensor) -> Losses:
        """Rebuild each review from its code and the other reviews of its group."""
        groups, reviews, length = words.shape
        present = words != PAD
        hidden, product, memory = self._encode(words, leave_own_out=True)
        product_code = product.rsample()[:, None].expand(-1, reviews, -1)
        last = hidden[words == END].view(groups, reviews, -1)
        posterior = _gaussian(self.review_posterior(torch.cat([last, product_code], -1)))
        prior = _gaussian(self.review_prior(product_code))

        state = self._first_state(posterior.rsample())
        previous = self._embed(functional.pad(words, (1, 0), value=START)[:, :, :length])
        features, copied = [], []
        for embedded, target in zip(previous.unbind(2), words.unbind(2), strict=True):
            state, attention = self._advance(state, embedded, memory)
            features.append(torch.cat([state.hidden, state.context], -1))
            copied.append((attention * (memory.words[:, None] == target[:, :, None])).sum(-1))

        # The output layer is the dearest, so it runs once, and not on padding.
        logits, gate = self._choices(torch.stack(features, 2)[present])
        targets, copy = words[present], torch.stack(copied, 2)[present]
        generate = (-functional.cross_entropy(logits, self._known(targets), reduction="none")).exp()
        # A rare word counts as `UNKNOWN` only where no other review offers it.
        generate = generate * ((targets < self.vocabulary_size) | (copy == 0))
        return Losses(
            reconstruction=-(gate * copy + (1 - gate) * generate + _TINY).log().sum(),
            review_divergence=kl_divergence(posterior, prior).sum(),
            product_divergence=kl_divergence(product, Normal(0.0, 1.0)).sum(),
        )

    def begin_summary(self, words: Tensor, beams: int) -> tuple[State, Memory]:
        """From the posterior mean of c and the prior mean of z, attending to every review."""
        _, product, memory = self._encode(words, leave_own_out=False)
        code = _gaussian(self.review_prior(product.mean)).mean
        return self._first_state(code[:, None].expand(-1, beams, -1)), memory

    def next_word(
        self, state: State, previous: Tensor, memory: Memory, rare_words: int
    ) -> tuple[State, Tensor]:
        """The probability of each word of the vocabulary, then of the group's rare words."""
        state, attention = self._advance(state, self._embed(previous), memory)
        logits, gate = self._choices(torch.cat([state.hidden, state.context], -1))
        gate = gate[..., None]
        chances = functional.pad(logits.softmax(-1).mul_(1 - gate), (0, rare_words))
        sources = memory.words[:, None].expand_as(attention)
        return state, chances.scatter_add_(-1, sources, attention * gate)

    def _encode(self, words: Tensor, *, leave_own_out: bool) -> tuple[Tensor, Normal, Memory]:
        groups, reviews, length = words.shape
        embedded = self._embed(words)
        hidden = self.encoder(embedded.flatten(0, 1))[0].unflatten(0, (groups, reviews))
        states = torch.cat([hidden, embedded], -1).flatten(1, 2)
        barred = (words == PAD).view(groups, 1, -1)
        weights = self.pooling(states).mT.masked_fill(barred, -torch.inf).softmax(-1)
        product = _gaussian(self.product_posterior((weights @ states)[:, 0]))
        if leave_own_out:
            own = torch.eye(reviews, dtype=torch.bool, device=words.device)
            barred = barred | own.repeat_interleave(length, 1)
        memory = Memory(
            words=words.flatten(1),
            keys=self.key(states).mT * self.shape.attention**-0.25,
            values=self.value(states),
            barred=torch.where(barred, -torch.inf, 0.0),
        )
        return hidden, product, memory

    def _first_state(self, code: Tensor) -> State:
        context = code.new_zeros(*code.shape[:2], self.shape.attention)
        return State(code=code, hidden=self.first_hidden(code), context=context)

    def _advance(self, state: State, embedded: Tensor, memory: Memory) -> tuple[State, Tensor]:
        inputs = torch.cat([embedded, state.code, state.context], -1)
        hidden = self.decoder(inputs.flatten(0, 1), state.hidden.flatten(0, 1))
        hidden = hidden.unflatten(0, inputs.shape[:2])
        attention = torch.baddbmm(memory.barred, self.query(hidden), memory.keys).softmax(-1)
        return State(code=state.code, hidden=hidden, context=attention @ memory.values), attention

    def _choices(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Logits over the vocabulary, and the probability of copying instead."""
        logits = functional.linear(self.output(features), self.embedding.weight, self.word_bias)
        return logits, self.copy_gate(features)[..., 0].sigmoid()

    def _known(self, words: Tensor) -> Tensor:
        return words.masked_fill(words >= self.vocabulary_size, UNKNOWN)

    def _embed(self, words: Tensor) -> Tensor:
        embedded: Tensor = self.embedding(self._known(words))
        return embedded


def _gaussian(parameters: Tensor) -> Normal:
    mean, log_variance = parameters.chunk(2, -1)
    return Normal(mean, (log_variance.clamp(-12, 12) / 2).exp(), validate_args=False)
