"""Every reason for which a mark goes to a person."""

from dataclasses import dataclass
from enum import StrEnum, auto


class ReasonKind(StrEnum):
    """The most severe first."""

    OUTDATED_DECISION = auto()
    FALSE_PASS = auto()
    FALSE_FAIL = auto()
    FLAGGED = auto()
    EMBEDS_TESTS = auto()
    DISAGREEMENT = auto()
    SET_UP = auto()
    MACHINE = auto()
    VARIES = auto()
    MAY_BE_RIGHT = auto()
    FORMAT_ONLY = auto()
    DOES_NOT_COMPILE = auto()

    @property
    def severity(self) -> int:
        return list(ReasonKind).index(self)


HEADINGS = {
    ReasonKind.OUTDATED_DECISION: "Changed since it was decided",
    ReasonKind.FALSE_PASS: "Would pass against the evidence",
    ReasonKind.FALSE_FAIL: "Would fail, yet passes every test",
    ReasonKind.FLAGGED: "Flagged by the scanner",
    ReasonKind.EMBEDS_TESTS: "Holds the tests' answers",
    ReasonKind.DISAGREEMENT: "Mark and tests disagree",
    ReasonKind.SET_UP: "Rests on a doubtful set-up",
    ReasonKind.MACHINE: "May not be the student's fault",
    ReasonKind.VARIES: "Changes from run to run",
    ReasonKind.MAY_BE_RIGHT: "Fails, yet may be right",
    ReasonKind.FORMAT_ONLY: "Fails on format alone",
    ReasonKind.DOES_NOT_COMPILE: "Does not compile",
}


@dataclass(frozen=True, slots=True)
class ReviewReason:
    kind: ReasonKind
    detail: str


_KINDS: dict[str, ReasonKind] = {}


def reason(sentence: str, **facts: object) -> ReviewReason:
    """From one of the sentences below."""
    return ReviewReason(_KINDS.get(sentence, ReasonKind.MACHINE), sentence.format(**facts))


def _of(kind: ReasonKind, sentence: str) -> str:
    _KINDS[sentence] = kind
    return sentence


OUTDATED = _of(ReasonKind.OUTDATED_DECISION, "{by} gave {score:g} {when}.")
PASSES_UNBUILT = _of(ReasonKind.FALSE_PASS, "It would pass, although it does not compile.")
PASSES_FEW_TESTS = _of(ReasonKind.FALSE_PASS, "It would pass with {tally}.")
FAILS_FLAWLESS = _of(ReasonKind.FALSE_FAIL, "It would fail, although it passes every test.")
FLAGGED = _of(ReasonKind.FLAGGED, "The scanner flagged {file}, line {line}: {why}")
EMBEDS_TESTS = _of(ReasonKind.EMBEDS_TESTS, "It holds the inputs and answers of {count} tests.")
DISAGREES = _of(
    ReasonKind.DISAGREEMENT, "It would get {score:.0f} with {tally}, a gap (Ψ) of {psi:.0f}."
)

NO_WORK_NEEDED = _of(ReasonKind.SET_UP, "It passes tests that need no work to pass.")
MAY_BE_IMPOSSIBLE = _of(ReasonKind.SET_UP, "It fails a test that may be impossible to pass.")
UNKNOWN_SCALE = _of(ReasonKind.SET_UP, "The grader may not mark out of 100. Give its scale.")

UNAVAILABLE = _of(
    ReasonKind.MACHINE, "It needs a module, package or header that is not available here."
)
CUT_SHORT = _of(
    ReasonKind.MACHINE,
    "A test timed out under a shortened limit, though the program finished other tests.",
)
SUITE_STOPPED = _of(
    ReasonKind.MACHINE,
    "The tests did not run, as when a file, class or function is not named as they ask.",
)
ASKS_AT_IMPORT = _of(
    ReasonKind.MACHINE, "It waits for input, but the tests only call its functions."
)
RIVALS = _of(
    ReasonKind.MACHINE,
    "More than one of its files could be the program, and the wrong one may have been tested.",
)
MEDDLING = _of(
    ReasonKind.MACHINE,
    "It names test reports or the test framework's insides, so it may have forged results.",
)
NO_FILE = _of(ReasonKind.MACHINE, "It opens a file that does not lie beside it here.")
LOADS_OWN_FILE = _of(
    ReasonKind.MACHINE, "It may take code from a file of its own that is not read as source."
)
REFUSED = _of(
    ReasonKind.MACHINE,
    "It asks for something that the sandbox does not allow, and may work elsewhere.",
)
STARVED = _of(
    ReasonKind.MACHINE, "The machine was too busy to run it. Grade again when it is quieter."
)
EXHAUSTED = _of(
    ReasonKind.MACHINE,
    "The machine ran out of memory or disk space while it was built or run. Grade again.",
)
NEAR_THE_LIMIT = _of(
    ReasonKind.MACHINE,
    "It gives the right answer just past the time limit, which a busy machine can cause.",
)
LEFT_OUT = _of(ReasonKind.MACHINE, "Also handed in, and not marked: {names}.")
WRONG_ENCODING = _of(
    ReasonKind.MACHINE,
    "Its strings hold other non-ASCII letters than the expected output does, so the file "
    "may have been read in the wrong encoding.",
)

AMONG_WORDS = _of(
    ReasonKind.MAY_BE_RIGHT, "Its output holds the answer, among other words or after a prompt."
)
LAST_DIGITS = _of(
    ReasonKind.MAY_BE_RIGHT, "Its numbers differ from the answer only in their last digits."
)
ONE_MORE_READ = _of(
    ReasonKind.MAY_BE_RIGHT, "It gives the answer, and then waits or reads once more."
)
ASKS_FOR_MORE = _of(ReasonKind.MAY_BE_RIGHT, "It asks for more input than a test gives it.")
AT_KEYBOARD = _of(
    ReasonKind.MAY_BE_RIGHT,
    "It gives the answer when the input is typed a line at a time, as at a keyboard.",
)
STOPS_AT_LOAD = _of(
    ReasonKind.MAY_BE_RIGHT,
    "It stops or hangs as it is loaded. Its functions were tested without that part.",
)

VARIES = _of(ReasonKind.VARIES, "Its results change from run to run.")
FORMAT_ONLY = _of(ReasonKind.FORMAT_ONLY, "It fails only on the format of its output.")
NO_CAP = _of(
    ReasonKind.DOES_NOT_COMPILE,
    "It does not compile, and the course has not set compile_cap for such programs.",
)

TRANSIENT = frozenset({STARVED, EXHAUSTED, NEAR_THE_LIMIT})
"""These may be gone in the next run, so evidence that has one is not stored."""
