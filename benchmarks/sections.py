"""The parts of the benchmark. Each measures one thing and adds its rows to the tables."""

import json
import math
import statistics
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import build_times
import generated
import peers
from inputs import Source, Vocabulary, read_corpus
from peers import Run, Times
from plot import write_plot
from tables import US, Pair, Runs, Targets, against_best, number, print_engines


def megabytes(size: float) -> str:
    return f"{number(size / 1e6)} MB"


class Benchmark:
    def __init__(self, options: Namespace, work: Path) -> None:
        self.options = options
        self.work = work
        self.headline = Targets("Targets")
        self.breadth = Targets("Other vocabularies, entry points and inputs")
        self.servers = Targets("Servers and builds")
        self.features = Targets("Features: the mean step")
        self.sources: dict[str, list[Source]] = {}

    def select(self, name: str) -> None:
        """The first vocabulary gives the headline figures."""
        self.vocabulary = Vocabulary(name, self.options.data, self.work)
        self.is_main = name == self.options.vocabulary[0]
        self.basics = self.figures("serving", "set-up", self.vocabulary.path)
        self.set_up = {US: self.basics["set-up"]}

    def output(self, program: str, *arguments: object) -> list[str]:
        command = [self.options.programs / f"benchmark_{program}", *map(str, arguments)]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()

    def figures(self, program: str, *arguments: object) -> dict[str, float]:
        fields = (line.split("\t") for line in self.output(program, *arguments))
        return {row[0]: float(row[1]) for row in fields if len(row) == 2}

    def corpus(self, name: str) -> list[Source]:
        if name not in self.sources:
            path = self.options.data / f"{name}.jsonl"
            self.sources[name] = read_corpus(path, self.options.sample, self.options.seed)
        return self.sources[name]

    def replay(self, name: str, sources: list[Source], share: float, each: bool = False) -> Runs:
        """Runs every engine. A peer gets `share` of the headline corpus's time, in all or for `each` case."""
        cases, path = self.vocabulary.write_cases(name, sources)
        files = (self.vocabulary.path, path)
        runs = {US: Run(tried=len(cases))}
        command = ("typed", "replay", *files) if name == "described" else ("replay", *files, "--raw")
        for line in self.output(*command):
            case, times = line.split("\t")
            first_mask, *steps = map(float, times.split())
            runs[US].passed[case] = Times(first_mask, steps)
        if name not in self.sources and len(runs[US].passed) != len(cases):
            raise SystemExit(f"error: strictly stopped a valid instance among the {name} cases")
        seconds = self.options.seconds * share
        limits = (math.inf, seconds) if each else (seconds, max(0.5, seconds / 8))
        for peer in peers.PEERS:
            runs[peer] = peers.run_peer(peer, self.vocabulary, cases, *limits)
        return runs

    def strict(self) -> None:
        runs = self.replay("strict", self.corpus("strict"), 1 if self.is_main else 0.2)
        title = f"Strict corpus, {self.vocabulary.name}"
        if not self.is_main:
            print_engines(title, runs, self.set_up)
            return self.breadth.step_rows(title, runs, self.basics["copy"])
        self.set_up |= {peer: peers.set_up_time(peer, self.vocabulary) for peer in peers.PEERS}
        print_engines(title, runs, self.set_up)
        print(f"\nCopying the mask takes {number(self.basics['copy'] / 1e3)} µs.")
        self.headline.step_rows(title, runs, self.basics["copy"])
        self.headline.faster("Schema text to first mask: median", against_best(runs, "first mask p50"), 10)
        self.headline.faster("Schema text to first mask: p99", against_best(runs, "first mask p99"), 10)
        best = min(peers.PEERS, key=self.set_up.__getitem__)
        self.headline.faster("Vocabulary set-up", Pair(self.set_up[US], self.set_up[best], best), 1)
        self.headline.within("Vocabulary memory", Pair(self.basics["bytes"], 64e6, "the limit"), 1, megabytes)
        if self.options.plot:
            write_plot(self.options.plot, f"{title}: time to accept a token and fill the next mask", runs)

    def general(self) -> None:
        runs = self.replay("general", self.corpus("general"), 0.4)
        title = f"General corpus, {self.vocabulary.name}"
        print_engines(title, runs, {})
        pair = against_best({name: runs[name] for name in (US, "llguidance")}, "step mean")
        self.breadth.faster(f"{title}: step mean", pair, 20)

    def described_sources(self) -> list[Source]:
        schemas = map(json.loads, self.output("typed", "schemas"))
        return generated.described(dict(zip(build_times.STRUCTS, schemas, strict=True)), self.options.seed)

    def decoder(self) -> None:
        runs = self.replay("described", self.described_sources(), 0.1, each=True)
        self.breadth.step_rows(f"`decoder<T>`, {self.vocabulary.name}", runs, self.basics["copy"])
        if self.is_main:
            self.headline.faster(
                "Described type to first mask: median", against_best(runs, "first mask p50"), 100
            )

    def hard(self) -> None:
        runs = self.replay(
            "hard", generated.breadth(self.options.seed), 0.12 if self.is_main else 0.05, each=True
        )
        print_engines(f"Hard cases together, {self.vocabulary.name}", runs, {})
        for name in runs[US].passed:
            pair = against_best(runs, "step mean", name)
            self.breadth.faster(f"{name}, {self.vocabulary.name}: step mean", pair, 10)
        steps = runs[US].passed[generated.LONG_OUTPUT].steps
        tenth = len(steps) // 10
        growth = Pair(
            statistics.mean(steps[-tenth:]), statistics.mean(steps[tenth : 2 * tenth]), "the second tenth"
        )
        self.breadth.within(f"Last tenth of {len(steps):,} steps, {self.vocabulary.name}", growth, 1.25)

    def distinct(self) -> None:
        sizes = (100, 1000) if self.options.short else (1000, 10_000)
        for kind in generated.DISTINCT_KINDS:
            means = []
            for size in sizes:
                _, path = self.vocabulary.write_cases("distinct", [generated.distinct(kind, size)])
                means.append(self.figures("serving", "plain", self.vocabulary.path, path)["plain"])
            pair = Pair(means[1], means[0], f"{sizes[0]:,} of them")
            self.features.within(f"`uniqueItems`, {sizes[1]:,} {kind}", pair, 2)

    def apply(self) -> None:
        cases, path = self.vocabulary.write_cases("apply", generated.apply_prefixes())
        ours = self.figures("serving", "apply", self.vocabulary.path, path)
        size = len(self.vocabulary.tokens)
        for case in cases:
            mask = [int(word) for word in Path(f"{path}.{case.name}").read_text().split()]
            pair = Pair(ours[case.name], peers.xgrammar_apply_time(mask, size), "XGrammar")
            label = f"`apply`, {case.name} ({sum(word.bit_count() for word in mask):,} of {size:,} legal)"
            self.headline.faster(label, pair, 2, ("a fill", ours["fill"], 1.5))

    def llama(self) -> None:
        label = "Sampling one token in llama.cpp's chain"
        if not self.options.model:
            return self.headline.skip(label, "needs --model")
        times = self.figures("llama_sampling", self.options.model)
        pair = Pair(times["strictly"], times["grammar"], "its grammar sampler")
        self.headline.faster(label, pair, 100, ("one pass", times["pass"], 2))

    def parse(self) -> None:
        times = self.figures("typed", "parse")
        for size in ("200 bytes", "10 MB"):
            self.headline.faster(
                f"`parse<T>`, {size}",
                Pair(times[f"strictly {size}"], times[f"boost {size}"], "Boost.JSON"),
                2,
            )

    def serving(self) -> None:
        _, path = self.vocabulary.write_cases("warm", self.described_sources())
        warm = self.figures("serving", "warm", self.vocabulary.path, path)
        count = warm["allocations"]
        self.servers.add("Allocations in warm steps", number(count), "", "", "none", count == 0)
        ideal = f"{number(warm['threads copying'])}x (threads that only copy masks)"
        self.servers.add(
            "Two threads", "", ideal, f"{number(warm['threads'])}x", "1.8x", warm["threads"] >= 1.8
        )
        schemas = 10_000 if self.options.short else 100_000
        peaks = self.figures("serving", "memory", self.vocabulary.path, schemas)
        pair = Pair(peaks["second half"], peaks["first half"], "the first half")
        self.servers.within(f"Peak memory in the second half of {schemas:,} schemas", pair, 1.1, megabytes)

    def feature_steps(self) -> None:
        _, path = self.vocabulary.write_cases("features", generated.features(self.options.seed))
        times = self.figures("serving", "features", self.vocabulary.path, path)
        plain = times.pop("plain")
        for name, time in times.items():
            self.features.within(name, Pair(time, plain, "a plain matcher"), 2)
        many = Pair(times["Tool calls, 200 tools"], times["Tool calls, 2 tools"], "2 tools")
        self.features.within("200 tools against 2", many, 1.25)

    def replies(self) -> None:
        print("\n## Hosted replies\n", flush=True)
        program = self.options.programs / "benchmark_replies"
        script = Path(__file__).with_name("replies.py")
        subprocess.run([sys.executable, script, program, str(self.options.seconds / 3)], check=True)

    def build(self) -> None:
        def measure(source: str, rounds: int = 1) -> float:
            return build_times.build_time(source, 1 if self.options.short else rounds)

        base = measure(build_times.BOOST_JSON, 3)
        compiled = build_times.COMPILED
        files = [
            ("`schema<T>` for ten structs", build_times.ten_schemas(build_times.SCHEMA_ONLY), 1.5),
            ("the README's program, compiled engine", compiled + build_times.readme_program(), 1.5),
            ("ten structs with decoders, compiled engine", compiled + build_times.ten_decoders(), 2.5),
            ("ten structs with decoders, header-only", build_times.ten_decoders(), 6),
        ]
        for label, source, multiple in files[:2] if self.options.short else files:
            self.headline.within(
                f"Build: {label}", Pair(measure(source, 3), base, "Boost.JSON's header"), multiple
            )
        if self.options.short:
            return
        few, many = (measure(compiled + build_times.wide_struct(members)) for members in (50, 500))
        self.servers.within("Build: schema and decoder for 500 members", Pair(many, few, "50 members"), 10)

    def print_targets(self) -> None:
        tables = [table for table in (self.headline, self.breadth, self.servers, self.features) if table.rows]
        for table in tables:
            table.print()
