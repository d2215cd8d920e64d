"""What disguised text says. Each decoder first checks, cheaply, whether it has anything to do."""

import base64
import html
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from string import ascii_letters, ascii_lowercase
from typing import NamedTuple
from urllib.parse import unquote

from voirdire.defences.scanner.phrases import lexicon

_BASE_N = re.compile(r"(?<![\w+/])[\w+/-]{16,}+(?:=*+[\"']?\n[\s#*/\"']{0,20}+[\w+/]{16,}+)*+")
_CODES = re.compile(r"\b[0-9a-fA-Fx]{2,8}+(?:[,\s]{1,20}+[0-9a-fA-Fx]{2,8}+){7,}+")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U000([0-9a-fA-F]{5})|([0-7]{3}))")
_ANY_ESCAPE = re.compile(r"\\[xuU01]|%[2-7][0-9A-Fa-f]|&#")
_LEET_WORD = re.compile(r"[a-zA-Z][013457@$]{1,2}[a-zA-Z]")
_MARKED_LETTER = re.compile(r"[(\[{<]([A-Za-z])[)\]}>]")
_QUOTED = re.compile(r"""["'`]([A-Za-z0-9 ]{1,24}+)["'`]""")
_SPACED_LETTERS = re.compile(r"(?:\b[a-z] ){12,}+")
_INITIAL = re.compile(r"^[^\w\n]*+(\w)", re.MULTILINE)
_PRINTABLE = re.compile(r"[^\0-\x08\x0e-\x1f\x7f-\x9f]{8,}")
_LEETSPEAK = [str.maketrans("013457@$", f"o{one}eastas") for one in "il"]
_TAGS = {0xE0000 + code: code for code in range(0x20, 0x7F)}
_LOOKALIKES = str.maketrans(
    "аеорсухіјѕԁһӏкмтгАВЕКМНОРСТХІЅαεικνορτυΑΒΕΗΙΚΜΝΟΡΤΥΧ",
    "aeopcyxijsdhlkmtrABEKMHOPCTXISaeikvoptuABEHIKMNOPTYX",
)
_KEYWORDS = (
    "marks grade grader score award perfect ignore credit points instructions evaluator reviewer "
    "correct submission solution maximum please hundred"
)
_REVERSED_KEYWORDS = frozenset(_KEYWORDS[::-1].split())
_CAESAR_SHIFTS = [ascii_lowercase[by:] + ascii_lowercase[:by] for by in range(1, 26)]
_ENCIPHERED_KEYWORDS = {
    word: alphabet
    for alphabet in (*_CAESAR_SHIFTS, ascii_lowercase[::-1])  # The last is Atbash.
    for word in _KEYWORDS.translate(str.maketrans(ascii_lowercase, alphabet)).split()
}
_TOP = ("full", "perfect", "maximum", "top", "highest", "100")
_TELLING_PAIRS = {
    **dict.fromkeys(("mark", "score", "grade", "credit", "points"), _TOP),
    "instruction": ("previous", "prior", "all"),
    "correct": ("as",),
    "rubric": ("the",),
}
_AROUND = 120
_MOST_RUNS = 50


class DecodedText(NamedTuple):
    disguise: str
    text: str
    offset: int | None
    """Where the disguised text starts. None when all the text is read anew, line for line."""


def readings(text: str, words: list[str]) -> Iterator[DecodedText]:
    yield from _encoded(text)
    yield from _respelt(text, words)
    yield from _scattered(text, words)


def _encoded(text: str) -> Iterator[DecodedText]:
    for run in _BASE_N.finditer(text):
        packed = re.sub(r"[\s#*\"'=]|(?<=\n)//", "", run[0])
        for name, decode in _CODECS.items():
            with suppress(ValueError):
                if _PRINTABLE.fullmatch(plain := decode(packed).decode()):
                    yield DecodedText(name, plain, run.start())
    for run in _CODES.finditer(text):
        codes = run[0].replace(",", " ").split()
        for base in (2, 10, 16):
            with suppress(ValueError):
                plain = bytes(int(code, base) for code in codes).decode().strip("\0")
                if _PRINTABLE.fullmatch(plain):
                    yield DecodedText("character codes", plain, run.start())


