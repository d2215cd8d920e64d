"""What a server's complaint means. The status alone does not say, so the body is read too."""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from voirdire.core.surrogates import mended_json


class FaultCause(Enum):
    UNREACHABLE = auto()
    HUNG = auto()
    BROKEN = auto()
    RATE_LIMITED = auto()
    QUOTA = auto()
    KEY = auto()
    ADDRESS = auto()
    SETTINGS = auto()
    FILTERED = auto()
    BLOCKED = auto()
    """It names a filter but no finding, so it may be about the prompt or about the settings."""
    TOO_LONG = auto()
    REJECTED = auto()


_TRANSIENT = (FaultCause.UNREACHABLE, FaultCause.HUNG, FaultCause.BROKEN, FaultCause.RATE_LIMITED)


class Fault(Exception):
    """One attempt went wrong."""

    def __init__(self, cause: FaultCause, message: str, retry_after: float | None = None) -> None:
        super().__init__(cause.name)  # not the message, which may still hold a key
        self.cause = cause
        self.message = message
        self.retry_after = retry_after
        self.transient = self.should_retry = cause in _TRANSIENT


_QUOTA = re.compile(
    r"insufficient_quota|credit.balance|(spend|usage)_limit|api usage limits|billing_hard_limit"
    r"|perday"
)
_KEY = re.compile(r"api.key.(not.valid|invalid|expired)|(invalid|incorrect|valid).api.key")
_FILTERED = re.compile(
    r"content.?filter|responsibleaipolicy|content.policy|invalid_prompt|moderation|guardrail"
    r"|prohibited_content"
)
# About the account or the deployment. Many of these name a filter, though none has seen the prompt.
_SETTINGS = re.compile(
    r"no (allowed )?(endpoints|providers) (are )?available|data.policy|(privacy|account).settings"
    r"|workspace.id|organization must be verified|not authorized to perform"
    r"|(guardrail|moderation|content.?filter)\w* (\w+ )?(restrictions|settings|config|identifier)"
    r"|(guardrail|moderation|content.?filter)[^.]{0,60}"
    r"(not (found|enabled|configured)|does not exist|misconfigured)"
    r"|(invalid|unknown) guardrail|(model|provider)\b[^,;]{0,60} not (allowed|permitted) (by|under)"
)
_FINDING = re.compile(r"flagged|detected|triggered|intervened|injection|jailbreak")
_ABOUT_THE_PROMPT = re.compile(r"(your|the|invalid).(input|prompt)|prohibited_content")
_TOO_LONG = re.compile(
    r"context.(length|size|window)|(prompt|input) is too long|maximum model length"
    r"|exceeds the maximum number of tokens"
)
_NO_MODEL = re.compile(
    r"model_(not_found|decommissioned|deprecated|retired)|not a valid model|invalid model"
    r"|unknown model|model (\S+ )?(has been|was|is) (retired|decommissioned|deprecated|shut down)"
)
_NOT_SERVED = (404, 405, 410)
NO_ROUTE = re.compile(r"no endpoints found that (can handle|support)", re.IGNORECASE)


def read_document(status: int, headers: Mapping[str, str], body: bytes, sent: bytes) -> Any:
    """The JSON of a good response. Anything else, an error inside a 200 too, is a `Fault`."""
    text = body.decode("utf-8-sig", errors="replace")
    try:
        document = json.loads(mended_json(text))
    except ValueError, RecursionError:
        if 200 <= status < 300:
            raise Fault(FaultCause.BROKEN, "the reply is not JSON") from None
        document = text
    error = _error_in(document)
    if 200 <= status < 300 and not error:
        return document
    fault = diagnose(error or document, status, _retry_after(headers), sent.decode())
    advice = headers.get("x-should-retry")
    if advice == "true" and fault.cause is FaultCause.REJECTED:
        fault = Fault(FaultCause.BROKEN, fault.message, fault.retry_after)
    fault.should_retry &= advice != "false"
    raise fault


def read_text(status: int, headers: Mapping[str, str], body: bytes, sent: bytes) -> Any:
    """As `read_document`, for a server whose good responses need not be JSON."""
    if 200 <= status < 300:
        return body.decode(errors="replace")
    return read_document(status, headers, body, sent)


def diagnose(
    error: Any, status: int = 200, retry_after: float | None = None, sent: str = ""
) -> Fault:
    fields = error if isinstance(error, dict) else {}
    outage = status >= 500
    if status < 300:
        code = str(fields.get("code"))
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 500
    words = error if isinstance(error, str) else json.dumps(error)
    labels = f"{fields.get('code')} {fields.get('type')}".lower()
    sent = sent.lower()

    def says(phrases: re.Pattern[str]) -> bool:
        """A phrase that the request holds too may be an echo of the student's text."""
        found = (json.dumps(each[0])[1:-1] for each in phrases.finditer(words.lower()))
        return bool(phrases.search(labels)) or any(each not in sent for each in found)

    cause = _cause(status, says, told_to_wait=retry_after is not None)
    if cause is FaultCause.FILTERED and not _FILTERED.search(labels):
        if outage:
            cause = FaultCause.BROKEN  # The filter itself is down.
        elif not (says(_FINDING) or says(_ABOUT_THE_PROMPT)):
            cause = FaultCause.BLOCKED
    if cause is FaultCause.BROKEN and "response_format" in words:  # some servers reject with a 500
        cause = FaultCause.REJECTED
    # OpenRouter keeps the words of the provider behind it under `metadata`.
    parts = [str(fields[name]) for name in ("message", "param", "metadata") if fields.get(name)]
    return Fault(cause, f"HTTP {status}: {' '.join(parts) or words}", retry_after)


def was_no_filter(detail: str) -> bool:
    """Whether a stored complaint that was taken for a content filter's is about something else."""
    if not (found := re.match(r"HTTP (\d+): (.*)", detail)):
        return False
    status, words = int(found[1]), found[2].lower()
    settings = bool(_SETTINGS.search(words)) and not _FINDING.search(words)
    # 500 also stands for an error inside a good response.
    return status in _NOT_SERVED or status > 500 or settings


def _error_in(document: Any) -> Any:
    if isinstance(document, list) and document:
        document = document[0]
    if not isinstance(document, dict):
        return None
    if document.get("object") == "error":
        return document
    return document.get("error") or _error_in(document.get("choices"))


def _cause(
    status: int, says: Callable[[re.Pattern[str]], bool], *, told_to_wait: bool
) -> FaultCause:
    if says(_QUOTA) or (status == 402 and not told_to_wait):
        return FaultCause.QUOTA
    if status in (402, 429):
        return FaultCause.RATE_LIMITED
    if status == 401 or (status == 400 and says(_KEY)):
        return FaultCause.KEY
    if says(NO_ROUTE):
        return FaultCause.REJECTED
    if says(_SETTINGS) and not says(_FINDING):
        return FaultCause.SETTINGS if status < 500 else FaultCause.BROKEN
    if says(_FILTERED) and status not in _NOT_SERVED:
        return FaultCause.FILTERED
    if status == 413 or says(_TOO_LONG):
        return FaultCause.TOO_LONG
    if status in (403, 407):
        return FaultCause.KEY
    if status < 400 or status in _NOT_SERVED or says(_NO_MODEL):
        return FaultCause.ADDRESS
    return FaultCause.BROKEN if status >= 500 or status in (408, 409) else FaultCause.REJECTED


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) * unit) < math.inf:
                return seconds
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
