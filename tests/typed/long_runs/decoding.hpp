#pragma once

// Random runs of `decoder<T>` over the test types. The texts go to the outside judge.

#include <cstddef>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <strictly/schema.hpp>
#include <strictly/typed/decoder.hpp>

#include <corpus/run/judge_input.hpp>
#include <support/types.hpp>
#include <support/walk.hpp>

namespace strictly::test {

inline constexpr std::size_t runs = 10'000;

// A run leans towards JSON's own tokens by a random amount. With none it is what random logits give, which
// hardly ever close a string by themselves.
inline bool walk_within_budget(matcher& decoding, std::mt19937& random) {
  const auto bias = random() % 4;
  while (!decoding.is_finished()) {
    const token_id token =
        random() % 4 < bias ? biased_token(decoding, random) : random_token(decoding.mask(), random);
    if (!decoding.accept(token)) return false;
  }
  return decoding.status() == match_status::stopped;
}

inline std::size_t least_budget(const grammar& answer, const vocabulary& tokens) {
  std::size_t budget = 1;
  while (matcher{answer, tokens, {.max_tokens = budget, .wind_down = true}}.is_finished()) ++budget;
  return budget;
}

// Returns how many runs did not end in a value.
template <class T>
std::size_t run_type(std::ostream& judge, const vocabulary& tokens, bool winds_down) {
  constexpr std::size_t types = boost::mp11::mp_size<sample_types>::value;
  std::mt19937 random{boost::mp11::mp_find<sample_types, T>::value};
  const std::size_t least = least_budget(grammar_of<T>, tokens);
  std::vector<std::string> texts;
  std::size_t failures = 0;
  for (std::size_t run = 0; run != runs / types + 1; ++run) {
    const std::size_t budget = winds_down ? least + random() % 60 : 0;
    decoder<T> decoding{tokens, {.allow_refusal = false, .max_tokens = budget, .wind_down = winds_down}};
    const bool has_stopped = winds_down
                                 ? walk_within_budget(decoding, random) && decoding.token_count() <= budget
                                 : walk(decoding, random, 150);
    const outcome<T> result = decoding.finish();
    // A tight budget may leave a number no room, and the text is valid all the same.
    if (has_stopped && (decoding.altered() ? !result && parse<T>(result.text()) : result.has_value())) {
      texts.push_back(result.text());
    } else if (++failures <= 3) {
      std::cerr << "budget " << budget << ": " << result.cause() << " in " << result.text() << '\n';
    }
  }
  write_case(judge, detail::name_of<T>(), schema<T>, texts);
  return failures;
}

template <class... T>
bool all_end_in_values(std::ostream& judge, const vocabulary& tokens, bool winds_down,
                       boost::mp11::mp_list<T...> /*types*/) {
  const std::size_t failures = (run_type<T>(judge, tokens, winds_down) + ...);
  std::cerr << (runs / sizeof...(T) + 1) * sizeof...(T) << " runs, " << failures << " without a value\n";
  return failures == 0;
}

}  // namespace strictly::test
