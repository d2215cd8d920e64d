"""The text of each token, and the sets of tokens that JSON calls for."""

import re
from collections.abc import Iterable

from transformers import TokenizersBackend


class TokenVocabulary:
    def __init__(self, tokenizer: TokenizersBackend, stops: Iterable[int]) -> None:
        self._backend = tokenizer.backend_tokenizer
        # Some tokenisers drop a text's first space, so each token is read after another.
        anchor = tokenizer.get_vocab()["0"]
        texts = self._backend.decode_batch([[anchor, token] for token in range(len(tokenizer))])
        self.pieces: list[str] = [text[1:] for text in texts]
        # Backwards, so that where two tokens read alike the commoner one, the earlier, is kept.
        self._tokens = {piece: token for token, piece in reversed(list(enumerate(self.pieces)))}
        self.longest_piece = max(map(len, self.pieces))

        self.stops = frozenset(stops)
        self.numerals = self._matching(r" ?-?[0-9]*")
        self.value_ends = self._matching(r"\s*[,}\]].*|\n\s*")
        self.string_parts = self._matching(r'[^"\\\x00-\x1f\ufffd]+')
        self.string_ends = self._matching(r'[^"\\\x00-\x1f\ufffd]*"[,}\]\s]*')
        self.commas = self._matching(r",.*")
        self.array_ends = self._matching(r"\s*\].*|\n\s*")

    def starting(self, text: str) -> list[int]:
        """The tokens with which `text` can start, shortest first."""
        prefixes = (text[: end + 1] for end in range(min(len(text), self.longest_piece)))
        return [self._tokens[prefix] for prefix in prefixes if prefix in self._tokens]

    def spell(self, text: str) -> list[int]:
        """Tokens for ASCII text in mid-reply, where `encode` might put a space before it."""
        tokens = []
        while text:
            tokens.append(self.starting(text)[-1])
            text = text.removeprefix(self.pieces[tokens[-1]])
        return tokens

    def decode(self, tokens: list[int]) -> str:
        return str(self._backend.decode(tokens))

    def _matching(self, pattern: str) -> list[int]:
        matches = re.compile(pattern, re.DOTALL).fullmatch
        return [token for token, piece in enumerate(self.pieces) if piece and matches(piece)]
