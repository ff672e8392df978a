// usage: benchmark_costly SECONDS [SEED]
// Searches for schemas that make a step slow or a matcher large, with o200k from STRICTLY_DATA_DIR. It
// mutates the costliest so far, and prints each new record.

#include <algorithm>
#include <ctime>
#include <optional>
#include <print>
#include <random>
#include <string>

#include <strictly/compile.hpp>
#include <strictly/matcher.hpp>

#include "costly_schemas.hpp"
#include "heap.hpp"
#include "support/vocabularies.hpp"
#include "support/walk.hpp"

namespace bench {
namespace {

// Processor time, so that another process does not count.
double milliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct trial {
  genes source{};
  std::string schema{};
  double slowest_step = 0;
  double megabytes = 0;
  bool was_stopped = false;  // by a limit

  [[nodiscard]] double cost() const { return std::max(slowest_step / 50, megabytes / 100); }
};

void walk(strictly::matcher& decoding, std::mt19937& random, trial& result) {
  strictly::token_id token = -1;
  for (const double end = milliseconds() + 300;
       !decoding.is_finished() && milliseconds() < end && decoding.token_count() != 3000;) {
    const double start = milliseconds();
    if (token >= 0 && !decoding.accept(token)) break;
    static_cast<void>(decoding.mask());
    result.slowest_step = std::max(result.slowest_step, milliseconds() - start);
    if (!decoding.is_finished()) token = strictly::test::biased_token(decoding, random);
  }
  result.was_stopped =
      decoding.last_error() && decoding.last_error()->code == strictly::decode_errc::too_costly;
}

trial run(genes source, const strictly::vocabulary& tokens, std::mt19937& random) {
  trial result{std::move(source)};
  schema_maker maker{result.source, random() % 100'000};
  const auto budget = maker.pick<std::size_t>({0, 0, 40, 400, 100'000});
  result.schema = maker.make();
  const strictly::compile_result rules = strictly::try_compile(result.schema);
  if (!rules) return result;
  std::optional<strictly::matcher> decoding;
  try {
    decoding.emplace(*rules, tokens,
                     strictly::decode_options{.max_tokens = budget, .wind_down = budget != 0});
  } catch (const std::invalid_argument&) {
    return result;
  }
  walk(*decoding, random, result);
  const auto before = static_cast<double>(heap().bytes);
  decoding.reset();
  result.megabytes = (before - static_cast<double>(heap().bytes)) / 1e6;
  return result;
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) try {
  using namespace bench;
  if (count < 2) throw std::invalid_argument{"usage: benchmark_costly SECONDS [SEED]"};
  const strictly::vocabulary tokens = strictly::test::load_vocabulary("o200k");
  std::mt19937 random{count > 2 ? std::stoul(arguments[2]) : 1};
  std::vector<trial> best(40);
  trial record;
  std::size_t trials = 0;
  std::size_t stopped = 0;
  for (const double end = milliseconds() + 1000 * std::stod(arguments[1]); milliseconds() < end; ++trials) {
    genes source = best[random() % best.size()].source;
    const bool is_fresh = source.empty() || random() % 3 == 0;
    source.resize(24);
    for (std::uint8_t& gene : source)
      gene = is_fresh || random() % 10 == 0 ? static_cast<std::uint8_t>(random()) : gene;
    trial result = run(std::move(source), tokens, random);
    stopped += result.was_stopped ? 1 : 0;
    if (result.slowest_step > record.slowest_step || result.megabytes > record.megabytes + 1) {
      std::println("{:.1f} ms, {:.1f} MB: {}", result.slowest_step, result.megabytes,
                   result.schema.substr(35, 250));
      record.slowest_step = std::max(record.slowest_step, result.slowest_step);
      record.megabytes = std::max(record.megabytes, result.megabytes);
    }
    trial& rival = best[random() % best.size()];
    if (result.cost() > rival.cost()) rival = std::move(result);
  }
  std::println(
      "{} schemas, of which a limit stopped {}. Slowest step: {:.1f} ms. Largest matcher: {:.1f} MB.", trials,
      stopped, record.slowest_step, record.megabytes);
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
