"""Compare patterns with an ECMA-262 engine, and formats with jsonschema and the official test suite.

Usage: python compare.py PROBE [DATA_DIR]
"""

import itertools
import json
import random
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import regress

FORMATS = """date-time date time duration email hostname ipv4 ipv6 uuid uri uri-reference iri iri-reference
    json-pointer relative-json-pointer uri-template regex idn-hostname idn-email""".split()
ATOMS = r"""a a b b - . 雪 \d \w \W \s \S [ab] [^a] [a-] [^\w\n] [\-b] [] [^] \n \x61 \u0062 \u{96EA}
    \p{L} \P{Ll} [\p{sc=Han}1] \. \/ \cJ""".split()
ASSERTIONS = ["^", "$", r"\b", r"\B"]
GROUPS = ["(", "(?:"]
FLAG_GROUPS = "(?i: (?s: (?m: (?-i: (?im-s:".split()
LOOKAROUNDS = "(?= (?! (?<= (?<!".split()
CASED_ATOMS = r"A k [^k] [A-K] ſ \P{Lu} \p{Lu}".split()
QUANTIFIERS = "* + ? *? {2} {0,2} {1,3} {2,} {0} {2,4}? {3,}".split()
SHORT_TEXTS = ["".join(t) for size in range(4) for t in itertools.product("ab-1\n雪", repeat=size)]

CASED_TEXTS = ["".join(t) for size in range(4) for t in itertools.product("aAbſ\u212a-\n", repeat=size)]


class Probe:
    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.compared = 0
        self.faults: list[str] = []

    def ask(self, pattern: str, form: str, texts: list[str]) -> tuple[list[bool], list[str]]:
        """The verdict on each text, and texts that a mask could write. Raises ValueError if refused."""
        assert self.process.stdin and self.process.stdout
        print(*("x" + w.encode().hex() for w in [pattern, form, *texts]), file=self.process.stdin, flush=True)
        head, *words = self.process.stdout.readline().split()
        if head == "refused":
            raise ValueError(" ".join(words))
        return [digit == "1" for digit in head[1:]], [bytes.fromhex(word[1:]).decode() for word in words]

    def expect(self, agrees: bool, *case: object) -> None:
        self.compared += 1
        if not agrees:
            self.faults.append(ascii(case))


def random_pattern(rng: random.Random, depth: int) -> str:
    def term() -> str:
        if rng.random() < 0.12:
            return rng.choice(ASSERTIONS)
        nests = depth > 0 and rng.random() < 0.3
        atom = rng.choice(GROUPS) + random_pattern(rng, depth - 1) + ")" if nests else rng.choice(ATOMS)
        return atom + (rng.choice(QUANTIFIERS) if rng.random() < 0.45 else "")

    return "|".join(
        "".join(term() for _ in range(rng.randrange(4))) for _ in range(rng.choice([1, 1, 1, 2, 3]))
    )


def random_nested_pattern(rng: random.Random, depth: int) -> str:
    """With lookaround and flags. Groups repeat only at the top, to spare the engine's backtracking."""

    def sequence(level: int) -> str:
        return "".join(term(level) for _ in range(rng.randrange(1, 4)))

    def body(level: int) -> str:
        return "|".join(sequence(level) for _ in range(rng.choice([1, 1, 2])))

    def term(level: int) -> str:
        kind = rng.random()
        quantifier = rng.choice(QUANTIFIERS) if rng.random() < 0.35 else ""
        if kind < 0.1:
            return rng.choice(ASSERTIONS)
        if level == depth or kind < 0.55:
            return rng.choice(ATOMS + CASED_ATOMS) + quantifier
        if kind < 0.82:
            return rng.choice(LOOKAROUNDS) + body(level + 1) + ")"
        return rng.choice(GROUPS + FLAG_GROUPS) + body(level + 1) + ")" + (quantifier if level == 0 else "")

    return body(0)


def near_misses(rng: random.Random, texts: list[str]) -> Iterator[str]:
    for text in texts:
        at = rng.randrange(len(text) + 1)
        yield text[:at] + text[at + 1 :]
        yield text[:at] + text[at : at + 1] + text[at:]
        yield text[:at] + rng.choice("ab1-. /:\n雪") + text[at + 1 :]


