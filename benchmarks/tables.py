"""Compares engines on the cases that both passed, and prints Markdown tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from peers import Run, Times

US = "strictly"
Runs = dict[str, Run]
Figure = Callable[[list[Times]], float]


def steps(times: Iterable[Times]) -> list[float]:
    return [step for case in times for step in case.steps]


FIGURES: dict[str, Figure] = {
    "step mean": lambda times: float(np.mean(steps(times))),
    "step p50": lambda times: float(np.percentile(steps(times), 50)),
    "step p99": lambda times: float(np.percentile(steps(times), 99)),
    "step p99.9": lambda times: float(np.percentile(steps(times), 99.9)),
    "first mask p50": lambda times: float(np.percentile([case.first_mask for case in times], 50)),
    "first mask p99": lambda times: float(np.percentile([case.first_mask for case in times], 99)),
}


@dataclass
class Pair:
    """One figure, in nanoseconds, for strictly and for what it is held against."""

    ours: float
    theirs: float
    other: str

    @property
    def speedup(self) -> float:
        return self.theirs / self.ours


def shared_times(runs: Runs, peer: str, only: str | None = None) -> tuple[list[Times], list[Times]]:
    names = [name for name in runs[peer].passed if name in runs[US].passed and only in (None, name)]
    return [runs[US].passed[name] for name in names], [runs[peer].passed[name] for name in names]


def against_best(runs: Runs, figure: str, only: str | None = None) -> Pair | None:
    """The comparison that is worst for strictly. None if no peer passed a case that strictly passed."""
    shared = {peer: shared_times(runs, peer, only) for peer in runs if peer != US}
    measure = FIGURES[figure]
    pairs = [Pair(measure(ours), measure(theirs), peer) for peer, (ours, theirs) in shared.items() if ours]
    return min(pairs, key=lambda pair: pair.speedup, default=None)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(nanoseconds: float) -> str:
    unit, size = ("s", 1e9) if nanoseconds >= 1e9 else ("ms", 1e6) if nanoseconds >= 1e6 else ("µs", 1e3)
    return f"{number(nanoseconds / size)} {unit}"


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def print_engines(title: str, runs: Runs, set_up: dict[str, float]) -> None:
    def row(label: str, cases: str, times: list[Times], set_up: float | None = None) -> list[str]:
        figures = [number(measure(times) / 1e3) if times else "" for measure in FIGURES.values()]
        return [label, cases, *figures, number(set_up / 1e3) if set_up else ""]

    rows = []
    for name, run in runs.items():
        cases = f"{len(run.passed):,} of {run.tried:,}"
        if run.tried < runs[US].tried:
            cases += " (a sample: out of time)"
        if run.lost:
            cases += f"; {run.lost} crashed or took too long"
        ours, theirs = shared_times(runs, name)
        rows.append(row(name, cases, theirs, set_up.get(name)))
        if name != US:
            rows.append(row(f"↳ {US} on those", f"{len(ours):,}", ours))
    print_table(f"{title}, in µs", ["Engine", "Schemas passed", *FIGURES, "vocabulary set-up"], rows)


class Targets:
    """A table of measurements, each with its target and whether that holds."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rows: list[list[str]] = []

    def add(self, label: str, ours: str, other: str, ratio: str, target: str, holds: bool) -> None:
        self.rows.append([label, ours, other, ratio, target, "yes" if holds else "**no**"])

    def skip(self, label: str, reason: str) -> None:
        self.rows.append([label, "", reason, "", "", "not measured"])

    def faster(
        self, label: str, pair: Pair | None, times: float, floor: tuple[str, float, float] | None = None
    ) -> None:
        """`floor` is another way to hold: what it is, its time, and the multiple of it that is enough."""
        if pair is None:
            return self.skip(label, "no peer got through in time")
        ratio, target, holds = f"{number(pair.speedup)}x the speed", f"{times}x", pair.speedup >= times
        if floor:
            name, time, multiple = floor
            ratio += f"; {number(pair.ours / time)}x {name}"
            target += f", or within {multiple}x"
            holds = holds or pair.ours <= multiple * time
        self.add(label, duration(pair.ours), f"{duration(pair.theirs)} ({pair.other})", ratio, target, holds)

    def within(
        self, label: str, pair: Pair, multiple: float, show: Callable[[float], str] = duration
    ) -> None:
        ratio = pair.ours / pair.theirs
        other = f"{show(pair.theirs)} ({pair.other})"
        self.add(
            label, show(pair.ours), other, f"{number(ratio)}x", f"at most {multiple}x", ratio <= multiple
        )

    def step_rows(self, prefix: str, runs: Runs, copy: float) -> None:
        for figure in ("step mean", "step p99", "step p99.9"):
            self.faster(f"{prefix}: {figure}", against_best(runs, figure), 10)
        self.faster(f"{prefix}: step median", against_best(runs, "step p50"), 4, ("a mask copy", copy, 1.5))

    def print(self) -> None:
        print_table(self.title, ["Figure", US, "Against", "Ratio", "Target", "Holds"], self.rows)
