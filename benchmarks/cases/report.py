"""Markdown tables of results, with the worst gap first. `results` maps a case to its result."""

import re
from statistics import median

from timing import duration, header, row


def label(case):
    name = re.sub(
        r"^(\$ simplexbook |(algebra|datasets|exercises|marking|models)\.)", "", case.name
    )
    return f"`{name}`" + (f", {case.way}" if case.way else "")


def megabytes(result):
    return f"{result.peak_bytes / 1e6:,.{int(result.peak_bytes < 1e7)}f}"


def worst_first(results, gap):
    return dict(sorted(results.items(), key=lambda item: -gap(*item)))


def speed_up(case, result):
    return f"{result.speed_up:.2f}" if result.rival else duration(result.seconds)


def seconds(case, result):
    return result.seconds


def time_taken(case, result):
    return duration(result.seconds)


def print_table(title, results, gap=seconds, cell=time_taken):
    """A row for each way to call, and a column for each setting."""
    if not results:
        return
    settings, rows = list(dict.fromkeys(case.setting for case in results)), {}
    for case, result in worst_first(results, gap).items():
        cells = rows.setdefault(label(case), {})
        cells[case.setting] = cell(case, result)
        if result.peak_bytes is not None:
            cells["Peak, MB"] = megabytes(result)
    settings += ["Peak, MB"] * any("Peak, MB" in cells for cells in rows.values())
    print(f"\n{title}")
    header("Call", *settings)
    for name, cells in rows.items():
        row(name, *(cells.get(setting, "") for setting in settings))


def print_waits(title, results):
    """For work in another process. Where a case has several calls, the times are medians."""
    if not results:
        return
    columns = {
        "Wait": lambda result: f"{median(result.waits):.2f} s",
        "CPU time": lambda result: f"{result.seconds:.2f} s",
    }
    if any(len(result.waits) > 1 for result in results.values()):
        columns["Longest wait"] = lambda result: f"{max(result.waits):.2f} s"
        columns["Calls"] = lambda result: str(len(result.waits))
    if any(result.peak_bytes for result in results.values()):
        columns["Peak, MB"] = megabytes
    print(f"\n{title}")
    header("Call", *columns)
    for case, result in worst_first(results, seconds).items():
        row(label(case), *(cell(result) for cell in columns.values()))


def describe(case, result):
    facts = [duration(result.seconds)]
    if result.rival:
        theirs = duration(result.rival_seconds)
        facts.append(f"{result.speed_up:.2f}× as fast as {result.rival}, which takes {theirs}")
    if result.copy_seconds:
        facts.append(f"{result.copies:.1f} times a copy")
    if result.peak_bytes is not None:
        facts.append(f"{megabytes(result)} MB")
    return f"- {label(case)}{f' ({case.setting})' * bool(case.setting)}: {'; '.join(facts)}"


def print_worst(results, gap, limit=8):
    """Spell out the cases that miss their aim, which is a gap above 1."""
    missed = [item for item in worst_first(results, gap).items() if gap(*item) > 1]
    if missed:
        print("\nThe widest gaps:\n", *(describe(*item) for item in missed[:limit]), sep="\n")
