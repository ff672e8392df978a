"""Times the compiler on files such as a user writes."""

import os
import resource
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
STRUCTS = "Address Person Item Order Step Solution Task Meeting Review Series".split()
MEMBER_TYPES = ["std::string", "int", "double", "std::vector<std::string>", "std::optional<bool>"]
COMPILER = shlex.split(os.environ.get("CXX", "g++"))

BOOST_JSON = "#include <boost/json.hpp>\n"
LIBRARY = "#include <strictly/strictly.hpp>\n"
SCHEMA_ONLY = "#include <strictly/schema.hpp>\n"
COMPILED = "#define STRICTLY_SEPARATE_COMPILATION\n"
TYPES = '#include "types.hpp"\nusing namespace bench;\n'


def use_schema(name: str) -> str:
    return f"std::string_view schema_of_{name}() {{ return strictly::schema<{name}>; }}\n"


def use_decoder(name: str) -> str:
    return f"""
strictly::outcome<{name}> decode_{name}(
    const strictly::vocabulary& vocabulary, std::span<float> logits, strictly::token_id (*sample)()) {{
  strictly::decoder<{name}> decoder{{vocabulary}};
  while (!decoder.is_finished()) {{
    decoder.apply(logits);
    if (!decoder.accept(sample())) break;
  }}
  return decoder.finish();
}}
"""


def ten_schemas(header: str) -> str:
    return header + TYPES + "".join(map(use_schema, STRUCTS))


def ten_decoders() -> str:
    return ten_schemas(LIBRARY) + "".join(map(use_decoder, STRUCTS))


def readme_program() -> str:
    return (HERE.parent / "README.md").read_text().split("```cpp\n")[1].split("```")[0]


def wide_struct(members: int) -> str:
    names = [f"member_{index}" for index in range(members)]
    body = " ".join(f"{MEMBER_TYPES[index % len(MEMBER_TYPES)]} {name};" for index, name in enumerate(names))
    described = f"struct Wide {{ {body} }};\nSTRICTLY_DESCRIBE_STRUCT(Wide, (), ({', '.join(names)}))\n"
    return LIBRARY + described + use_schema("Wide") + use_decoder("Wide")


def build_time(source: str, rounds: int) -> float:
    """The least processor time of `rounds` builds at -O2, in nanoseconds."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (usage.ru_utime + usage.ru_stime) * 1e9

    def once() -> float:
        before = spent()
        options = ["-std=c++23", "-O2", f"-I{HERE.parent / 'include'}", f"-I{HERE}", "-c", "-o", os.devnull]
        subprocess.run([*COMPILER, *options, "-x", "c++", "-"], input=source, text=True, check=True)
        return spent() - before

    return min(once() for _ in range(rounds))
