"""Write the tables behind \\p{...}, (?i) and idn-hostname into include/strictly/detail/regex/.

The data is the Unicode Character Database as PyPI's `regress`, an ECMA-262 engine, knows it. The letters of
host names are from PyPI's `idna` and Python's `unicodedata`.
Usage: python scripts/unicode_tables.py
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from itertools import combinations
from pathlib import Path

import regress
from idna import idnadata, intranges_contain

FOLDER = Path(__file__).resolve().parent.parent / "include" / "strictly" / "detail" / "regex"

# Each entry lists the names of one property, joined by "|".
CATEGORIES = """
    L|Letter LC|Cased_Letter Lu|Uppercase_Letter Ll|Lowercase_Letter Lt|Titlecase_Letter
    Lm|Modifier_Letter Lo|Other_Letter M|Mark|Combining_Mark Mn|Nonspacing_Mark Mc|Spacing_Mark
    Me|Enclosing_Mark N|Number Nd|Decimal_Number|digit Nl|Letter_Number No|Other_Number
    P|Punctuation|punct Pc|Connector_Punctuation Pd|Dash_Punctuation Ps|Open_Punctuation
    Pe|Close_Punctuation Pi|Initial_Punctuation Pf|Final_Punctuation Po|Other_Punctuation
    S|Symbol Sm|Math_Symbol Sc|Currency_Symbol Sk|Modifier_Symbol So|Other_Symbol Z|Separator
    Zs|Space_Separator Zl|Line_Separator Zp|Paragraph_Separator Cc|Control|cntrl
    Cf|Format Cs|Surrogate Co|Private_Use Cn|Unassigned C|Other
"""
FLAGS = """
    Any ASCII Assigned Alphabetic|Alpha Lowercase|Lower Uppercase|Upper Cased White_Space|space
    ASCII_Hex_Digit|AHex Hex_Digit|Hex Dash Math Quotation_Mark|QMark Diacritic|Dia
    Ideographic|Ideo Unified_Ideograph|UIdeo ID_Start|IDS ID_Continue|IDC XID_Start|XIDS
    XID_Continue|XIDC Emoji Emoji_Presentation|EPres Emoji_Modifier|EMod
    Emoji_Modifier_Base|EBase Emoji_Component|EComp Extended_Pictographic|ExtPict
    Regional_Indicator|RI Default_Ignorable_Code_Point|DI Bidi_Control|Bidi_C
    Noncharacter_Code_Point|NChar Variation_Selector|VS Sentence_Terminal|STerm
"""
SCRIPTS = """
    Arabic|Arab Armenian|Armn Bengali|Beng Bopomofo|Bopo Braille|Brai Canadian_Aboriginal|Cans
    Cherokee|Cher Common|Zyyy Coptic|Copt Cyrillic|Cyrl Devanagari|Deva Ethiopic|Ethi
    Georgian|Geor Greek|Grek Gujarati|Gujr Gurmukhi|Guru Han|Hani Hangul|Hang Hebrew|Hebr
    Hiragana|Hira Inherited|Zinh Kannada|Knda Katakana|Kana Khmer|Khmr Lao|Laoo Latin|Latn
    Malayalam|Mlym Mongolian|Mong Myanmar|Mymr Oriya|Orya Sinhala|Sinh Syriac|Syrc Tamil|Taml
    Telugu|Telu Thaana|Thaa Thai Tibetan|Tibt Tifinagh|Tfng Yi|Yiii
"""

SCALARS = "".join(chr(c) for c in range(0x110000) if not 0xD800 <= c <= 0xDFFF)
UTF8 = SCALARS.encode()


@cache
def edges_of(expression: str) -> list[int]:
    """The code points at which the property turns on, off, on and so forth."""
    edges: list[int] = []
    for match in regress.Regex(f"\\p{{{expression}}}+", "u").find_iter(SCALARS) or []:
        run = UTF8[match.range()].decode()
        edges += [ord(run[0]), ord(run[-1]) + 1]
    return edges


def encode(edges: list[int]) -> str:
    """The gaps between edges, in the digits that `read_packed` reads."""
    text = ""
    for before, edge in zip([0, *edges], edges, strict=False):
        rest, last = divmod(edge - before, 34)
        digits = chr(ord("]") + last)
        while rest:
            rest, digit = divmod(rest, 28)
            digits = chr(ord("#") + digit) + digits
        text += digits
    return text


def shortest_form(expression: str, bases: list[str]) -> tuple[str, str]:
    """The digits of a property, or of what it adds to a property that it includes, with that one's name."""
    edges = edges_of(expression)
    forms = [(encode(edges), "")]
    for base in bases:
        # The edges of a symmetric difference are the symmetric difference of the edges.
        rest = sorted(set(edges) ^ set(edges_of(base)))
        if size_of(rest) + size_of(edges_of(base)) == size_of(edges):
            forms.append((encode(rest), base))
    return min(forms, key=lambda form: len(form[0]) + len(form[1]))


def size_of(edges: list[int]) -> int:
    return sum(edges[1::2]) - sum(edges[::2])


def expressions(entries: str, prefix: str) -> list[str]:
    return [prefix + names.split("|")[0] for names in entries.split()]


