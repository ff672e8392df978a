"""usage: check_layout.py [FOLDER]. Checks what the library's parts include, also indirectly."""

import sys
from collections.abc import Iterator
from pathlib import Path

from headers import OPT_IN, SOURCE, UMBRELLA, Headers

# Each group is a list of the beginnings of paths. docs/architecture.md describes the parts.
TYPES = (
    "detail/reflect/",
    "typed/",
    "annotate.",
    "gbnf.",
    "schema.",
    "schema_of.",
    "travels_as.",
)
CHAT = ("chat/", "client.", "curl.", "llama.", "tools.")
TOKEN_INDEX = ("engine/tokens/",)
ENGINE = ("engine/", "compile.", "grammar.", "matcher.", "vocabulary.")
GRAMMARS = (*ENGINE, "detail/shape/", "detail/regex/", "detail/number/")
# These work on text and shapes, and both types and the engine use them.
UTILITIES = ("detail/",)

Group = tuple[str, ...]

# A file that is in the first group must reach none of the second. The first rule that names a file applies.
RULES: list[tuple[Group, str, dict[str, Group]]] = [
    (TOKEN_INDEX, "the token index", {"types": TYPES, "chat": CHAT, "grammars": GRAMMARS}),
    (ENGINE, "the engine", {"types": TYPES, "chat": CHAT}),
    (TYPES, "types", {"chat": CHAT}),
    (UTILITIES, "a shared utility", {"types": TYPES, "chat": CHAT, "the engine": ENGINE}),
]


def forbidden_includes(headers: Headers, name: str) -> Iterator[str]:
    for own_group, part, others in RULES:
        if name.startswith(own_group):
            routes = headers.routes_from(name).values()
            for other, group in others.items():
                for route in routes:
                    is_own = own_group is not UTILITIES and route[-1].startswith(own_group)
                    if route[-1].startswith(group) and not is_own:
                        yield f"{part} must include nothing of {other}: {' -> '.join(route)}"
                        break
            return


def premature_definitions(headers: Headers, start: str) -> Iterator[str]:
    """Follows the preprocessor through `start`, header-only, to find a file that needs a half-read header."""
    seen: set[str] = set()

    def visit(name: str, path: list[str], half_read: set[str]) -> Iterator[str]:
        if name not in seen:
            seen.add(name)
            for needed in headers.needs[name]:
                if needed in half_read:
                    yield f"{name} needs {needed}, which is only half read: {' -> '.join([*path, name])}"
                yield from visit(needed, [*path, name], half_read | {name})
            for definitions in headers.definitions[name]:
                yield from visit(definitions, [*path, name], half_read)

    yield from visit(start, [], set())


def problems(headers: Headers) -> Iterator[str]:
    reached = {name for entry in (UMBRELLA, *OPT_IN) for name in headers.routes_from(entry)}
    compiled = headers.in_dependency_order([SOURCE])
    for name, text in headers.text.items():
        yield from forbidden_includes(headers, name)
        if "/" not in name or name.startswith("typed/") and name.endswith(".hpp"):
            yield from premature_definitions(headers, name)
        if name not in reached and name != SOURCE:
            yield f"{name} is not reached from {UMBRELLA} or an opt-in header"
        if name.endswith(".ipp") and name not in compiled:
            yield f"{name} is missing from {SOURCE}"
        if not text.startswith("#pragma once\n"):
            yield f"{name} does not start with #pragma once"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Headers(*map(Path, sys.argv[1:])))) or None)
