"""A request as tokens, in which only the chat template can open or close a turn."""

import json
import re

from jinja2 import TemplateError
from tokenizers import Tokenizer
from transformers import TokenizersBackend

_SLOT = re.compile(r"@(system|user)@")


class Chat:
    def __init__(self, tokenizer: TokenizersBackend) -> None:
        self._controls = {
            token.content: index
            for index, token in tokenizer.added_tokens_decoder.items()
            if not token.content.isspace()
        }
        longest_first = sorted(self._controls, key=len, reverse=True)
        any_control = "|".join(map(re.escape, longest_first))
        self._frame = re.split(f"({any_control})", _empty_conversation(tokenizer))

        # `split_special_tokens` would spare markers not flagged special, such as <tool_call>.
        plain = json.loads(tokenizer.backend_tokenizer.to_str())
        plain["added_tokens"] = [t for t in plain["added_tokens"] if t["content"].isspace()]
        self._plain = Tokenizer.from_str(json.dumps(plain | {"truncation": None, "padding": None}))

    def prompt(self, system: str, user: str) -> list[int]:
        texts = {"system": system, "user": user}
        tokens = []
        for part in self._frame:
            if part in self._controls:
                tokens.append(self._controls[part])
            else:
                tokens += self.plain(_SLOT.sub(lambda slot: texts[slot[1]], part))
        return tokens

    def plain(self, text: str) -> list[int]:
        without_surrogates = text.encode(errors="replace").decode()
        return list(self._plain.encode(without_surrogates, add_special_tokens=False).ids)


def _empty_conversation(tokenizer: TokenizersBackend) -> str:
    def render(**turns: str) -> str:
        messages = [{"role": role, "content": text} for role, text in turns.items()]
        return str(
            tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        )

    try:
        return render(system="@system@", user="@user@")
    except TemplateError:  # Some models have no system role.
        return render(user="@system@\n\n@user@")
