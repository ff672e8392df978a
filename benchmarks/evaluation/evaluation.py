"""How often a small model's output fits its schema, with and without a mask."""

import argparse
import contextlib
import http.client
import json
import random
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

JUDGE = Path(__file__).parents[2] / "tests/support/judge.py"
ROWS = {
    "prompt": "Prompting only",
    "gbnf": "llama.cpp's JSON Schema grammar",
    "strictly": "strictly",
    "wind_down": "strictly with wind-down",
}
PARTS = ["adherence", "extraction", "skipping"]
FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL)

Record = dict[str, Any]


def as_lines(records: list[Record]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def run_jobs(options: argparse.Namespace, part: str, jobs: list[Record]) -> list[Record]:
    command = [options.program, options.model, part, str(options.budget)]
    done = subprocess.run(command, input=as_lines(jobs), stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def decode(options: argparse.Namespace, jobs: list[Record]) -> list[Record]:
    shares = [jobs[first :: options.processes] for first in range(options.processes)]
    with ThreadPoolExecutor(options.processes) as pool:
        return list(chain.from_iterable(pool.map(partial(run_jobs, options, "adherence"), shares)))


def draw(options: argparse.Namespace) -> list[Record]:
    """Schemas in seeded order, of those that are short and whose shortest value fits the budget."""
    with (options.data / "strict.jsonl").open(encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    jobs = [
        {"name": case["name"], "schema": json.dumps(case["schema"], separators=(",", ":"))} for case in cases
    ]
    short = [job for job in jobs if len(job["schema"]) <= options.longest]
    random.Random(options.seed).shuffle(short)
    fitting = run_jobs(options, "fitting", short)
    print(
        f"Of {len(jobs)} schemas, {len(short)} are short enough, and {len(fitting)} of those fit the budget."
    )
    return fitting[: options.schemas]


def post(port: int, path: str, body: Record) -> tuple[int, Record]:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read())


def add_grammars(model: str, jobs: list[Record]) -> None:
    """llama.cpp installs no header for its converter, but its server shows the grammar that it used."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        "llama-server",
        "-m",
        model,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-t",
        "1",
        "-c",
        "256",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(ConnectionError):
                    if post(port, "/tokenize", {"content": "a"})[0] == 200:
                        break
                time.sleep(0.2)
            for job in jobs:
                asked = {"prompt": "a", "n_predict": 1, "json_schema": json.loads(job["schema"])}
                status, reply = post(port, "/completion", asked)
                job["gbnf"] = reply["generation_settings"]["grammar"] if status == 200 else ""
                if status != 200:
                    print(f"llama.cpp refuses {job['name']}: {reply['error']['message']}", file=sys.stderr)
        finally:
            server.terminate()


def count_invalid(texts: list[Record], schemas: dict[str, str]) -> int:
    cases = [
        {"name": text["name"], "schema": json.loads(schemas[text["name"]]), "texts": [text["text"]]}
        for text in texts
    ]
    judged = subprocess.run(
        [sys.executable, JUDGE], input=as_lines(cases), stdout=subprocess.PIPE, text=True, check=False
    )
    found = re.search(rf"^{len(cases)} texts judged, (\d+) invalid$", judged.stdout, re.MULTILINE)
    if not found:
        sys.exit("the judge failed")
    return int(found[1])


def adherence(options: argparse.Namespace) -> bool:
    """Prints the table, and says whether strictly kept its promises."""
    jobs = draw(options)
    add_grammars(options.model, jobs)
    results = decode(options, jobs)
    if options.keep:
        options.keep.write_text(as_lines(results), encoding="utf-8")
    schemas = {job["name"]: job["schema"] for job in jobs}
    columns = "Valid | Valid, but altered | Cut short | Invalid | Schema refused | Tokens per second"
    print(f"\n| {len(jobs)} schemas | {columns} |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    is_kept = True
    for row, label in ROWS.items():
        texts = [result for result in results if result["row"] == row]
        if row == "prompt":  # a reply in a code block counts, even if the prose after it was cut
            for text in texts:
                if block := FENCED.search(text["text"]):
                    text.update(text=block[1], cut=False)
        whole = [text for text in texts if not text["cut"]]
        invalid = count_invalid(whole, schemas)
        altered = sum(text["altered"] for text in whole)
        valid = len(whole) - invalid
        counts = [valid - altered, altered, len(texts) - len(whole), invalid, len(jobs) - len(texts)]
        speed = sum(text["tokens"] for text in texts) / sum(text["seconds"] for text in texts)
        print(f"| {label} | {' | '.join(map(str, counts))} | {speed:.0f} |")
        if (row == "strictly" and invalid) or (row == "wind_down" and valid != len(jobs)):
            is_kept = False
    return is_kept


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds strict.jsonl")
    parser.add_argument("--program", required=True, help="the built benchmark_evaluation")
    parser.add_argument("--model", required=True, help="a GGUF file")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--schemas", type=int, default=200)
    parser.add_argument("--longest", type=int, default=400, help="of a schema, in bytes of compact JSON")
    parser.add_argument("--budget", type=int, default=128, help="tokens for each reply")
    parser.add_argument("--cases", type=int, default=50, help="of the extraction task")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=1, help="each decodes with one thread")
    parser.add_argument("--keep", type=Path, help="write each reply to this file, as JSON lines")
    options = parser.parse_args()
    is_kept = "adherence" not in options.only or adherence(options)
    for part in (["extraction", str(options.cases), str(options.seed)], ["skipping"]):
        if part[0] in options.only:
            print(flush=True)
            subprocess.run([options.program, options.model, *part], check=True)
    return 0 if is_kept else 1


if __name__ == "__main__":
    sys.exit(main())
