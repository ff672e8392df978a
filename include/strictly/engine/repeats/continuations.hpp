#pragma once

// The ways to go on from a position, for searches that look for values and not for texts. It leaves out other
// spellings of the same value: spare whitespace, needless escapes and digits, other orders of required keys.
//
// What it leaves out depends on the position alone. So an ending that a search has found is found again from
// each position on the way to it.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/json/escapes.hpp>
#include <strictly/engine/repeats/distinct_reader.hpp>

namespace strictly::detail {

struct character_spelling {
  std::string text;
  unsigned char first;  // the character, or the first byte of a long one
};

// How a string goes on, beginning with its closing quote.
inline const std::vector<character_spelling>& character_spellings() {
  static const std::vector<character_spelling> spellings = [] {
    std::vector<character_spelling> made{{"\"", 0}};
    for (unsigned i = 0; i != 256; ++i) {
      const auto byte = static_cast<char>(i < 0x80 ? (i + 'a') % 0x80 : i);
      if (i >= 0x80 && utf8_size_from_lead(static_cast<unsigned char>(i)) == 0) continue;
      append_escaped(made.emplace_back("", byte).text, {&byte, 1});
    }
    return made;
  }();
  return spellings;
}

class continuations {
 public:
  continuations(distinct_reader& reader, const position& from)
      : reader_(&reader), from_(from), start_(reader.here()) {}

  [[nodiscard]] const position& from() const { return from_; }
  void go_back() const { reader_->go_back(start_); }

  // Whether every item is a string between two characters.
  [[nodiscard]] bool is_in_strings() const {
    return !from_.is_between_lexemes() && !distinct_reader::any_item(from_.items, [&](std::uint32_t i) {
      return item_at(i).kind != item_kind::string || item_at(i).string.phase != string_phase::between;
    });
  }
  void allow_only_quote() { end_ = 1; }

  // Undoes the last way and takes the next, of so many bytes. False if none is left.
  bool next(position& to, cost& size) {
    for (std::string_view bytes; go_back(), find_next(bytes);) {
      json().arena().meter.spend(6);
      to = from_;
      size = bytes.size();
      if (bytes.empty() ? reader_->end_number(to) : read(to, bytes)) {
        has_digit_ = has_digit_ || (!bytes.empty() && bytes[0] >= '0' && bytes[0] <= '9');
        return true;
      }
    }
    return false;
  }

 private:
  [[nodiscard]] const recognizer& json() const { return reader_->json(); }
  [[nodiscard]] const item& item_at(std::uint32_t index) const { return json().arena()[index]; }

  static std::string_view all_bytes() {
    static constexpr std::array<char, 256> bytes = [] {
      std::array<char, 256> made{};
      for (unsigned i = 0; i != made.size(); ++i) made[i] = static_cast<char>(i);
      return made;
    }();
    return {bytes.data(), bytes.size()};
  }

  bool read(position& at, std::string_view bytes) const {
    for (std::size_t taken = 1; !bytes.empty(); bytes.remove_prefix(taken)) {
      if ((taken = reader_->read(at, bytes)) == 0) return false;
    }
    return true;
  }

  // No bytes stand for ending a number.
  bool find_next(std::string_view& bytes) {
    if (index_ >= end_) return false;
    if (from_.needs_space) return pick(" ", bytes);
    if (from_.phase == json_phase::in_number) return next_in_number(bytes);
    return from_.is_between_lexemes() ? next_mark(bytes) : next_in_text(bytes);
  }

  bool pick(std::string_view list, std::string_view& byte, std::size_t skipped = 0) {
    if (index_ - skipped >= list.size()) return false;
    byte = list.substr(index_++ - skipped, 1);
    return true;
  }

  bool next_mark(std::string_view& bytes) {
    const bool awaits_key = from_.phase == json_phase::key || from_.phase == json_phase::first_key;
    const std::uint32_t objects = awaits_key ? from_.items.size : 0;
    while (index_ < objects) {
      const open_container object = json().container_of(from_.items.first + index_++, from_);
      const std::uint32_t missing = object.first_missing(object.rule().required);
      takes_any_key_ = takes_any_key_ || missing == none;
      if (missing == none) continue;
      const std::uint32_t key = object.member(missing).key;
      bytes = json().tables().spelling(key);
      // Alternatives often want the same key, and one try serves them all.
      if (bytes != std::exchange(last_key_, bytes)) return true;
    }
    // What closes comes first and what opens last, so that a search without prices soon ends.
    while ((!awaits_key || takes_any_key_) && pick("]}:\"ntf1234567890-,[{", bytes, objects)) {
      if (is_kind(bytes[0], json().expected(from_))) return true;
    }
    return false;
  }

