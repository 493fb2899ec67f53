"""An instruction-tuned model behind an OpenAI-compatible URL."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import urllib3

from worker.pipeline.errors import ModelError
from worker.pipeline.models.choice import ChatServer
from worker.pipeline.models.roles import TOKENS_PER_WORD, Conversation

_AT_ONCE = 4
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class RemoteChat:
    """Its failures are the server's fault and not a product's, so they are `ModelError`s."""

    def __init__(self, server: ChatServer, model: str) -> None:
        self._model = model
        self._url = f"{server.url.rstrip('/')}/chat/completions"
        self._shown = urllib3.util.parse_url(server.url)._replace(auth=None, query=None).url
        self._http = urllib3.PoolManager(
            maxsize=_AT_ONCE,
            headers={"Authorization": f"Bearer {server.api_key}"} if server.api_key else None,
            timeout=server.timeout_seconds,
            retries=urllib3.Retry(
                total=server.retries,
                redirect=0,
                allowed_methods=None,
                status_forcelist=_PASSING_STATUSES,
                backoff_factor=0.5,
                respect_retry_after_header=False,
                raise_on_status=False,
                raise_on_redirect=False,
            ),
        )

    def chat(self, conversations: Sequence[Conversation], max_words: int) -> list[str]:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            return list(pool.map(lambda each: self._reply(each, max_words), conversations))

    def _reply(self, conversation: Conversation, max_words: int) -> str:
        request = {
            "model": self._model,
            "messages": conversation,
            "max_tokens": round(max_words * TOKENS_PER_WORD),
            "temperature": 0,
        }
        try:
            response = self._http.request("POST", self._url, json=request)
        except urllib3.exceptions.HTTPError as error:
            reason = getattr(error, "reason", None) or error
            is_late = type(reason).__name__ in ("ReadTimeoutError", "ConnectTimeoutError")
            raise self._error("timed out" if is_late else "cannot be reached") from None
        # The body is not shown: a server's error may repeat the prompt, which quotes reviews.
        if response.status != 200:
            raise self._error(f"answered with status {response.status} for {self._model}")
        try:
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError):
            raise self._error("did not answer with a chat completion") from None

    def _error(self, what: str) -> ModelError:
        return ModelError(
            f"The chat server at {self._shown} {what}. Check REVSUM_CHAT_URL (it usually ends in "
            "/v1), REVSUM_CHAT_MODEL, REVSUM_CHAT_API_KEY and REVSUM_CHAT_TIMEOUT_SECONDS."
        )
