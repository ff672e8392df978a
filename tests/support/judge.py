"""Judge JSON texts against schemas, independently of strictly.

Reads JSON lines of {"name": ..., "schema": {...}, "texts": ["...", ...]} from the files
named, or from standard input. Prints each invalid text and exits with 1 if there is one,
or if there was no text at all.

The judge is `jsonschema` with exact numbers, ECMA-262 patterns and format checks. Where it
departs from the specification, the specification wins: see `as_specified`.
"""

import fileinput
import functools
import json
import re
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from types import SimpleNamespace
from typing import Any

jsonschema: Any = import_module("jsonschema")
regress: Any = import_module("regress")

LEAP_SECOND = re.compile(r"(\d\d):(\d\d):60(\.\d+)?(?:[zZ]|([+-])(\d\d):(\d\d))$")

# What the corpora's patterns take from Python and Rust, as ECMA-262 says it.
FOREIGN_SYNTAX = {
    r"\(\?P<": "(?<",
    r"^\\A": "^",
    r"(?<!\\)\\[zZ]$": "$",
    r"\[:alpha:\]": "A-Za-z",
    r"\\p\{Han\}": r"\\p{Script=Han}",
}


@functools.cache
def ecma_pattern(pattern: str) -> Any:
    for foreign, ecma in FOREIGN_SYNTAX.items():
        pattern = re.sub(foreign, ecma, pattern)
    if flags := re.match(r"\(\?([ims]+)\)", pattern):
        return regress.Regex(pattern[flags.end() :], flags[1] + "u")
    try:
        return regress.Regex(pattern, "u")
    except regress.RegressError:
        return regress.Regex(pattern)  # Annex B syntax, such as \_ or [\w-.]


def multiple_of(validator: Any, step: Any, value: Any, _: Any) -> Iterator[Any]:
    if validator.is_type(value, "number") and Fraction(value) % Fraction(step):
        yield jsonschema.ValidationError(f"{value} is not a multiple of {step}")


def nullable_type(validator: Any, types: Any, value: Any, schema: Any) -> Iterator[Any]:
    if value is not None or schema.get("nullable") is not True:
        check = jsonschema.Draft7Validator.VALIDATORS["type"]
        yield from check(validator, types, value, schema)


def is_integer(_: Any, value: Any) -> bool:
    return type(value) is int or (isinstance(value, Decimal) and value == int(value))


def as_specified(check: Callable[[Any], Any], value: Any) -> Any:
    """RFC 3339 has the year 0000 (a leap year) and a leap second at 23:59:60 UTC."""
    if isinstance(value, str):
        value = re.sub(r"^0000-", "2000-", value)
        if found := LEAP_SECOND.search(value):
            hour, minute, _, sign, offset_hour, offset_minute = found.groups()
            offset = int(offset_hour or 0) * 60 + int(offset_minute or 0)
            utc = int(hour) * 60 + int(minute) + (offset if sign == "-" else -offset)
            if utc % 1440 == 1439:
                value = value[: found.start() + 6] + "59" + value[found.start() + 8 :]
    return check(value)


def install() -> Any:
    """Replace each draft's validator with an exact one, and return the format checker."""
    ecma = SimpleNamespace(search=lambda pattern, text: ecma_pattern(pattern).find(text))
    for name in ("_keywords", "_legacy_keywords", "_utils"):
        vars(import_module(f"jsonschema.{name}"))["re"] = ecma
    for draft in ("4", "6", "7", "201909", "202012"):
        base = getattr(jsonschema, f"Draft{draft}Validator")
        types = base.TYPE_CHECKER
        jsonschema.validators.extend(
            base,
            {"multipleOf": multiple_of, "type": nullable_type},
            version=f"draft{draft}",
            type_checker=types if draft == "4" else types.redefine("integer", is_integer),
        )
    formats = jsonschema.Draft202012Validator.FORMAT_CHECKER
    missing = {"date-time", "duration", "hostname", "time", "uri"} - set(formats.checkers)
    if missing:
        sys.exit(f"no checker for {sorted(missing)}: install jsonschema[format]")
    for name in ("date", "time", "date-time"):
        check, raises = formats.checkers[name]
        formats.checks(name, raises)(functools.partial(as_specified, check))
    return formats


def fault(validator: Any, text: str) -> str | None:
    try:
        error = next(validator.iter_errors(json.loads(text, parse_float=Decimal)), None)
    except json.JSONDecodeError as broken:
        return f"not JSON: {broken}"
    return error and f"{error.json_path}: {error.validator}: {error.message[:300]}"


def cases() -> Iterator[Any]:
    with fileinput.input(encoding="utf-8") as lines:
        for line in lines:
            yield json.loads(line, parse_float=Decimal)


def main() -> int:
    sys.setrecursionlimit(20_000)
    formats = install()
    validator_for = jsonschema.validators.validator_for
    latest = validator_for({"$schema": "https://json-schema.org/draft/2020-12/schema"})
    draft_7 = validator_for({"$schema": "http://json-schema.org/draft-07/schema#"})

    def draft_of(schema: Any) -> Any:
        """For a schema that names no draft. Only the older ones have a list of `items`."""
        return draft_7 if "'items': [" in repr(schema) else latest

    nothing_remote = import_module("referencing").Registry()
    judged = invalid = 0
    for case in cases():
        validator = validator_for(case["schema"], default=draft_of(case["schema"]))(
            case["schema"], format_checker=formats, registry=nothing_remote
        )
        for text in case["texts"]:
            judged += 1
            if problem := fault(validator, text):
                invalid += 1
                print(f"{case.get('name', '')}: {problem}\n  {text[:600]!a}")
    print(f"{judged} texts judged, {invalid} invalid")
    return 1 if invalid or not judged else 0


if __name__ == "__main__":
    sys.exit(main())
