"""Generates single_include/ from include/: the single header, and a companion for each opt-in header."""

import argparse
import re
import sys

from headers import OPT_IN, OWN_INCLUDE, ROOT, UMBRELLA, in_dependency_order, read

OUTPUT = ROOT / "single_include" / "strictly"
PREAMBLE = """\
// strictly {version}. Generated from include/ by scripts/single_header.py; do not edit.
// Distributed under the Boost Software License, Version 1.0: https://www.boost.org/LICENSE_1_0.txt

#pragma once
"""


def join(headers: list[str], includes: str) -> str:
    version = re.findall(r"project\(strictly VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    parts = [PREAMBLE.format(version=version), includes]
    for header in headers:
        body = OWN_INCLUDE.sub("", read(header)).replace("#pragma once\n", "")
        parts.append(f"\n// ---- strictly/{header}\n\n{body}")
    return re.sub(r"\n{3,}", "\n\n", "".join(parts))


def generate() -> dict[str, str]:
    core = in_dependency_order(UMBRELLA)
    files = {UMBRELLA: join(core, "")}
    for header in OPT_IN:
        own = [needed for needed in in_dependency_order(header) if needed not in core]
        files[header] = join(own, f'\n#include "{UMBRELLA}"\n')
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check = parser.parse_args().check
    for name, text in generate().items():
        path = OUTPUT / name
        if not check:
            OUTPUT.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path.relative_to(ROOT)} is stale. Run: python3 scripts/single_header.py")


if __name__ == "__main__":
    main()
