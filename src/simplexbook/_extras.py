"""The extra that each command needs.

run.py reads this file before anything is installed, so it imports only the standard library.
"""

import argparse

_EXTRA_OF_COMMAND = {
    "build": "site",
    "serve": "site",
    "init": "site",
    "lab": "book",
    "labs": "course",
    "grade": "course",
}


def extra_for(command: str, output_format: str | None = None) -> str:
    """The extra's name, or "" for an unknown command, which the package alone can refuse."""
    if command == "build" and output_format in ("pdf", "slides", "labs", "homework"):
        return "course"
    return _EXTRA_OF_COMMAND.get(command, "")


def extra_for_command_line(words: list[str]) -> str:
    """The same, for run.py's arguments. Printing help needs no extra."""
    if words[0] == "test":
        return "dev"
    if "-h" in words or "--help" in words:
        return ""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--format", nargs="?")
    return extra_for(words[0], parser.parse_known_args(words)[0].format)
