"""Two things that hosted providers guard against, and self-hosted servers do not."""

import re

# The opening of anything that a chat template may turn into a control token.
_MARKER_OPENING = re.compile(
    r"""
      < (?= [|\uff5c] [^\s<>]{1,64} >  # ChatML, Llama 3, Phi, DeepSeek
          | \w{1,32} \| >
          | </?SYS>>
          | /? (?: s | bos | eos | think | (?:start|end)_of_\w{1,16} | tool_(?:call|response)
                 | seed:\w{1,16} | extra_id_\d{1,3} | SPECIAL_\d{1,3} ) > )
    | \[ (?= /? (?: INST | SYSTEM_PROMPT | THINK | AVAILABLE_TOOLS | TOOL_[A-Z]{1,16} | gMASK ) \] )
    """,
    re.VERBOSE,
)
_TOKEN_PIECE = re.compile(r"\w+|[^\w\s]+")
_FEWEST_TOKENS_PER_PIECE = 0.6
_SMALLEST_WINDOW = 1024


def defuse_markers(text: str) -> str:
    """Put a space inside each chat-template marker: `[/INST]` becomes `[ /INST]`.

    It stays legible and cannot forge a turn. Nothing is removed, so no new marker can form.
    """
    return _MARKER_OPENING.sub(r"\g<0> ", text)


def was_truncated(prompt: str, tokens_read: int) -> bool:
    """Whether the server read fewer tokens than any tokeniser could make of the prompt."""
    if tokens_read < _SMALLEST_WINDOW:  # a count too small to be a window says nothing
        return False
    return tokens_read < _FEWEST_TOKENS_PER_PIECE * len(_TOKEN_PIECE.findall(prompt))
