// llama.cpp's own grammar sampler judges the GBNF.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <llama.h>
#include <boost/mp11/algorithm.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/number/number_reader.hpp>
#include <strictly/gbnf.hpp>
#include <strictly/typed/serialize.hpp>
#include <support/data.hpp>
#include <support/gbnf.hpp>
#include <support/string_walk.hpp>
#include <support/types.hpp>

namespace {

using namespace strictly::detail;

const llama_vocab* vocabulary() {
  static const std::unique_ptr<llama_model, decltype(&llama_model_free)> model = [] {
    llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
    llama_model_params params = llama_model_default_params();
    params.vocab_only = true;
    const std::string path = strictly::test::environment("STRICTLY_MODEL");
    return decltype(model){llama_model_load_from_file(path.c_str(), params), llama_model_free};
  }();
  REQUIRE(model != nullptr);
  return llama_model_get_vocab(model.get());
}

class loaded_grammar {
 public:
  explicit loaded_grammar(const std::string& text)
      : sampler_(llama_sampler_init_grammar(vocabulary(), text.c_str(), "root"), llama_sampler_free) {
    CAPTURE(text);
    REQUIRE(sampler_ != nullptr);
  }
  explicit loaded_grammar(const shape& value) : loaded_grammar(strictly::test::gbnf_of(value)) {}

  // Whether each token, and then the stop, is allowed.
  [[nodiscard]] bool accepts(std::string_view text) const {
    const auto size = static_cast<std::int32_t>(text.size());
    std::vector<llama_token> tokens(text.size() + 1);
    tokens.resize(static_cast<std::size_t>(
        llama_tokenize(vocabulary(), text.data(), size, tokens.data(), size, false, false)));
    tokens.push_back(llama_vocab_eos(vocabulary()));
    const decltype(sampler_) sampler{llama_sampler_clone(sampler_.get()), llama_sampler_free};
    return std::all_of(tokens.begin(), tokens.end(), [&](llama_token token) {
      llama_token_data candidate{token, 0, 0};
      llama_token_data_array candidates{&candidate, 1, -1, false};
      llama_sampler_apply(sampler.get(), &candidates);
      if (std::isinf(candidate.logit)) return false;
      llama_sampler_accept(sampler.get(), token);
      return true;
    });
  }

  void check(const std::vector<std::string>& valid, const std::vector<std::string>& invalid) const {
    for (const bool expected : {true, false}) {
      for (const std::string& text : expected ? valid : invalid) {
        CAPTURE(text.substr(0, 200), text.size());
        CHECK(accepts(text) == expected);
      }
    }
  }

 private:
  std::unique_ptr<llama_sampler, decltype(&llama_sampler_free)> sampler_;
};

loaded_grammar load(const string_rule& rule) {
  const shape_node node{.kind = node_kind::string, .rule = 0};
  return loaded_grammar{shape{.nodes = {&node, 1}, .edges = {}, .numbers = {}, .strings = {&rule, 1}}};
}

loaded_grammar load(const number_rule& rule) {
  const shape_node node{.kind = node_kind::number, .rule = 0};
  return loaded_grammar{shape{.nodes = {&node, 1}, .edges = {}, .numbers = {&rule, 1}, .strings = {}}};
}

loaded_grammar load(const std::vector<shape_node>& nodes, const std::vector<shape_edge>& edges) {
  return loaded_grammar{shape{.nodes = nodes, .edges = edges, .numbers = {}, .strings = {}}};
}

std::string as_json(std::string_view value) {
  std::string text;
  append_quoted(text, value);
  return text;
}

std::string nulls(std::size_t count) {
  std::string text = "[null";
  for (std::size_t i = 1; i != count; ++i) text += ",null";
  return text + ']';
}

TEST_CASE("gbnf<T> accepts each type's serialised value") {
  boost::mp11::mp_for_each<boost::mp11::mp_transform<boost::mp11::mp_identity, strictly::test::sample_types>>(
      [](auto type) {
        using T = typename decltype(type)::type;
        const std::string text = strictly::serialize(strictly::test::sample<T>());
        loaded_grammar{std::string{strictly::gbnf<T>}}.check(
            {text}, {text.substr(0, text.size() - 1), text + '}', "{}"});
      });
}

TEST_CASE("whitespace is bounded, and escapes are well formed") {
  const auto with = [](const std::string& rest) { return R"({"refusal":)" + rest + '}'; };
  loaded_grammar{std::string{strictly::gbnf<strictly::test::Verdict>}}.check(
      {"{\n  \"refusal\" : \"\"\n}\n", with(R"("\ud83e\udd89\u00e9\/")"),
       with(std::string(40, ' ') + R"("")")},
      {with(R"("\ud83e")"), with(R"("\u12g4")"), with("\"\t\""), with(std::string(41, ' ') + R"("")")});
}

TEST_CASE("patterns and formats agree with their automata") {
  std::vector<string_rule> rules{{.pattern = "^[a-c]+$", .min_length = 2, .max_length = 4},
                                 {.pattern = "^x(ab)*$", .min_length = 4, .max_length = 8}};
  for (const auto* text : {"^.+$", "[0-9]{2}", "^(x*)*$", "^(a*b?|(c|)d*){2,}-$", "(^a|b)c($|d)",
                           R"(^[^\w]{2}["\\\]^-]$)", R"(^\p{Lu}\s\S?$)", "^(a{1,70}b){1,70}$",
                           "^$|^a{0}\"(){2}$", "^(a?){3}$", R"((?i)\A[[:alpha:]]k(?s:.)\z)"}) {
    rules.push_back({.pattern = text});
  }
  for (const std::string_view name : enforced_formats) rules.push_back({.format = name});
  std::mt19937 random{1};
  for (const string_rule& rule : rules) {
    const loaded_grammar grammar = load(rule);
    const auto language = make_string_language(rule).language;
    for (std::uint32_t i = 0; i != 60; ++i) {
      std::string text = strictly::test::random_text(*language, random, i / 2);
      if (i % 2 == 1) text.insert(random() % (text.size() + 1), 1, "ab1-.:\n\""[random() % 8]);
      // The model's vocabulary lacks the first byte of the highest code points.
      const bool is_spellable = text.find_first_of("\xF1\xF2\xF4") == std::string::npos;
      if (!is_valid_utf8(text) || !is_spellable) continue;
      CAPTURE(rule.pattern, rule.format, text);
      const bool fits = language->matches(text) && language->dfa()->matches(text);
      CHECK(grammar.accepts(as_json(text)) == fits);
    }
  }
}

