"""Draws each engine's step latency by percentile, as SVG."""

import math
from pathlib import Path

import numpy as np
from tables import Runs, duration, steps

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 600, 45, 350
NINES = 4  # the horizontal axis ends at 99.99%
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"]


def write_plot(path: Path, title: str, runs: Runs) -> None:
    nines = np.linspace(0.05, NINES, 160)
    curves = {
        name: np.maximum(np.quantile(steps(run.passed.values()), 1 - 10**-nines), 100)
        for name, run in runs.items()
        if run.passed
    }
    low = math.floor(math.log10(min(curve[0] for curve in curves.values())))
    high = math.ceil(math.log10(max(curve[-1] for curve in curves.values())))

    def x(count: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * count / NINES, 1)

    def y(time: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (math.log10(time) - low) / (high - low), 1)

    def text(left: float, top: float, words: str, anchor: str, colour: str = "#222") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(LEFT, 25, title, "start")]
    for time in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{LEFT} {y(time)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(time) + 4, duration(time), "end"))
    for percent in (50, 90, 99, 99.9, 99.99):
        left = x(-math.log10(1 - percent / 100))
        parts.append(f'<path d="M{left} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(text(left, BOTTOM + 20, f"{percent}%", "middle"))
    parts.append(
        text((LEFT + RIGHT) / 2, BOTTOM + 40, "share of steps that are at least this fast", "middle")
    )
    label_top = 0.0
    for name in sorted(curves, key=lambda name: -curves[name][-1]):
        colour = COLOURS[list(runs).index(name)]
        points = " ".join(f"{x(count)},{y(time)}" for count, time in zip(nines, curves[name], strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
        label_top = max(label_top + 16, y(curves[name][-1]) + 4)
        parts.append(text(RIGHT + 8, label_top, name, "start", colour))
    size = f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13"'
    document = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"]
    path.write_text("\n".join(document), encoding="utf-8")
