"""Finding and starting Chromium, which prints the PDF and runs the browser tests."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from .errors import PublishError

SETTING = "SIMPLEXBOOK_BROWSER"

_PROGRAMS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "$PROGRAMFILES/Google/Chrome/Application/chrome.exe",
    "${PROGRAMFILES(X86)}/Google/Chrome/Application/chrome.exe",
    "$LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
    "microsoft-edge",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "${PROGRAMFILES(X86)}/Microsoft/Edge/Application/msedge.exe",
    "$PROGRAMFILES/Microsoft/Edge/Application/msedge.exe",
    "$LOCALAPPDATA/Microsoft/Edge/Application/msedge.exe",
)
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)
_REMEDIES = (
    "Do one of these:\n"
    "  install Chromium, Google Chrome or Microsoft Edge (on Debian: sudo apt install chromium)\n"
    f'  run: "{sys.executable}" -m playwright install chromium\n'
    f"  set {SETTING} to the path of a Chromium that you have"
)


class NoBrowserError(PublishError):
    """There is no Chromium in any of the usual places."""


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """A headless Chromium, which ends with the block."""
    with sync_playwright() as playwright:
        program = _find(playwright)
        try:
            browser = playwright.chromium.launch(executable_path=program, args=_FLAGS + flags)
        except Error as error:
            reason = error.message.partition("\n")[0]
            raise PublishError(f"{program} did not start ({reason}). {_REMEDIES}") from error
        yield browser
        browser.close()


def _find(playwright: Playwright) -> str:
    if chosen := os.environ.get(SETTING):
        if program := shutil.which(chosen):
            return program
        raise PublishError(f"{SETTING} is {chosen}, which is not a program. {_REMEDIES}")
    usual = [Path(os.path.expandvars(place)).expanduser() for place in _PROGRAMS]
    for candidate in (*map(str, usual), playwright.chromium.executable_path):
        if program := shutil.which(candidate):
            return program
    raise NoBrowserError(f"this needs Chromium, and none was found. {_REMEDIES}")
