#pragma once

// A matcher follows each alternative of a choice by itself. Joining those that can be joined makes thousands
// of them cost what one does.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <strictly/engine/json_schema/literals.hpp>
#include <strictly/engine/json_schema/scalar_sets.hpp>

namespace strictly::detail {

class alternative_joiner {
 public:
  explicit alternative_joiner(value_sets& sets) : sets_(sets) {}

  // A choice with the same values.
  set_id join(set_id choice) {
    literal_list literals{sets_};
    table<length_bounds> lengths;
    table<set_id> patterned;
    for (const set_part& part : sets_.copy_parts(choice)) {
      const value_set one = sets_[part.target];
      if (is_listed(sets_, part.target) && one.parts.size <= 16) {
        for (const set_part& value : sets_.parts_of(part.target)) {
          literals.add(one.kind, {.name = value.name});
          if (value.target != none) literals.add(one.kind, {.name = sets_.json.text(value.target)});
        }
      } else if (one.kind != node_kind::string || terms_of(sets_, part.target).formats != 0) {
        kept_.add(part.target);
      } else if (const string_terms terms = terms_of(sets_, part.target); terms.dfa) {
        patterned.add(part.target);
      } else {
        lengths.add(terms.lengths);
      }
    }
    literals.add_sets_to(kept_);
    join_lengths(lengths);
    join_patterns(patterned);
    table<set_part> parts;
    while (!kept_.empty()) parts.add({.target = kept_.take_back()});
    std::ranges::reverse(parts);
    return sets_.add({.kind = node_kind::choice}, parts.view());
  }

 private:
  void join_lengths(table<length_bounds>& lengths) {
    std::ranges::sort(lengths, {}, &length_bounds::min);
    for (std::uint32_t i = 0; i != lengths.size();) {
      length_bounds joined = lengths[i];
      for (; i != lengths.size() && lengths[i].min <= std::uint64_t{joined.max} + 1; ++i)
        joined.max = std::max(joined.max, lengths[i].max);
      kept_.add(stated_strings(sets_, {.min_length = joined.min, .max_length = joined.max}));
    }
  }

  // A union can be exponentially large, so patterns with the same lengths are joined only while it stays
  // small.
  void join_patterns(table<set_id>& strings) {
    constexpr std::uint32_t most_states = 20'000;
    constexpr std::size_t most_work = 20'000'000;
    const auto bounds = [&](set_id id) {
      return std::pair{terms_of(sets_, id).lengths.min, terms_of(sets_, id).lengths.max};
    };
    std::ranges::sort(strings, {}, [&](set_id id) { return std::pair{bounds(id), id}; });
    for (std::uint32_t first = 0, end = 1; first != strings.size(); first = end++) {
      string_terms joined = terms_of(sets_, strings[first]);
      std::uint32_t least_states = 32;
      for (; end != strings.size() && bounds(strings[end]) == bounds(strings[first]) && work_ < most_work;
           ++end) {
        const automaton_ptr next = terms_of(sets_, strings[end]).dfa;
        automaton_ptr either = unite(*joined.dfa, *next, most_states);
        work_ += either ? 500 + 2 * either->draft().next.size() : most_work;
        // Minimising takes many passes, so it waits until the union has doubled.
        if (either && either->size() > 2 * least_states) {
          either = minimise(*either, work_, most_work);
          if (either) least_states = either->size();
        }
        if (!either) break;
        joined.dfa = std::move(either);
      }
      kept_.add(end == first + 1 ? strings[first] : add_strings(sets_, make_string_language(joined)));
    }
  }

  value_sets& sets_;
  table<set_id> kept_;
  std::size_t work_ = 0;  // on patterns, in the whole schema
};

}  // namespace strictly::detail
