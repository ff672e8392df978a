#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/engine/matcher/turn_layout.hpp>

namespace strictly::detail {

// The bytes of a turn, and where each of its parts begins.
class transcript {
 public:
  [[nodiscard]] std::string_view whole() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  void append(std::string_view bytes) { text_.append(bytes); }
  void reserve(std::size_t size) { text_.reserve(size); }

  // The part changed as the bytes up to `end` were read. A value begins with the last of them, or with the
  // `matched` before it that looked like a marker.
  void note_change(turn_part from, turn_part to, std::size_t end, std::size_t matched) {
    if (from == turn_part::gap && to == turn_part::prose) {
      parts_.push_back({to, parts_.empty() ? 0 : parts_.back().begin, end});
    } else {
      parts_.push_back({to, to == turn_part::answer || to == turn_part::call ? end - 1 - matched : end, end});
    }
  }

  void begin_with(turn_part part) { parts_.assign(1, {part, 0, 0}); }

  void truncate(std::size_t size) {
    text_.resize(size);
    while (!parts_.empty() && parts_.back().known_at > size) parts_.pop_back();
  }

  // Visits each part of one kind and whether it has ended, without the `marker` that ends it.
  template <class Visit>
  void for_each(turn_part kind, std::string_view marker, Visit visit) const {
    for (std::size_t i = 0; i != parts_.size(); ++i) {
      if (parts_[i].kind != kind) continue;
      const bool has_ended = i + 1 != parts_.size();
      const std::size_t end = has_ended ? parts_[i + 1].begin - marker.size() : text_.size();
      visit(whole().substr(parts_[i].begin, end - parts_[i].begin), has_ended);
    }
  }

  // What the gap that the turn ends in holds so far.
  [[nodiscard]] std::string_view last_part() const { return whole().substr(parts_.back().begin); }

 private:
  struct part {
    turn_part kind;
    std::size_t begin;
    std::size_t known_at;  // the size of the text when it became clear
  };

  std::string text_;
  std::vector<part> parts_;
};

}  // namespace strictly::detail
