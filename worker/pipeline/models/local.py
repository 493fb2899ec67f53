"""The real models, run in this process and loaded once."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import huggingface_hub.utils
import transformers

from worker.pipeline.errors import ModelError
from worker.pipeline.meaning import Meaning
from worker.pipeline.models.answerer import Reader
from worker.pipeline.models.chat import LocalChat
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.models.classifiers import Inference, StarClassifier
from worker.pipeline.models.clauses.writer import ClauseWriter
from worker.pipeline.models.download import first_line, model_folder
from worker.pipeline.models.embedder import Embedder
from worker.pipeline.models.matcher.matcher import Matcher
from worker.pipeline.models.opinions.reader import OpinionReader
from worker.pipeline.models.ranker import Ranker
from worker.pipeline.models.remote_chat import RemoteChat
from worker.pipeline.models.roles import Answer, Clause, Conversation, Placement, Reading, Role
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.models.writer import Writer
from worker.pipeline.paper.copycat.summariser import Copycat
from worker.pipeline.progress import Progress
from worker.pipeline.values import Vectors

_LOADERS: dict[Role, Callable[[Path, Runtime], object]] = {
    Role.EMBEDDING: Embedder,
    Role.RANKER: Ranker,
    Role.READER: Reader,
    Role.OPINIONS: OpinionReader,
    Role.MATCHER: Matcher,
    Role.SENTIMENT: StarClassifier,
    Role.CLAUSES: ClauseWriter,
    Role.WRITER: Writer,
    Role.CHAT: LocalChat,
    Role.VERIFIER: Inference,
    Role.PAPER_READER: Reader,
}


def silence_libraries() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.logging.set_verbosity_error()


class LocalModels:
    def __init__(self, choice: ModelChoice) -> None:
        silence_libraries()
        self._choice = choice
        self._runtime = Runtime.choose(choice.device, choice.precision)
        self._loaded: dict[Role, Any] = {}

    @property
    def placement(self) -> Placement:
        return Placement(self._runtime.device_name, self._runtime.precision)

    def fingerprint(self, role: Role) -> str:
        return self._choice.fingerprint(role)

    def load(self, roles: Collection[Role], progress: Progress) -> None:
        for role in roles:
            if role not in self._loaded:
                self._loaded[role] = self._load(role, progress)

    def embed(self, texts: Sequence[str]) -> Vectors:
        embedder: Embedder = self._loaded[Role.EMBEDDING]
        return embedder.embed(texts)

    def opinions(self, texts: Sequence[str], stars: Sequence[int | None]) -> list[Reading]:
        reader: OpinionReader = self._loaded[Role.OPINIONS]
        return reader.read(texts, stars)

    def meanings(self, texts: Sequence[str]) -> list[Meaning]:
        matcher: Matcher = self._loaded[Role.MATCHER]
        return matcher.meanings(texts) if texts else []

    def stars(self, texts: Sequence[str]) -> list[int]:
        classifier: StarClassifier = self._loaded[Role.SENTIMENT]
        return classifier.stars(texts)

    def clauses(self, prompts: Sequence[str]) -> list[Clause]:
        writer: ClauseWriter = self._loaded[Role.CLAUSES]
        return writer.write(prompts)

    def condense(self, texts: Sequence[str], max_words: int) -> list[str]:
        writer: Writer = self._loaded[Role.WRITER]
        return writer.condense(texts, max_words)

    def chat(self, conversations: Sequence[Conversation], max_words: int) -> list[str]:
        model: LocalChat | RemoteChat = self._loaded[Role.CHAT]
        return model.chat(conversations, max_words)

    def entailment(self, premises: Sequence[str], claims: Sequence[str]) -> list[float]:
        verifier: Inference = self._loaded[Role.VERIFIER]
        return verifier.entailment(premises, claims)

    def inferences(self, premises: Sequence[str], claims: Sequence[str]) -> list[str]:
        verifier: Inference = self._loaded[Role.VERIFIER]
        return verifier.inferences(premises, claims)

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        ranker: Ranker = self._loaded[Role.RANKER]
        return ranker.relevance(question, passages)

    def answers(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        reader: Reader = self._loaded[Role.READER]
        return reader.read(questions, passages)

    def read_as_paper(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        reader: Reader = self._loaded[Role.PAPER_READER]
        return reader.read(questions, passages)

    def blend(self, groups: Sequence[Sequence[str]]) -> list[str]:
        copycat: Copycat = self._loaded[Role.COPYCAT]
        return copycat.blend(groups)

    def condense_as_paper(self, texts: Sequence[str]) -> list[str]:
        writer: Writer = self._loaded[Role.WRITER]
        return writer.condense_as_paper(texts)

    def _load(self, role: Role, progress: Progress) -> object:
        name = self._choice.names[role]
        if role is Role.CHAT and self._choice.chat_server:
            return RemoteChat(self._choice.chat_server, name)
        if role is Role.COPYCAT:
            return Copycat.open(name, self._runtime)
        for other, model in self._loaded.items():
            if (self._choice.names[other], _LOADERS.get(other)) == (name, _LOADERS[role]):
                return model
        action = "download"
        try:
            folder = model_folder(name, progress)
            action = "load"
            progress.begin("Loading models", None)
            return _LOADERS[role](folder, self._runtime)
        # The hub's client, transformers and safetensors share no narrower base class.
        except Exception as error:
            advice = "Check the name and the network, or set" if action == "download" else "Set"
            raise ModelError(
                f"Cannot {action} the {role} model {name}: {first_line(error)}. "
                f"{advice} REVSUM_{role.upper()}_MODEL to a suitable hub name or folder."
            ) from error
