// Runs a corpus of schemas through the mask, and writes finished walks for support/judge.py.
//
//   corpus strict|general|test-suite|real-schemas|schemas WALKS BASELINE [--record]
//   corpus random WALKS [SEED COUNT]
//
// It fails if an invalid instance gets through, if a walk does not finish, or if the schemas that do not
// pass under `key_order::any`, with their causes, differ from the baseline.

#include <algorithm>
#include <cstddef>
#include <exception>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/json_schema.hpp>
#include <strictly/typed/json.hpp>
#include <support/mask_oracle.hpp>
#include <support/vocabularies.hpp>
#include <support/walk.hpp>

#include "corpus_case.hpp"
#include "differential.hpp"
#include "judge_input.hpp"

namespace {

using namespace strictly;
using namespace strictly::test;

class corpus_run {
 public:
  explicit corpus_run(const std::string& walks_path) : walks_(walks_path) {}

  void run_corpus(const std::string& corpus) {
    for (const std::string& line : read_data_lines(corpus + ".jsonl")) {
      const corpus_case one{line};
      name_ = one.name;
      is_out_of_order_ = false;
      const std::string cause = cause_of_failure(one);
      passed_by_default_ += cause.empty() && !is_out_of_order_ ? 1 : 0;
      if (corpus == "real-schemas") check_conversion(one);
      if (is_out_of_order_ && corpus != "general" && corpus != "test-suite") fault("it needs key_order::any");
      for (tally* counts : {&all_, one.instances.empty() ? nullptr : &with_instances_}) {
        if (counts != nullptr) ++(cause.empty() ? counts->passed : counts->failed);
      }
      if (cause.empty()) continue;
      ++causes_[cause];
      failures_.insert(one.name + '\t' + cause);
    }
    for (const auto& [cause, count] : causes_) std::cout << count << '\t' << cause << '\n';
    std::cout << corpus << ": " << all_.passed << " of " << all_.passed + all_.failed
              << " pass; with instances, " << with_instances_.passed << " of "
              << with_instances_.passed + with_instances_.failed << "; in the default key order, "
              << passed_by_default_ << '\n';
  }

  void run_random(unsigned seed, int count) {
    const auto walks = [&](const grammar& compiled) {
      name_ = detail::shape_in(compiled).source;
      std::vector<std::string> texts = walk_through(compiled, byte_vocabulary(), 2);
      texts.append_range(walk_under_budget(compiled));
      return texts;
    };
    const auto check = [&](const grammar& compiled, const std::string& text, bool is_valid) {
      if (is_valid && !parse(compiled, text)) fault("parse refuses " + text);
      if (passes(matcher{compiled, byte_vocabulary(), {.keys = key_order::any}}, text) != is_valid &&
          (!is_valid || is_plain(text)))
        fault("the mask and parse disagree on " + text);
      if (!is_valid && passes(matcher{compiled, byte_vocabulary()}, text))
        fault("the mask lets through " + text);
    };
    int refused = 0;
    for (const auto& [cause, times] : write_verdicts(walks_, seed, count, walks, check)) {
      std::cout << times << '\t' << cause << '\n';
      refused += times;
    }
    std::cout << refused << " of " << count << " random schemas refused\n";
    if (refused > count / 25) fault("too many refusals");
  }

  void record(const std::string& path) const {
    std::ofstream baseline{path};
    for (const std::string& line : failures_) baseline << line << '\n';
  }

  void compare_with(const std::string& path) {
    std::istringstream baseline{read_file(path)};
    name_ = "baseline";
    for (std::string line; std::getline(baseline, line);) {
      if (failures_.erase(line) == 0) fault("no longer so (run with --record): " + line);
    }
    for (const std::string& line : failures_) fault("new failure: " + line);
  }

  [[nodiscard]] int faults() const { return faults_; }

 private:
  struct tally {
    int passed = 0;
    int failed = 0;
  };

  void fault(const std::string& what) {
    ++faults_;
    std::string line;
    detail::append_escaped(line, what);
    std::cout << "FAULT " << name_ << ": " << line << '\n';
  }

  // Whether the mask has no reason to exclude its spelling, wherever it stands.
  static bool is_plain(std::string_view text) {
    return text.find_first_of(".eE\\") == std::string_view::npos && !text.contains("-0");
  }

  void check_conversion(const corpus_case& one) {
    if (!try_compile(one.schema)) return;
    try {
      static_cast<void>(compile(to_strict(one.schema).text));
    } catch (const schema_error& refused) {
      fault(std::string{"to_strict: "} + refused.what());
    }
  }

