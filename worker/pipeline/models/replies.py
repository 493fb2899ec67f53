"""Tell a chat model's answer from its thinking."""


def without_thinking(reply: str) -> str:
    """The prompt may have opened the thought, and the token limit may have cut it short."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()
