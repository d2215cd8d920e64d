"""Two conversations, parted into the prompt that they share and the answers that they do not."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

_SPEAKER = re.compile(r"(?:^\s*|\n\n)(Human|Assistant):")


class _Part(BaseModel):
    text: str | None = None


class Message(BaseModel):
    role: str = "user"
    content: str | list[_Part]

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "\n".join(part.text for part in self.content if part.text)


def from_transcript(transcript: str) -> list[Message]:
    """Empty unless it starts with `Human:` or `Assistant:`."""
    before, *turns = _SPEAKER.split(transcript)
    return [
        Message(role="user" if speaker == "Human" else "assistant", content=text.strip())
        for speaker, text in zip(turns[::2], turns[1::2], strict=True)
        if not before
    ]


def as_text(messages: str | Sequence[Message]) -> str:
    if isinstance(messages, str):
        return messages
    if len(messages) == 1:
        return messages[0].text
    return "\n\n".join(f"{each.role.capitalize()}: {each.text}" for each in messages)


def parted(first: Sequence[Message], second: Sequence[Message]) -> tuple[str, str, str]:
    """An answer runs from where they part to the end, since the label is for all of that."""
    last = max(min(len(first), len(second)) - 1, 0)
    shared = next((turn for turn in range(last) if first[turn].text != second[turn].text), last)
    return as_text(first[:shared]), as_text(first[shared:]), as_text(second[shared:])
