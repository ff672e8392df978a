#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <boost/json.hpp>

#include <strictly/chat/hosted/reply_reader.hpp>
#include <strictly/detail/json/view.hpp>
#include <strictly/detail/json/writer.hpp>

namespace strictly::detail {

// Anthropic sends a call's arguments as an object. They are checked as the model wrote them, because a
// parsed copy has lost repeated keys and rounded its numbers. Moves `rest` past them.
inline std::string take_input_text(std::string_view& rest, json_view input) {
  constexpr std::string_view key = "\"input\"";
  constexpr std::string_view blanks = " \t\r\n";
  boost::json::stream_parser parser{{}, envelope_limits()};
  for (std::size_t at = rest.find(key); at != std::string_view::npos; at = rest.find(key)) {
    rest.remove_prefix(at + key.size());
    const std::size_t colon = rest.find_first_not_of(blanks);
    if (colon == std::string_view::npos || rest[colon] != ':') continue;
    rest.remove_prefix(rest.find_first_not_of(blanks, colon + 1));
    boost::system::error_code failure;
    parser.reset();
    const std::string_view text = rest.substr(0, parser.write_some(rest, failure));
    rest.remove_prefix(text.size());
    if (!failure && parser.done() && input.equals(parser.release())) {
      return std::string{text.substr(0, text.find_last_not_of(blanks) + 1)};
    }
  }
  rest = {};
  return input.serialized();  // its key was spelled with escapes
}

// Anthropic Messages.
class messages_reader final : public reply_reader {
 public:
  bool read_body(json_view body, std::string_view text) override {
    if (!body["content"].is_array()) return false;
    for (const json_view block : body["content"].items()) {
      const std::size_t call = open_block(block);
      if (call != no_call) builder_.add_arguments(call, take_input_text(text, block["input"]));
    }
    if (has_foreign_blocks_) builder_.said().anthropic_blocks = body["content"].serialized();
    read_usage(body["usage"]);
    read_ending(body);
    return true;
  }

  void read_event(json_view event) override {
    const std::string_view type = event["type"].text();
    if (type == "content_block_delta") {
      const auto block = blocks_.find(event["index"].count());
      if (block != blocks_.end()) read_delta(block->second, event["delta"]);
    } else if (type == "content_block_start" && event["content_block"].is_object()) {
      const json_view block = event["content_block"];
      blocks_[event["index"].count()] = {block.serialized(), open_block(block)};
    } else if (type == "content_block_stop") {
      const auto block = blocks_.find(event["index"].count());
      if (block != blocks_.end()) close_block(block->second);
    } else if (type == "message_start") {
      read_usage(event["message"]["usage"]);
    } else if (type == "message_delta") {
      read_usage(event["usage"]);
      if (event["delta"]["stop_reason"].is_null()) return;
      if (has_foreign_blocks_) builder_.said().anthropic_blocks = joined_blocks();
      read_ending(event["delta"]);
    }
  }

 private:
  static constexpr std::size_t no_call = SIZE_MAX;

  struct block_state {
    std::string start;
    std::size_t call = no_call;
    std::map<std::string, std::string> deltas{};  // joined, by the member that they extend
  };

  // Returns the index of the call that the block makes.
  std::size_t open_block(json_view block) {
    const std::string_view type = block["type"].text();
    if (type == "text") {
      builder_.add_answer(block["text"].text());
      return no_call;
    }
    builder_.close_answer();
    if (type == "tool_use") return builder_.add_call(block["id"].text(), block["name"].text());
    builder_.add_reasoning(block["thinking"].text());
    has_foreign_blocks_ = true;
    return no_call;
  }

  void read_delta(block_state& block, json_view delta) {
    for (const char* member : {"text", "partial_json", "thinking", "signature"}) {
      if (delta[member].is_string()) block.deltas[member].append(delta[member].text());
    }
    builder_.add_answer(delta["text"].text());
    builder_.add_reasoning(delta["thinking"].text());
    if (block.call != no_call) builder_.add_arguments(block.call, delta["partial_json"].text());
  }

  // A call without deltas had its arguments at its start.
  void close_block(const block_state& block) {
    if (block.call == no_call || !builder_.said().calls[block.call].arguments.empty()) return;
    const json_document start{block.start};
    if (start.root()["input"].is_object())
      builder_.add_arguments(block.call, start.root()["input"].serialized());
  }

  [[nodiscard]] std::string joined_blocks() const {
    json_list joined;
    for (const auto& [index, block] : blocks_) {
      boost::json::value whole = boost::json::parse(block.start, {}, envelope_limits());
      for (const auto& [member, text] : block.deltas) {
        if (member != "partial_json") {
          whole.get_object()[member] = std::string{json_view{whole}[member].text()} + text;
          continue;
        }
        boost::system::error_code failure;
        boost::json::value input = boost::json::parse(text, failure, {}, envelope_limits());
        if (!failure) whole.get_object()["input"] = std::move(input);
      }
      joined.add(boost::json::serialize(whole));
    }
    return joined.array();
  }

  // A stream's counts are totals so far, and its last event may leave some out.
  void read_usage(json_view used) {
    uncached_ = used["input_tokens"].count(uncached_);
    newly_cached_ = used["cache_creation_input_tokens"].count(newly_cached_);
    usage_.cached_tokens = used["cache_read_input_tokens"].count(usage_.cached_tokens);
    usage_.output_tokens = used["output_tokens"].count(usage_.output_tokens);
    usage_.input_tokens = uncached_ + newly_cached_ + usage_.cached_tokens;
  }

  void read_ending(json_view ending) {
    const std::string_view reason = ending["stop_reason"].text();
    if (reason == "refusal") {
      builder_.add_refusal(ending["stop_details"]["explanation"].text());
      builder_.end_refused();
    } else if (reason == "max_tokens" || reason == "model_context_window_exceeded") {
      builder_.end_early(incomplete_reason::length);
    } else if (reason == "pause_turn") {
      builder_.end_early(incomplete_reason::other);
    } else {
      builder_.end();
    }
  }

  std::map<std::uint64_t, block_state> blocks_;
  std::uint64_t uncached_ = 0;
  std::uint64_t newly_cached_ = 0;
  bool has_foreign_blocks_ = false;  // such as signed thinking, which a `message` cannot say
};

}  // namespace strictly::detail