  // With a budget from the least upwards, on tokens that span several values. Each mask must equal the
  // oracle.
  std::vector<std::string> walk_under_budget(const grammar& compiled) {
    static const vocabulary tokens = byte_vocabulary_with(
        {R"(",")", R"("a")", R"(,"a")", R"(a","a")",  R"("":)", R"(,"a":1,"a")", "1,",    ",1",
         "1,1",    "[1,1]",  "],[",     "[],[]",      ", ",     "true",          ",null", "},{",
         "{},{}",  ".0",     "1.0,1",   R"(\u0061")", R"(":")", R"(b"])",        "  ",    "2,3]"});
    decode_options options{.max_tokens = 1,
                           .wind_down = true,
                           .keys = random_() % 2 == 0 ? key_order::any : key_order::required_in_order};
    if (random_() % 3 == 0) options.whitespace = whitespace_style::spaced;
    while (matcher{compiled, tokens, options}.is_finished() && options.max_tokens < 1000)
      ++options.max_tokens;
    options.max_tokens += random_() % 3 * (random_() % 30);
    matcher decoding{compiled, tokens, options};
    if (const auto objection =
            oracle_objection_on_walk({compiled, tokens, {.keys = options.keys}}, random_, 12))
      fault(*objection);
    while (!decoding.is_finished()) {
      if (const auto objection = oracle_objection(decoding))
        fault(*objection + " with " + std::to_string(options.max_tokens));
      if (!decoding.accept(biased_token(decoding, random_))) break;
    }
    if (decoding.status() == match_status::stopped) return {std::string{decoding.text()}};
    fault("wind-down does not finish in " + std::to_string(options.max_tokens) + ": " +
          std::string{decoding.text()});
    return {};
  }

  // Empty if the schema passes.
  std::string cause_of_failure(const corpus_case& one) {
    const compile_result compiled = try_compile(one.schema);
    if (!compiled) return cause_of_refusal(one, compiled.error());
    const vocabulary& tokens = real_vocabulary("o200k");
    const matcher in_order{*compiled, tokens};
    const matcher start{*compiled, tokens, {.keys = key_order::any}};
    std::string cause;
    for (const instance& test : one.instances) {
      const bool passes_in_order = passes(in_order, test.text);
      const bool passes_freely = passes(start, test.text);
      if (!test.is_valid && (passes_in_order || passes_freely))
        fault("an invalid instance gets through: " + test.text.substr(0, 300));
      if (passes_in_order && !passes_freely)
        fault("only key_order::any excludes " + test.text.substr(0, 300));
      is_out_of_order_ = is_out_of_order_ || passes_freely != passes_in_order;
      if (passes_freely == test.is_valid) continue;
      if (!cause.empty()) continue;
      cause = parse(*compiled, test.text) ? "a valid instance in a spelling that the mask excludes"
                                          : "a valid instance breaks a keyword that its draft ignores";
    }
    std::vector<std::string> texts = walk_through(*compiled, tokens, 1);
    for (std::string& text : walk_through(*compiled, byte_vocabulary(), 2)) texts.push_back(std::move(text));
    write_case(walks_, one.name, one.schema, texts);
    return cause;
  }

  // To refuse a schema that nothing satisfies is right, if its instances bear that out.
  static std::string cause_of_refusal(const corpus_case& one, const schema_error& refused) {
    const auto is_valid = [](const instance& test) { return test.is_valid; };
    if (refused.code() == schema_errc::unsatisfiable) {
      const bool is_shown =
          !one.instances.empty() && std::none_of(one.instances.begin(), one.instances.end(), is_valid);
      return is_shown ? "" : "refused: " + refused.cause();
    }
    // Without what it quotes from the schema.
    const std::string& cause = refused.cause();
    return "refused: " + refused.keyword() + ": " +
           (refused.code() == schema_errc::unresolved ? "not in the document"
                                                      : cause.substr(0, cause.find(" (")));
  }

  std::vector<std::string> walk_through(const grammar& compiled, const vocabulary& tokens, int count) {
    std::vector<std::string> texts;
    for (int i = 0; i != count; ++i) {
      const decode_options options{.keys = i % 2 == 0 ? key_order::required_in_order : key_order::any};
      matcher decoding{compiled, tokens, options};
      if (!walk(decoding, random_, 80, options)) {
        fault("a walk does not finish: " + std::string{decoding.text()});
        continue;
      }
      texts.emplace_back(decoding.text());
    }
    return texts;
  }

  std::ofstream walks_;
  std::mt19937 random_{1};
  std::string name_;
  std::set<std::string> failures_;
  std::map<std::string, int> causes_;
  tally all_;
  tally with_instances_;
  int passed_by_default_ = 0;
  bool is_out_of_order_ = false;  // an instance of the current schema passes only under `key_order::any`
  int faults_ = 0;
};

}  // namespace

int main(int count, char** values) try {
  const std::vector<std::string> arguments(values + 1, values + count);
  corpus_run run{arguments.at(1)};
  if (arguments[0] == "random") {
    const bool is_chosen = arguments.size() == 4;
    run.run_random(is_chosen ? static_cast<unsigned>(std::stoul(arguments[2])) : 1,
                   is_chosen ? std::stoi(arguments[3]) : 5000);
  } else {
    run.run_corpus(arguments[0]);
    arguments.back() == "--record" ? run.record(arguments.at(2)) : run.compare_with(arguments.at(2));
  }
  return run.faults() == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 2;
}
