"""What a worksheet's cells say. They are in the teacher's language, so their shape counts most."""

# ruff: noqa: RUF001

import re
from typing import NamedTuple

from voirdire.files.sheets import folded


def _phrases(text: str) -> frozenset[str]:
    return frozenset(map(folded, text.split(",")))


STATUS = _phrases("status, statut, estado, estatus, estat, stato, durum, статус, 状态, 狀態")
_YES = _phrases(
    "yes, ja, oui, sí, si, sì, sim, tak, ano, áno, igen, kyllä, jah, da, evet, bai, ya, có, да, "
    "так, ναι, 是, はい, 예, نعم, כן, بله"
)
_NO = _phrases(
    "no, nein, non, nee, não, nej, nei, nie, ne, nem, ei, nu, hayır, ez, tidak, không, нет, не, "
    "ні, όχι, 否, いいえ, 아니오, 아니요, لا, לא, خیر"
)
_NOTHING_HANDED_IN = _phrases(
    "draft, no submission, reopened, keine abgabe, erneut geöffnet, pas de travail remis, "
    "sin entrega, reabierto, geen ingestuurde opdracht, heropend, 尚未繳交, 已經重新開啟, "
    "提出なし, لا تسليم, أُعيد فتحه"
)
_DRAFT = re.compile(r".+\(\D+\)")
"""As "Draft (not submitted)". No other state has brackets."""
_ENGLISH = re.compile(
    r"(?:[-\d\s,:]|\b(?:mon|tue|wed|thu|fri|sat|sun)\b|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
    r"|\b(?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)\b|[ap]m)*"
)


class Status(NamedTuple):
    state: str
    submitted: bool
    late: bool


def status(cell: str) -> Status:
    """From one such as "Submitted for grading - 2 days 3 hours late - Graded"."""
    state, *remarks = re.split(r"\s+[-–—](?=\s|$)", cell)
    submitted = not (_DRAFT.fullmatch(folded(state)) or folded(state) in _NOTHING_HANDED_IN)
    # The only other remark with a number in it is an extension, which has a year.
    late = any(re.search(r"\d", each) and not re.search(r"\d{4}", each) for each in remarks)
    return Status(state, submitted, submitted and late)


def answer(cell: str) -> bool | None:
    """Yes, no, or a word that is not known here."""
    word = folded(cell)
    return word in _YES if word in _YES | _NO else None


def is_english_date(cell: str) -> bool:
    """Or no date at all."""
    return bool(_ENGLISH.fullmatch(folded(cell)))
