"""Generates single_include/ from include/: the single header, src.hpp and the opt-in headers."""

import argparse
import re
import sys
from pathlib import Path

from headers import DEFINITIONS, OPT_IN, OWN_INCLUDE, ROOT, SOURCE, UMBRELLA, Headers

OUTPUT = ROOT / "single_include" / "strictly"
PREAMBLE = """\
// strictly {version}. Generated from include/ by scripts/single_header.py; do not edit.
// Distributed under the Boost Software License, Version 1.0: https://www.boost.org/LICENSE_1_0.txt

"""
# Each half has its own guard, so that src.hpp can add the engine to a file that already has the declarations.
TWO_HALVES = """\
#ifndef STRICTLY_SINGLE_HEADER_DECLARATIONS
#define STRICTLY_SINGLE_HEADER_DECLARATIONS
{declarations}
#endif

#if !defined(STRICTLY_SEPARATE_COMPILATION) || defined(STRICTLY_SINGLE_HEADER_SOURCE)
#ifndef STRICTLY_SINGLE_HEADER_ENGINE
#define STRICTLY_SINGLE_HEADER_ENGINE
{engine}
#endif
#endif
"""


def generate(headers: Headers) -> dict[str, str]:
    def body(name: str) -> str:
        return OWN_INCLUDE.sub("", DEFINITIONS.sub("", headers.text[name])).replace("#pragma once\n", "")

    def join(names: list[str], without: list[str]) -> str:
        return "".join(f"\n// ---- strictly/{name}\n\n{body(name)}" for name in names if name not in without)

    engine = headers.in_dependency_order(headers.needs[SOURCE])
    opt_in = {name: headers.in_dependency_order([name]) for name in OPT_IN}
    # What an opt-in header shares with the engine or with another must be there in both modes, and only once.
    uses = [needed for group in (engine, *opt_in.values()) for needed in group]
    shared = [needed for group in opt_in.values() for needed in group if uses.count(needed) > 1]
    declarations = headers.in_dependency_order([UMBRELLA, *shared])

    include = f'#include "{UMBRELLA}"\n'
    files = {
        UMBRELLA: TWO_HALVES.format(declarations=join(declarations, []), engine=join(engine, declarations)),
        SOURCE: f"#pragma once\n{body(SOURCE)}\n#define STRICTLY_SINGLE_HEADER_SOURCE\n{include}",
        **{name: f"#pragma once\n\n{include}{join(group, declarations)}" for name, group in opt_in.items()},
    }
    version = re.findall(r"project\(strictly VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    return {
        name: re.sub(r"\n{3,}", "\n\n", PREAMBLE.format(version=version) + text)
        for name, text in files.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="the folder to write to")
    arguments = parser.parse_args()
    for name, text in generate(Headers()).items():
        path = arguments.output / name
        if not arguments.check:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is stale. Run: python3 scripts/single_header.py")


if __name__ == "__main__":
    main()
