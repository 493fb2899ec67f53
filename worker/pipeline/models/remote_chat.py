"""An instruction-tuned model behind an OpenAI-compatible URL."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from multiprocessing.pool import ThreadPool

import urllib3

from worker.pipeline.errors import ModelError
from worker.pipeline.models.choice import ChatServer
from worker.pipeline.models.replies import without_thinking
from worker.pipeline.models.roles import TOKENS_PER_WORD, Conversation

_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_CHECK_URL = "Check REVSUM_CHAT_URL (it usually ends in /v1) and REVSUM_CHAT_MODEL."
_CHECK_KEY = "Check REVSUM_CHAT_API_KEY."
_ADVICE = {
    401: _CHECK_KEY,
    403: _CHECK_KEY,
    429: "Lower REVSUM_CHAT_CONCURRENCY, or check the account's quota.",
    **dict.fromkeys((400, 422), "Check REVSUM_CHAT_MODEL and REVSUM_CHAT_EXTRA."),
    **dict.fromkeys((500, 502, 503, 504), "See the server's log."),
}
_FOR_OPENAI_REASONING = {"max_tokens": None, "temperature": None, "max_completion_tokens": 4000}


class _Retry(urllib3.Retry):
    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float | None:
        try:
            return super().get_retry_after(response)
        # Such as "1.5". The usual backoff will do.
        except urllib3.exceptions.InvalidHeader:
            return None


class RemoteChat:
    """Its failures are the server's fault and not a product's, so they are `ModelError`s."""

    def __init__(self, server: ChatServer, model: str) -> None:
        self._server = server
        self._model = model
        base = urllib3.util.parse_url(server.url)
        self._url = base._replace(path=f"{(base.path or '').rstrip('/')}/chat/completions").url
        self._shown = base._replace(auth=None, query=None).url
        self._http = urllib3.PoolManager(
            maxsize=server.concurrency,
            headers={"Authorization": f"Bearer {server.api_key}"} if server.api_key else None,
            timeout=server.timeout_seconds,
            retries=_Retry(
                total=server.retries,
                redirect=0,
                allowed_methods=None,
                status_forcelist=_PASSING_STATUSES,
                backoff_factor=0.5,
                retry_after_max=math.ceil(server.timeout_seconds),
                raise_on_status=False,
                raise_on_redirect=False,
            ),
        )

    def chat(self, conversations: Sequence[Conversation], max_words: int) -> list[str]:
        # Unlike an executor, this pool lets a stopped job go without waiting for its requests.
        with ThreadPool(self._server.concurrency) as pool:
            return list(pool.imap(lambda each: self._reply(each, max_words), conversations))

    def _reply(self, conversation: Conversation, max_words: int) -> str:
        fields = {
            "max_tokens": round(max_words * TOKENS_PER_WORD),
            "temperature": 0,
            **self._server.extra,
        }
        response = self._post(conversation, {k: v for k, v in fields.items() if v is not None})
        try:
            answer = without_thinking(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._error("did not answer with a chat completion", _CHECK_URL) from None
        if not answer:
            raise self._error(
                f"gave an empty answer for {self._model}",
                "A reasoning model may have spent its tokens on thinking. In REVSUM_CHAT_EXTRA, "
                'turn that off or allow more, such as {"max_tokens": 4000}.',
            )
        return answer

    def _post(
        self, conversation: Conversation, fields: Mapping[str, object]
    ) -> urllib3.BaseHTTPResponse:
        request = {**fields, "model": self._model, "messages": conversation}
        try:
            response = self._http.request("POST", self._url, json=request)
        except urllib3.exceptions.HTTPError as error:
            reason = getattr(error, "reason", None) or error
            if type(reason).__name__ == "ReadTimeoutError":
                advice = "Raise REVSUM_CHAT_TIMEOUT_SECONDS, or lower REVSUM_CHAT_CONCURRENCY."
                raise self._error("timed out", advice) from None
            advice = "Check that it is running, and that REVSUM_CHAT_URL is right."
            raise self._error("cannot be reached", advice) from None
        if response.status == 200:
            return response
        # The body is not shown: a server's error may repeat the prompt, which quotes reviews.
        named = set(re.findall(r"\w+", response.data.decode(errors="replace")))
        if response.status in (400, 422) and (refused := sorted(named.intersection(fields))):
            raise self._error(
                f"refuses the request's {' and '.join(refused)} for {self._model}",
                "Change fields in REVSUM_CHAT_EXTRA, where null leaves one out. OpenAI's "
                f"reasoning models need {json.dumps(_FOR_OPENAI_REASONING)}.",
            )
        raise self._error(
            f"answered with status {response.status} for {self._model}",
            _ADVICE.get(response.status, _CHECK_URL),
        )

    def _error(self, what: str, advice: str) -> ModelError:
        return ModelError(f"The chat server at {self._shown} {what}. {advice}")
