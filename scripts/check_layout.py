"""Checks that folders include only what lies before them, and that every header can be reached."""

import sys
from collections.abc import Iterator

from headers import OPT_IN, UMBRELLA, all_headers, in_dependency_order, included_by, read

# A header beside a folder of its name, such as llama.hpp, belongs to that folder.
FLOW = ["core", "rules", "shape", "reflect", "schema", "gbnf", "json_schema", "grammar", "vocabulary"]
FLOW += ["mask", "typed", "tools", "client", "strictly", "llama", "curl"]


def layer_of(header: str) -> str:
    return header.split("/")[0].removesuffix(".hpp")


def problems() -> Iterator[str]:
    reachable = {entry: in_dependency_order(entry) for entry in (UMBRELLA, *OPT_IN)}
    for header in all_headers():
        layer = layer_of(header)
        if layer not in FLOW:
            yield f"{header}: {layer} has no place in the flow of scripts/check_layout.py"
            continue
        for included in included_by(header):
            if layer_of(included) not in FLOW[: FLOW.index(layer) + 1]:
                yield f"{header} includes {included}, which lies after it"
        entry = f"{layer}.hpp" if f"{layer}.hpp" in OPT_IN else UMBRELLA
        if header not in reachable[entry]:
            yield f"{header} is not reached from {entry}, so the single header would lack it"
        if not read(header).startswith("#pragma once\n"):
            yield f"{header} does not start with #pragma once"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