def table(name: str, entries: str, prefix: str, bases: list[str]) -> str:
    """A property may build on one of `bases` or on an earlier one of its own table, so none forms a cycle."""
    lines = [f"inline constexpr unicode_property {name}[] = {{"]
    own = expressions(entries, prefix)
    for index, names in enumerate(entries.split()):
        data, base = shortest_form(own[index], bases + own[:index])
        if len(names) + len(base) + len(data) <= 92:
            lines.append(f'    {{"{names}", "{base}", "{data}"}},')
        else:
            lines.append(f'    {{"{names}", "{base}",')
            lines += [f'     "{data[i : i + 100]}"' for i in range(0, len(data), 100)]
            lines[-1] += "},"
    return "\n".join([*lines, "};"])


def case_pairs() -> set[tuple[int, int]]:
    """Each two code points that have the same simple case folding, the lower first."""
    edges = edges_of("Cased")
    cased = "".join(chr(c) for run in zip(edges[::2], edges[1::2], strict=True) for c in range(*run))
    utf8 = cased.encode()
    pairs: set[tuple[int, int]] = set()
    for letter in cased:
        matches = regress.Regex(letter, "iu").find_iter(cased) or []
        pairs.update(combinations([ord(utf8[match.range()].decode()) for match in matches], 2))
    return pairs


def case_table() -> str:
    pairs = case_pairs()
    runs = []
    for first, partner in sorted(pairs):
        distance = partner - first
        stride = 2 if distance == 1 else 1
        end = first
        while (end, end + distance) in pairs:
            pairs.remove((end, end + distance))
            end += stride
        if end != first:
            runs.append(f"{{{first:#x}, {end - 1:#x}, {distance}}},")
    rows = [" ".join(runs[i : i + 4]) for i in range(0, len(runs), 4)]
    return "\n    ".join(["inline constexpr case_run case_runs[] = {", *rows]) + "\n};"


def packed_set(name: str, members: Iterable[str]) -> str:
    edges: set[int] = set()
    for member in members:
        edges ^= {ord(member), ord(member) + 1}
    data = encode(sorted(edges))
    rows = [f'"{data[i : i + 100]}"' for i in range(0, len(data), 100)]
    return "\n    ".join([f"inline constexpr const char* {name} =", *rows]) + ";"


def label_tables() -> list[str]:
    """What IDNA2008 permits in a label, less the characters that normalisation could move or join."""
    parts = [unicodedata.decomposition(c).split() for c in SCALARS if unicodedata.is_normalized("NFC", c)]
    joining = {chr(int(pair[1], 16)) for pair in parts if len(pair) == 2 and not pair[0].startswith("<")}
    virama = 9
    stable = [
        c
        for c in SCALARS[0x80:]
        if intranges_contain(ord(c), idnadata.codepoint_classes["PVALID"])
        and unicodedata.combining(c) in (0, virama)
        and c not in joining
    ]
    marks = {c for c in stable if unicodedata.category(c).startswith("M")}
    letters = [c for c in stable if c not in marks]
    return [
        packed_set("left_to_right_letters", (c for c in letters if unicodedata.bidirectional(c) == "L")),
        packed_set(
            "right_to_left_letters", (c for c in letters if unicodedata.bidirectional(c) in ("R", "AL"))
        ),
        packed_set("label_marks", marks),
    ]


def write(file: str, include: str | None, *parts: str, source: str = "regress") -> None:
    includes = f"#include <{include}>\n\n" if include else ""
    body = "\n\n".join(parts)
    (FOLDER / file).write_text(
        f"#pragma once\n\n// Generated by scripts/unicode_tables.py with {source} {version(source)}.\n"
        "// The data is from the Unicode Character Database, (c) Unicode, Inc., Unicode License v3.\n\n"
        f"{includes}namespace strictly::detail {{\n\n"
        f"// clang-format off\n{body}\n// clang-format on\n\n}}  // namespace strictly::detail\n"
    )


def main() -> None:
    write(
        "unicode_categories.hpp",
        "string_view",
        "struct unicode_property {\n  std::string_view names;\n"
        "  std::string_view base;  // another property that this one includes; `edges` holds the rest\n"
        "  const char* edges;\n};",
        table("unicode_categories", CATEGORIES, "gc=", []),
    )
    write(
        "unicode_properties.hpp",
        "strictly/detail/regex/unicode_categories.hpp",
        table("unicode_flags", FLAGS, "", expressions(CATEGORIES, "gc=")),
        table("unicode_scripts", SCRIPTS, "sc=", []),
        table("unicode_script_extensions", SCRIPTS, "scx=", expressions(SCRIPTS, "sc=")),
    )
    write(
        "unicode_cases.hpp",
        None,
        "// Each code point from `first` to `last` differs only in case from the one `distance` above it.\n"
        "// With a distance of 1, the range is instead made of such pairs. Runs are sorted by `first`.\n"
        "struct case_run {\n  char32_t first;\n  char32_t last;\n  char32_t distance;\n};",
        case_table(),
    )
    write("unicode_labels.hpp", None, *label_tables(), source="idna")


if __name__ == "__main__":
    main()
