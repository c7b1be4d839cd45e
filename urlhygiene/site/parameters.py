"""Query parameters that make many URLs out of one page."""

import re

SESSION_PATTERN = "(?:sessionid|sid|jsessionid|phpsessid)"
TRACKING_PATTERN = "(?:utm_[a-z0-9_]*|gclid|fbclid)"
JUNK_PATTERN = f"(?:{SESSION_PATTERN}|{TRACKING_PATTERN})"

SEARCH_AND_PAGINATION = frozenset(
    {"q", "query", "s", "search", "h", "highlight"}
    | {"page", "p", "paged", "offset", "start", "limit", "per_page"}
)


def is_session(name: str) -> bool:
    return re.fullmatch(SESSION_PATTERN, name, re.IGNORECASE) is not None


def is_tracking(name: str) -> bool:
    return re.fullmatch(TRACKING_PATTERN, name, re.IGNORECASE) is not None
