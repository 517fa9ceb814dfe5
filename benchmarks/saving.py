"""The time from saving a change to a chapter's text until `serve` sends the new page.

python benchmarks/saving.py            in a copy of the whole book
python benchmarks/saving.py --empty    in a book of one chapter

The open page asks every 0.3 s, and then takes its own time to load.
"""

import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

COMMAND = [sys.executable, "-m", "simplexbook"]


def wait_for(server, pattern):
    for line in server.stdout:
        if found := re.search(pattern, line):
            return found[0]
    sys.exit("serve has ended.")


def clocks(server):
    used = psutil.Process(server.pid).cpu_times()
    return time.perf_counter(), used.user + used.system


def report(label, before, after):
    print(f"| {label} | {after[0] - before[0]:.1f} | {after[1] - before[1]:.1f} |", flush=True)


def save(server, address, chapter, word):
    text = chapter.read_text(encoding="utf-8")
    before = clocks(server)
    chapter.write_text(text.replace("## Exercises", f"{word}\\n\\n## Exercises", 1), "utf-8")
    wait_for(server, rf"^{chapter.name} \.\.\.")
    with build_opener(ProxyHandler({})).open(f"{address}chapters/{chapter.stem}.html") as page:
        assert word.encode() in page.read()
    report(chapter.name, before, clocks(server))


def main():
    with tempfile.TemporaryDirectory() as root:
        subprocess.run([*COMMAND, "init", root, *sys.argv[1:]], check=True, capture_output=True)
        chapters = sorted(Path(root).glob("chapters/[01][138]-*.ipynb"))
        command, start = [*COMMAND, "serve", "--port=0"], time.perf_counter()
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = wait_for(server, r"http://\S+")
                print("| Step | Seconds | CPU seconds |\n|---|---|---|")
                report("the first page", (start, 0), clocks(server))
                for number, chapter in enumerate(chapters * 2):
                    save(server, address, chapter, f"Aardvark{number}.")
                before = clocks(server)
                wait_for(server, "The whole site is up to date")
                report("the whole site, afterwards", before, clocks(server))
            finally:
                server.send_signal(signal.SIGINT if sys.platform != "win32" else signal.SIGTERM)


if __name__ == "__main__":
    main()
