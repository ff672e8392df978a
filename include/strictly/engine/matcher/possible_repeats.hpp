#pragma once

// While the open value may repeat an earlier one, finds the tokens that keep it so or end it as a repeat. The
// walk follows only what earlier values began with, so it is short. Once a token has made the value new, any
// later doubt in it begins at a comma, where `json_walker` notes it.

#include <cstdint>
#include <vector>

#include <strictly/engine/matcher/json_walker.hpp>
#include <strictly/engine/repeats/new_value_search.hpp>

namespace strictly::detail {

class possible_repeats {
 public:
  possible_repeats(distinct_reader& reader, doubt least_checked, std::vector<std::uint32_t>& tokens)
      : reader_(reader), least_checked_(least_checked), tokens_(tokens) {}

  // `checks_spaces`: the budget may have no room for a token of whitespace alone.
  void find(const position& at, const shortcut_source& source, bool checks_spaces) {
    trie_place place = root_of(source.vocabulary().trie);
    if (!at.is_between_lexemes()) return walk(place, at, has_only_safe_strings(at) ? irregular_tag : 0xFF);
    const shortcut& gap = source.find(gap_at(reader_.json(), at, source, place), place);
    if (checks_spaces && gap.inside != nullptr)
      gap.inside->for_each([&](std::uint32_t token) { tokens_.push_back(token); });
    position after_spaces = at;
    after_spaces.needs_space = false;
    if (gap.exits != nullptr) walk(root_of(*gap.exits), after_spaces, 0xFF);
  }

 private:
  // Whether a token needs no check unless it closes the open string.
  [[nodiscard]] bool has_only_safe_strings(const position& at) const {
    return !distinct_reader::any_item(at.items, [&](std::uint32_t i) {
      const item& scalar = reader_.json().arena()[i];
      // A declared key is no repeat, but within an element that may be one it proves nothing.
      if (scalar.kind == item_kind::literal)
        return at.phase != json_phase::in_key || reader_.history().needs_value() ||
               least_checked_ != doubt::always;
      return reader_.json().grammar().doubt_in(scalar.rule) >= least_checked_;
    });
  }

  void walk(trie_place place, const position& at, std::uint8_t tags) {
    const distinct_reader::bookmark start = reader_.here();
    reader_.json().arena().meter.spend(place.node->child_count);
    for (const trie_node& child : place.children()) {
      if ((child.tags & tags) == 0 || reader_.history().is_new_with(child.byte)) continue;
      reader_.json().arena().meter.spend(6);
      const std::uint32_t repeats = reader_.repeats();
      position next = at;
      const bool is_taken = reader_.read(next, {&child.byte, 1}) != 0;
      if (reader_.repeats() != repeats) {
        add_all(place.at(child));
      } else if (is_taken && reader_.history().may_repeat()) {
        if (doubt_at(reader_.json(), next) >= least_checked_) tokens_.append_range(place.at(child).tokens());
        walk(place.at(child), next, next.is_between_lexemes() ? 0xFF : tags);
      }
      reader_.go_back(start);
    }
  }

  void add_all(trie_place place) {
    tokens_.append_range(place.tokens());
    for (const trie_node& child : place.children()) add_all(place.at(child));
  }

  distinct_reader& reader_;
  doubt least_checked_;
  std::vector<std::uint32_t>& tokens_;
};

}  // namespace strictly::detail
