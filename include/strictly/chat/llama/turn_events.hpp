#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <strictly/chat/hosted/turn_builder.hpp>
#include <strictly/chat/llama/turn_plan.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/matcher.hpp>

namespace strictly::detail {

// Tells a listener of a turn as it is decoded, in the pieces of a hosted stream. Text waits while it may
// still prove to be a marker, a refusal or half a character.
class turn_events {
 public:
  turn_events(const turn_plan& plan, piece_listener* listener) : plan_(plan), listener_(listener) {
    const decode_options& options = plan.options.decode;
    if (options.reasoning.start != reasoning_start::off)
      markers_ = {options.reasoning.open, options.reasoning.close};
    if (options.calls) markers_.push_back(options.calls->open);
    refusal_start_.append("{\"").append(plan.answer.refusal_key()).append("\"");
    tell({piece_kind::new_answer});
  }

  void update(const matcher& decoding) {
    if (listener_ == nullptr) return;
    catch_up(piece_kind::reasoning, without_marker(decoding.reasoning()), reasoning_told_);
    const std::string_view text = decoding.text();
    if (plan_.is_prose()) {
      catch_up(piece_kind::answer, without_marker(text), text_told_);
    } else if (!may_be_refusal(text)) {
      catch_up(piece_kind::answer, whole_characters(text), text_told_);
    }
  }

  void finish(const matcher& decoding, const turn& said) {
    if (listener_ == nullptr) return;
    catch_up(piece_kind::reasoning, decoding.reasoning(), reasoning_told_);
    if (const auto* refused = std::get_if<refusal>(&said.outcome)) {
      tell({piece_kind::refusal, refused->text});
    } else {
      catch_up(piece_kind::answer, decoding.text(), text_told_);
    }
    std::size_t index = 0;
    for (const tool_call& call : said.calls()) {
      tell({piece_kind::call_start, call.name, index, &call});
      tell({piece_kind::call_arguments, call.arguments, index++, &call});
    }
  }

 private:
  static constexpr std::string_view spaces = " \t\r\n";

  static std::string_view whole_characters(std::string_view text) {
    for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
      const auto byte = static_cast<unsigned char>(text[text.size() - back]);
      if (byte >= 0xC0 && utf8_size_from_lead(byte) > back) return text.substr(0, text.size() - back);
    }
    return text;
  }

  [[nodiscard]] std::string_view without_marker(std::string_view text) const {
    std::size_t held = 0;
    for (std::string_view marker : markers_) {
      marker.remove_prefix(std::min(marker.find_first_not_of(spaces), marker.size()));
      while (!text.ends_with(marker)) marker.remove_suffix(1);
      held = std::max(held, marker.size());
    }
    text.remove_suffix(held);
    // Whitespace before a marker is no text.
    return text.find_first_not_of(spaces) == std::string_view::npos ? "" : whole_characters(text);
  }

  [[nodiscard]] bool may_be_refusal(std::string_view text) const {
    std::string_view wanted = refusal_start_;
    for (; !text.empty() && !wanted.empty(); text.remove_prefix(1)) {
      if (spaces.find(text.front()) != std::string_view::npos) continue;
      if (text.front() != wanted.front()) return false;
      wanted.remove_prefix(1);
    }
    return plan_.may_refuse();
  }

  void catch_up(piece_kind kind, std::string_view text, std::size_t& told) {
    if (text.size() <= told) return;
    const std::string piece = as_utf8(text.substr(told));
    told = text.size();
    tell({kind, piece});
  }

  void tell(const reply_piece& piece) const {
    if (listener_ != nullptr) listener_->on_piece(piece);
  }

  const turn_plan& plan_;
  piece_listener* listener_;
  std::vector<std::string> markers_;
  std::string refusal_start_;
  std::size_t reasoning_told_ = 0;
  std::size_t text_told_ = 0;
};

}  // namespace strictly::detail
