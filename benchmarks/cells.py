"""How long a reader waits after pressing Run, on a built site's own pages.

python benchmarks/cells.py _build/html              chapters 1, 3 and 14
python benchmarks/cells.py _build/html 06 09        the chapters whose names start so
"""

import argparse
import json
import os
import statistics
import sys
from pathlib import Path

from simplexbook.publish.browser import chromium

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from python_page import hosted

KEYS = (
    "[...document.querySelectorAll('[data-cell]:not([data-cell=end])')].map((c) => c.dataset.cell)"
)
RUN = """(key) => new Promise((resolve) => {
  const cell = document.querySelector(`[data-cell="${key}"]`), begun = performance.now();
  const status = cell.querySelector("[role=status][class~=cell-status]");
  new MutationObserver(() => {
    const { state } = status.dataset;
    if (state !== "running") resolve([state, (performance.now() - begun) / 1000]);
  }).observe(status, { attributeFilter: ["data-state"] });
  [...cell.querySelectorAll("button")].find((button) => button.textContent === "Run").click();
})"""


def visit(page, address):
    page.goto(address, wait_until="networkidle")
    page.wait_for_selector("[data-cell].mounted")
    return page.evaluate(KEYS)


def seconds_to_run(page, key):
    state, seconds = page.evaluate(RUN, key)
    assert state == "done", page.inner_text(f'[data-cell="{key}"] .cell-status')
    return seconds


def first_runs(index, keys):
    """The chapter's first cell, its middle one, and the first that needs the algebra."""
    cells = json.loads(index.read_bytes())["cells"]
    algebra = [c["key"] for c in cells if c["key"] in keys and "%assumed" in c["reads"]]
    return dict.fromkeys([keys[0], keys[len(keys) // 2], *algebra[:1]])


def print_row(name, seconds):
    print(f"| {name} | {len(seconds)} | {statistics.median(seconds):.2f} | {max(seconds):.2f} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("site", type=Path)
    parser.add_argument("chapters", nargs="*", default=["01", "03", "14"])
    options = parser.parse_args()
    site, first, later = options.site.resolve(), [], []
    with hosted(site) as server, chromium() as browser:
        page = browser.new_page()
        for start in options.chapters:
            index = min(site.glob(f"_static/cells/chapters/{start}*.json"))
            address = f"{server.address}chapters/{index.stem}.html"
            keys = visit(page, address)
            # This fills the cache. Its first run is not counted.
            later += [seconds_to_run(page, key) for key in keys][1:]
            for key in first_runs(index, keys):
                visit(page, address)
                # Run again, a cell loads nothing, so that time is its own computing.
                seconds, own = seconds_to_run(page, key), seconds_to_run(page, key)
                first.append((seconds, own, f"{key} of {index.stem}"))
    print("| Run | Cells | Median, s | Slowest, s |\n|---|---|---|---|")
    print_row("the first, from the cache (at most 3 s)", [seconds for seconds, *_ in first])
    print_row("later ones (a median of at most 0.3 s)", later)
    print("\n| Cell, slowest first | First run, s | Its own computing, s |\n|---|---|---|")
    for seconds, own, name in sorted(first, reverse=True):
        print(f"| {name} | {seconds:.2f} | {own:.2f} |")
    if hasattr(os, "getloadavg"):
        print(f"\nLoad over the last minute: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
