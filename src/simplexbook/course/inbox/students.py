"""Whose a file is, by the names that Canvas and Moodle give to what they export."""

import re
import unicodedata
from dataclasses import dataclass, field

_PATTERNS = {
    "Moodle": r"(?P<name>.*?)(?P<late>)_(?P<id>\d+)_assignsubmission_[a-z]+_?",
    "anonymous Canvas": r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})_(\d+_)?",
    "Canvas": r"(?P<name>[^\sA-Z]*?)(?P<late>_LATE)?_(?P<id>\d+)_(\d+_|(?=(text|link)\.html$))",
}
# Names that only look like Canvas's, such as lab_1_2_ada.ipynb and marks_2026_10_31.zip.
_LOOKALIKE = re.compile(
    r"(\D*_)?(lab|hw)\d*_\d\d?_|\D*\d?_(20\d\d_\d\d_\d\d|\d\d_\d\d_20\d\d)(?!\d)"
)


@dataclass(frozen=True)
class Student:
    """A student as a platform names them. `late` is "yes", empty, or a status that may mean late.

    `place` is the download's folder, which keeps equal IDs from two downloads apart.
    """

    platform: str
    id: str
    name: str
    late: str = field(default="", compare=False)
    place: str = ""

    def __str__(self) -> str:
        """The name and the ID, since students may share a name."""
        return f"{self.name} (ID {self.id})"


def student_in(path: str) -> Student | None:
    return _split(path)[0]


def own_name(path: str) -> str:
    """A file's name as the student gave it, without the platform's additions."""
    return _split(path)[1] or path


def _split(path: str) -> tuple[Student | None, str]:
    """The student that a path names, and the rest of the path.

    The patterns are tried in order, from the outermost folder in, since a student chooses the names
    inside their own ZIP.
    """
    parts = path.split("/")
    for platform, pattern in _PATTERNS.items():
        for depth, part in enumerate(parts):
            match = re.match(pattern, part)
            if match and not (platform == "Canvas" and _LOOKALIKE.match(part)):
                late, place = "yes" if match["late"] else "", "/".join(parts[:depth])
                rest = "/".join(parts[depth:])[match.end() :].lstrip("/")
                return Student(platform, match["id"], match["name"], late, place), rest
    return None, path


def words_of(text: str) -> list[str]:
    """The words and numbers in `text`, in lower case and without accents."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", "".join(letters).casefold())


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the words of `phrase` stand together in `text`."""
    wanted = " ".join(words_of(phrase))
    return bool(wanted) and f" {wanted} " in f" {' '.join(words_of(text))} "