TEST_CASE("number ranges agree with their rules") {
  std::mt19937 random{1};
  const auto digits = [&](std::size_t most) {
    std::string text(1 + random() % most, '0');
    for (char& digit : text) digit = "0012599"[random() % 7];
    return text;
  };
  const auto number = [&](bool integer) {
    const std::string whole = (random() % 3 == 0 ? "-" : "") + std::to_string(std::stoi(digits(3)));
    if (integer || random() % 4 == 0) return whole == "-0" ? "0" : whole;
    if (random() % 3 != 0) return whole + '.' + digits(3);
    return std::to_string(1 + random() % 9) + '.' + digits(2) + (random() % 2 == 0 ? "e-0" : "e+") +
           std::to_string(1 + random() % 3);
  };
  for (int i = 0; i != 300; ++i) {
    const bool integer = i % 2 == 0;
    const std::vector<std::string> ends{number(integer), number(integer)};
    const auto bound = [&](const std::string& text) {
      return number_bound{static_cast<bound_kind>(random() % 3), parse_decimal(text).value_or(decimal{})};
    };
    number_rule rule{.integer = integer, .minimum = bound(ends[0]), .maximum = bound(ends[1])};
    if (rule.minimum.kind != bound_kind::absent && rule.maximum.kind != bound_kind::absent && i % 3 == 0 &&
        integer) {
      rule.multiple_of = to_decimal(25);
    }
    if (!is_satisfiable(rule)) continue;
    const loaded_grammar grammar = load(rule);
    for (std::size_t j = 0; j != 60; ++j) {
      const std::string text = j < 2 ? ends[j] : number(integer);
      CAPTURE(ends, rule.minimum.kind, rule.maximum.kind, text);
      const auto is_valid = [&](std::string_view number) {
        return check_number(rule, number) == number_fault{};
      };
      REQUIRE(grammar.accepts(text) == (is_valid(text) && (range_of(rule).calls_for_exponent() ||
                                                           is_valid(text.substr(0, text.find('e'))))));
    }
  }
}

TEST_CASE("numbers fit their storage") {
  load({.integer = true, .storage = number_storage::uint8}).check({"0", "255"}, {"256", "-1", "01", "1.0"});
  load({.integer = true, .storage = number_storage::int64})
      .check({"-9223372036854775808", "9223372036854775807"}, {"9223372036854775808"});
  load({.storage = number_storage::float32})
      .check({"3.4028235e+38", "1e-07", "1e+05", "-0", "0.0"}, {"1e39", "3.5e38"});
  load({.storage = number_storage::float64})
      .check({"-1.7976931348623157e+308", "5e-324", "0.00012345678901234567"},
             {"1e309", "0.5" + std::string(30, '0')});
}

TEST_CASE("counts past llama.cpp's ceiling still hold") {
  const auto letters = [](std::size_t count) { return as_json(std::string(count, 'a')); };
  load({.max_length = 1999}).check({letters(1999)}, {letters(2000)});
  load({.max_length = 2000}).check({letters(0), letters(2000)}, {letters(2001)});
  load({.min_length = 2001, .max_length = 5500})
      .check({letters(2001), letters(3999), letters(5500)}, {letters(2000), letters(5501)});
  load({.min_length = 1500, .max_length = 2100})
      .check({letters(1500), letters(2100)}, {letters(1499), letters(2101)});
  load({.min_length = 3000}).check({letters(3000), letters(3001)}, {letters(2999)});
  load({.max_length = 1'000'000}).check({letters(2500)}, {});
  load({.pattern = "^[a-z]{2,5000}$"}).check({letters(5000)}, {letters(1), letters(5001)});
  load(
      {{.kind = node_kind::array, .target = 1, .min_count = 2, .max_count = 2500}, {.kind = node_kind::null}},
      {})
      .check({nulls(2), nulls(2500)}, {"[]", nulls(1), nulls(2501)});
}

TEST_CASE("the smallest counts of elements hold") {
  for (const std::uint32_t max : {0U, 1U, 2U}) {
    for (std::uint32_t min = 0; min <= max; ++min) {
      const loaded_grammar grammar =
          load({{.kind = node_kind::array, .target = 1, .min_count = min, .max_count = max},
                {.kind = node_kind::null}},
               {});
      for (std::uint32_t count = 0; count != 4; ++count) {
        CAPTURE(min, max, count);
        CHECK(grammar.accepts(count == 0 ? "[]" : nulls(count)) == (count >= min && count <= max));
      }
    }
  }
}

}  // namespace
