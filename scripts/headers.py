"""The library's headers and which of them include which."""

import re
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UMBRELLA = "strictly.hpp"
SOURCE = "src.hpp"
OPT_IN = ("llama.hpp", "curl.hpp")

OWN_INCLUDE = re.compile(r"^#\s*include <strictly/([^>]+)>.*\n", re.MULTILINE)
# The lines at the end of a declaring header that bring in its .ipp files.
DEFINITIONS = re.compile(
    r"^#ifndef STRICTLY_SEPARATE_COMPILATION\n(?:#include <strictly/.*\n|//.*\n)+#endif.*\n", re.MULTILINE
)


class Headers:
    """The .hpp and .ipp files of a folder, by their paths within it."""

    def __init__(self, folder: Path = ROOT / "include" / "strictly") -> None:
        paths = sorted(folder.rglob("*.[hi]pp"))
        self.text = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}
        # What a file includes in both modes, and what it adds when the library is header-only.
        self.needs = {
            name: OWN_INCLUDE.findall(DEFINITIONS.sub("", text)) for name, text in self.text.items()
        }
        self.definitions = {
            name: OWN_INCLUDE.findall("".join(DEFINITIONS.findall(text))) for name, text in self.text.items()
        }

    def in_dependency_order(self, names: Iterable[str]) -> list[str]:
        """The files and all that they include under separate compilation, each after what it includes."""
        order: dict[str, None] = {}

        def visit(name: str, path: list[str]) -> None:
            if name in path:
                raise SystemExit(f"These headers include each other: {' -> '.join([*path, name])}")
            if name not in order:
                for needed in self.needs[name]:
                    visit(needed, [*path, name])
                order[name] = None

        for name in names:
            visit(name, [])
        return list(order)

    def routes_from(self, start: str) -> dict[str, list[str]]:
        """A shortest chain of includes to each file that `start` reaches when the library is header-only."""
        routes = {start: [start]}
        queue = [start]
        for name in queue:
            for included in self.needs[name] + self.definitions[name]:
                if included not in routes:
                    routes[included] = [*routes[name], included]
                    queue.append(included)
        return routes