def compare_pattern(probe: Probe, rng: random.Random, pattern: str, texts: list[str]) -> None:
    try:
        _, written = probe.ask(pattern, "", [])
    except ValueError as cause:
        probe.expect(False, pattern, str(cause))
        return
    try:
        engine = regress.Regex(pattern, "u")
    except regress.RegressError:
        engine = regress.Regex(pattern)  # Annex B
    for text in written:
        probe.expect(engine.find(text) is not None, pattern, text)
    # The engine backtracks, so a long text that fails could take it for ever.
    texts = texts + [text for text in near_misses(rng, written) if len(text) <= 16]
    for text, verdict in zip(texts, probe.ask(pattern, "", texts)[0], strict=True):
        probe.expect(verdict == (engine.find(text) is not None), pattern, text, verdict)


def patterns_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("pattern"), str):
            yield value["pattern"]
        yield from value.get("patternProperties", ())
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from patterns_in(item)


def compare_formats(probe: Probe) -> None:
    checker = jsonschema.Draft202012Validator.FORMAT_CHECKER
    warnings.simplefilter("ignore", FutureWarning)  # `re` warns of classes such as [&&], and takes them
    for form in FORMATS:
        probe.expect(form in checker.checkers, form, "jsonschema has no checker installed")
        for _ in range(150):
            for text in probe.ask("", form, [])[1]:
                probe.expect(checker.conforms(text, form), form, text)


def compare_case_folding(probe: Probe) -> None:
    letters = [c for c in map(chr, range(0x1F000)) if c.lower() != c or c.upper() != c]
    for letter in letters:
        at = ord(letter)
        others = {letter.lower()[0], letter.upper()[0], letter.title()[0], chr(at - 1), chr(at + 1)}
        engine = regress.Regex(letter, "iu")
        texts = sorted(others)
        for text, verdict in zip(texts, probe.ask(f"(?i){letter}", "", texts)[0], strict=True):
            probe.expect(verdict == (engine.find(text) is not None), letter, text, verdict)


def compare_host_names(probe: Probe, rng: random.Random) -> None:
    """What `parse` takes is valid, and where the letters are sound it counts Punycode exactly."""
    checker = jsonschema.Draft202012Validator.FORMAT_CHECKER
    for _ in range(3000):
        first = rng.choice([0xA0, 0x370, 0x590, 0x900, 0xE00, 0x1E00, 0x3040, rng.randrange(0xD000)])
        name = "".join(rng.choice([chr(first + rng.randrange(256))] * 6 + [*"a1-."]) for _ in range(3))
        taken = probe.ask("", "idn-hostname", [name])[0][0]
        probe.expect(not taken or checker.conforms(name, "idn-hostname"), name)
        label = "".join(rng.choices(rng.sample("abüßяжλ雪龍가힣", 4), k=rng.randrange(15, 60)))
        taken = probe.ask("", "idn-hostname", [label])[0][0]
        probe.expect(taken == checker.conforms(label, "idn-hostname"), label, taken)


def compare_test_suite(probe: Probe, groups: list[Any]) -> None:
    for group in groups:
        form = group["schema"].get("format") if isinstance(group["schema"], dict) else None
        if form not in FORMATS or not group["name"].startswith("optional/format/"):
            continue
        for test in group["tests"]:
            text = json.loads(test["text"])
            if isinstance(text, str) and "xn--" not in text.lower():  # Punycode is not decoded
                probe.expect(probe.ask("", form, [text])[0] == [test["valid"]], form, text, test["valid"])


def read_corpus(folder: str, name: str) -> list[Any]:
    with (Path(folder) / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main() -> int:
    probe = Probe(sys.argv[1])
    rng = random.Random(1)
    for _ in range(3000):
        compare_pattern(
            probe, rng, rng.choice(["{}", "^{}$", "^(?:{})$"]).format(random_pattern(rng, 1)), SHORT_TEXTS
        )
    for _ in range(2000):
        frame = rng.choice(["{}", "^(?:{})$", "^(?i:{})", "^(?=.{{2,17}}$)(?:{})"])
        compare_pattern(probe, rng, frame.format(random_nested_pattern(rng, rng.randint(1, 3))), CASED_TEXTS)
    compare_case_folding(probe)
    compare_formats(probe)
    compare_host_names(probe, rng)
    for folder in sys.argv[2:]:
        compare_test_suite(probe, read_corpus(folder, "test-suite"))
        schemas = [entry["schema"] for name in ("strict", "general") for entry in read_corpus(folder, name)]
        for pattern in sorted(set(patterns_in(schemas))):
            compare_pattern(probe, rng, pattern, [])
    print(*probe.faults[:200], f"{len(probe.faults)} of {probe.compared} comparisons differ", sep="\n")
    return 1 if probe.faults else 0


if __name__ == "__main__":
    sys.exit(main())
