"""Which of the slow standard headers a C++ text is certain to begin with."""

import re

_SLOW = frozenset(
    "algorithm array bitset complex deque fstream functional iomanip iostream iterator list map "  # noqa: SIM905
    "memory numeric queue random regex set sstream stack string unordered_map unordered_set "
    "vector".split()
)
# A backslash or a trigraph could join two lines, so the search ends at one.
_LEADING = re.compile(
    r"\s+|//[^\r\n\\?]*(?=[\r\n])|/\*[^\\?]*?\*/|#[ \t]*include[ \t]*<(?P<header>[\w./]+)>"
)


def leading_headers(text: str) -> frozenset[str]:
    """Nothing but comments and system headers precedes them, so nothing alters their meaning."""
    headers, position = set(), 0
    while match := _LEADING.match(text, position):
        headers.add(match["header"])
        position = match.end()
    return _SLOW & headers
