"""Which numbers a student gets. The page does the same in JavaScript.

Saved answer files depend on all of this, so a change needs a new format.
"""

import unicodedata

# A prime, so that every bit of the hash counts.
VERSIONS = 23


def normalised_id(student_id: str) -> str:
    """The ID in NFKC and lower case, without spaces, control characters, "@…" or leading zeros."""
    text = unicodedata.normalize("NFKC", student_id).lower().partition("@")[0]
    visible = "".join(c for c in text if unicodedata.category(c)[0] not in "ZC")
    return visible.lstrip("0") or visible[:1]


def version_of(student_id: str, homework: str, question: str) -> int:
    """The 32-bit FNV-1a hash of "homework/question/ID" in UTF-8, modulo `VERSIONS`."""
    state = 0x811C9DC5
    for byte in f"{homework}/{question}/{normalised_id(student_id)}".encode():
        state = (state ^ byte) * 0x01000193 % 2**32
    return state % VERSIONS
