"""The library's headers and which of them include which."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "include" / "strictly"
UMBRELLA = "strictly.hpp"
OPT_IN = ("llama.hpp", "curl.hpp")
OWN_INCLUDE = re.compile(r"^#\s*include <strictly/([^>]+)>.*\n", re.MULTILINE)


def all_headers() -> list[str]:
    return sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.hpp"))


def read(header: str) -> str:
    return (INCLUDE / header).read_text(encoding="utf-8")


def included_by(header: str) -> list[str]:
    return OWN_INCLUDE.findall(read(header))


def in_dependency_order(header: str) -> list[str]:
    """`header` and all that it needs, each after what it includes."""
    order: list[str] = []

    def visit(current: str, path: list[str]) -> None:
        if current in path:
            raise SystemExit(f"These headers include each other: {' -> '.join([*path, current])}")
        if current not in order:
            for included in included_by(current):
                visit(included, [*path, current])
            order.append(current)

    visit(header, [])
    return order
