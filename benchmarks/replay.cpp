// Replays cases through `compile` and `matcher`, once and from cold caches. It prints a summary for
// profiling or, with --raw, every time for run.py.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/matcher.hpp>

#include "harness.hpp"

namespace {

using bench::case_times;

double microseconds(std::int64_t time) { return static_cast<double>(time) / 1000; }

std::int64_t sum(const std::vector<std::int64_t>& times) {
  return std::accumulate(times.begin(), times.end(), std::int64_t{0});
}

void print_distribution(const char* label, std::vector<std::int64_t> times) {
  if (times.empty()) return;
  std::sort(times.begin(), times.end());
  const auto at = [&](std::size_t per_mille) { return microseconds(times[times.size() * per_mille / 1000]); };
  std::printf("%-10s %8zu  mean %8.2f  p50 %8.2f  p99 %8.2f  p99.9 %9.2f  max %9.2f us\n", label,
              times.size(), microseconds(sum(times)) / static_cast<double>(times.size()), at(500), at(990),
              at(999), microseconds(times.back()));
}

void print_slowest(const char* label, std::vector<case_times>& all, std::int64_t (*cost)(const case_times&)) {
  std::sort(all.begin(), all.end(), [&](const auto& a, const auto& b) { return cost(a) > cost(b); });
  std::printf("\n%s: first mask, steps, mean step, worst step (us) and its index\n", label);
  for (const case_times& times : std::span{all}.first(std::min<std::size_t>(all.size(), 20))) {
    if (times.steps.empty()) continue;
    const auto worst = std::max_element(times.steps.begin(), times.steps.end());
    std::printf("%10.1f %7zu %9.2f %10.1f %6td  %s%s\n", microseconds(times.first_mask), times.steps.size(),
                microseconds(sum(times.steps)) / static_cast<double>(times.steps.size()),
                microseconds(*worst), worst - times.steps.begin(), times.name.c_str(),
                times.passed ? "" : " (failed)");
  }
}

void print_summary(std::vector<case_times> all, std::size_t cases) {
  std::vector<std::int64_t> steps;
  std::vector<std::int64_t> first_masks;
  std::size_t failed = 0;
  for (const case_times& times : all) {
    steps.insert(steps.end(), times.steps.begin(), times.steps.end());
    first_masks.push_back(times.first_mask);
    failed += times.passed ? 0 : 1;
  }
  std::printf("%zu cases: %zu refused, %zu stopped a valid instance\n", cases, cases - all.size(), failed);
  print_distribution("step", steps);
  print_distribution("first mask", first_masks);
  print_slowest("Most time in steps", all, [](const case_times& times) { return sum(times.steps); });
  print_slowest("Slowest first masks", all, [](const case_times& times) { return times.first_mask; });
}

bool replay_file(const bench::arguments& arguments) {
  const bool raw = arguments.size() == 3 && arguments[2] == "--raw";
  if (arguments.size() != 2 && !raw) return false;
  const auto cases = bench::read_cases(arguments[1]);
  const strictly::vocabulary vocabulary = bench::token_file{arguments[0]}.load();
  std::vector<std::uint32_t> mask(vocabulary.mask_words());
  std::vector<case_times> all;
  for (const bench::replay_case& input : cases) {
    try {
      all.push_back(bench::replay(
          input, mask, [&] { return strictly::matcher{strictly::compile(input.schema), vocabulary}; }));
    } catch (const strictly::schema_error&) {
      continue;  // counted as refused
    }
  }
  if (raw) {
    bench::print_times(all);
  } else {
    print_summary(std::move(all), cases.size());
  }
  return true;
}

}  // namespace

int main(int count, char** values) {
  return bench::run(count, values, "replay TOKENS CASES [--raw]", replay_file);
}