  bool next_in_text(std::string_view& bytes) {
    const auto has_string = [&](auto is_wanted) {
      return distinct_reader::any_item(from_.items, [&](std::uint32_t i) {
        return item_at(i).kind == item_kind::string && is_wanted(item_at(i).string.phase);
      });
    };
    if (!has_string([](string_phase) { return true; })) return next_in_literals(bytes);
    if (has_string([](string_phase phase) { return phase != string_phase::between; }))
      return pick(all_bytes(), bytes);
    // Most patterns take few characters, and asking their automata is much quicker than trying each.
    const std::vector<character_spelling>& characters = character_spellings();
    json().arena().meter.spend(index_ == 1 ? std::uint64_t{from_.items.size} * 64 : 0);
    while (index_ != 0 && index_ != characters.size() && !may_take(characters[index_])) ++index_;
    if (index_ == characters.size()) return false;
    bytes = characters[index_++].text;
    return true;
  }

  // `index_` is the least byte that has not been tried.
  bool next_in_literals(std::string_view& bytes) {
    json().arena().meter.spend(from_.items.size);
    auto least = static_cast<int>(all_bytes().size());
    for (std::uint32_t i = from_.items.first; i != from_.items.end(); ++i) {
      const literal_cursor& range = item_at(i).literal;
      const std::uint32_t first = json().end_of_byte(range, static_cast<int>(index_) - 1);
      if (first != range.end) least = std::min(least, json().byte_of(first, range.offset));
    }
    index_ = static_cast<std::uint32_t>(least);
    return pick(all_bytes(), bytes);
  }

  [[nodiscard]] bool may_take(const character_spelling& character) const {
    return distinct_reader::any_item(from_.items, [&](std::uint32_t i) {
      item scalar = item_at(i);
      if (scalar.kind == item_kind::literal) return json().advance_literal(scalar, from_, character.text[0]);
      const string_reader reader = json().string_of(scalar);
      if (character.first < 0x80) return reader.take(scalar.string, character.first);
      return reader.advance(scalar.string, character.text[0]) == step_result::taken;
    });
  }

  bool next_in_number(std::string_view& bytes) {
    if (index_ == 0) {
      ++index_;
      bytes = {};
      return true;
    }
    const std::string_view text = reader_->history().scalar_text();
    const bool has_exponent = text.find_first_of("eE") != std::string_view::npos;
    const bool skips_digits = is_settled(text, has_exponent) && (has_digit_ || can_end());
    // After a zero in the fraction, an exponent only spells again what it would without that zero.
    const bool skips_exponent = text.contains('.') && text.ends_with('0') && can_end();
    while (pick("1234567890.-e", bytes, 1)) {
      if (bytes == "e" ? !skips_exponent : bytes[0] < '0' || !skips_digits) return true;
    }
    return false;
  }

  [[nodiscard]] bool can_end() const {
    return distinct_reader::any_item(from_.items,
                                     [&](std::uint32_t i) { return json().can_end_number(item_at(i)); });
  }

  // Whether further digits would leave the stored value as it is.
  [[nodiscard]] bool is_settled(std::string_view text, bool has_exponent) const {
    const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
    const std::size_t first = mantissa.find_first_of("123456789");
    if (first == std::string_view::npos || has_exponent)
      return first == std::string_view::npos && has_exponent;
    const number_storage storage = reader_->storage_at(from_);
    if (storage == number_storage::any && !text.contains('.')) return false;
    const std::size_t digits = mantissa.size() - first - (mantissa.substr(first).contains('.') ? 1 : 0);
    return std::cmp_greater_equal(digits, storage == number_storage::float32
                                              ? std::numeric_limits<float>::max_digits10
                                              : std::numeric_limits<double>::max_digits10);
  }

  distinct_reader* reader_;
  position from_;
  distinct_reader::bookmark start_;
  std::uint32_t index_ = 0;
  std::uint32_t end_ = unbounded;
  std::string_view last_key_;
  bool takes_any_key_ = false;
  bool has_digit_ = false;
};

}  // namespace strictly::detail