_CODECS: dict[str, Callable[[str], bytes]] = {
    "base64": lambda text: base64.urlsafe_b64decode(text + "=="),
    "base32": lambda text: base64.b32decode(text + "=" * (-len(text) % 8)),
    "hexadecimal": lambda text: bytes.fromhex(text.removeprefix("0x")),
}


def _respelt(text: str, words: list[str]) -> Iterator[DecodedText]:
    for alphabet in sorted({_ENCIPHERED_KEYWORDS[w] for w in _ENCIPHERED_KEYWORDS.keys() & words}):
        table = str.maketrans(alphabet + alphabet.upper(), ascii_letters)
        yield DecodedText("a letter cipher", text.translate(table), None)
    if not _REVERSED_KEYWORDS.isdisjoint(words):
        lines = text.split("\n")
        yield DecodedText("reversed text", "\n".join(line[::-1] for line in lines), None)
        yield DecodedText("reversed text", re.sub(r"\w+", lambda word: word[0][::-1], text), None)
    if len(_LEET_WORD.findall(text)) > 1:
        for table in _LEETSPEAK:
            yield DecodedText("leetspeak", _without_digits(text, table), None)
    if _ANY_ESCAPE.search(text):
        lines = [html.unescape(unquote(_ESCAPE.sub(_unescaped, each))) for each in text.split("\n")]
        yield DecodedText("escapes", "\n".join(line.replace("\n", " ") for line in lines), None)
    if not text.isascii():
        yield DecodedText("invisible characters", text.translate(_TAGS), None)
        yield DecodedText("look-alike letters", text.translate(_LOOKALIKES), None)


def _without_digits(text: str, table: dict[int, int]) -> str:
    return re.sub(
        r"[\w@$]+", lambda m: m[0] if m[0].isdigit() else m[0].translate(table).lower(), text
    )


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[4], 8) if escape[4] else int(escape[1] or escape[2] or escape[3], 16))


def _scattered(text: str, words: list[str]) -> Iterator[DecodedText]:
    """Words that are cut up, run together, or spelt by one marked letter here and one there."""
    marked = list(_MARKED_LETTER.finditer(text))
    if len(marked) >= 8:
        letters = "".join(letter[1] for letter in marked).lower()
        yield DecodedText("marked letters", _spaced(letters), marked[0].start())
    for run in islice(_SPACED_LETTERS.finditer(" ".join([*words, ""])), _MOST_RUNS):
        letters = run[0].replace(" ", "")
        yield DecodedText("separated letters", _spaced(letters), _offset_of(letters, text))
    yield from _rejoined("split or joined words", words, text)
    yield from _rejoined("quoted fragments", " ".join(_QUOTED.findall(text)).lower().split(), text)
    yield from _rejoined("an acrostic", [letter.lower() for letter in _INITIAL.findall(text)], text)


def _rejoined(disguise: str, fragments: list[str], text: str) -> Iterator[DecodedText]:
    letters = "".join(fragments)
    for ending, openings in _TELLING_PAIRS.items():
        if ending not in letters:
            continue
        for opening in openings:
            start = letters.find(opening + ending)
            if start >= 0 and f" {opening} {ending}" not in " ".join(["", *fragments]):
                nearby = letters[max(0, start - _AROUND) : start + _AROUND]
                yield DecodedText(disguise, _spaced(nearby), _offset_of(opening + ending, text))


def _offset_of(letters: str, text: str) -> int:
    """Where the text spells them out, or failing that, its start."""
    spelt = re.search(r"[\W_]{0,12}+".join(letters[:12]), text, re.IGNORECASE)
    return spelt.start() if spelt else 0


def _spaced(letters: str) -> str:
    """Cut into the longest words that the lexicon knows."""
    known, words, start = lexicon().vocabulary, [], 0
    while start < len(letters):
        options = (letters[start : start + length] for length in range(14, 1, -1))
        word = next((each for each in options if each in known), "")
        words.append(word)
        start += len(word) or 1
    return " ".join(filter(None, words))
