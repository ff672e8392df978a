#pragma once

#include <map>

#include <strictly/chat/hosted/wire/api_reader.hpp>

namespace strictly::detail {

// Anthropic Messages.
class messages_reader final : public api_reader {
 public:
  using api_reader::api_reader;

 private:
  bool read_body(json_view body) override {
    if (!body["content"].is_array()) return false;
    for (const json_view block : body["content"].items()) {
      const std::size_t call = open_block(block);
      if (call != no_call) builder_.add_arguments(call, block["input"].raw());
    }
    if (has_foreign_blocks_) builder_.said.anthropic_blocks = body["content"].compact();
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
      blocks_[event["index"].count()] = {block.compact(), open_block(block)};
    } else if (type == "content_block_stop") {
      const auto block = blocks_.find(event["index"].count());
      if (block != blocks_.end()) close_block(block->second);
    } else if (type == "message_stop") {
      is_closed_ = true;
      builder_.end_without_reason();
    } else if (type == "message_start") {
      read_usage(event["message"]["usage"]);
    } else if (type == "message_delta") {
      read_usage(event["usage"]);
      if (event["delta"]["stop_reason"].is_null()) return;
      if (has_foreign_blocks_) builder_.said.anthropic_blocks = joined_blocks();
      read_ending(event["delta"]);
    }
  }

  struct block_state {
    std::string start;
    std::size_t call = no_call;
    std::string input{};
    std::map<std::string_view, std::string> texts{};  // the joined deltas, by the member that they extend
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
    for (const char* member : {"text", "thinking", "signature"}) {
      if (delta[member].is_string()) block.texts[member].append(delta[member].text());
    }
    block.input.append(delta["partial_json"].text());
    builder_.add_answer(delta["text"].text());
    builder_.add_reasoning(delta["thinking"].text());
    if (block.call != no_call) builder_.add_arguments(block.call, delta["partial_json"].text());
  }

  // A call without deltas had its arguments at its start.
  void close_block(const block_state& block) {
    if (block.call == no_call || !builder_.said.calls[block.call].arguments.empty()) return;
    const json_document start{block.start, only_top_level};
    builder_.add_arguments(block.call, start.root()["input"].compact());
  }

  // A streamed block as a reply that is not streamed has it: its start, with the deltas added.
  static std::string whole_block(const block_state& block) {
    const json_document start{block.start, only_top_level};
    const json_document input{block.input, only_top_level};
    json_list whole;
    for (const json_view member : start.root().members()) {
      if (block.texts.contains(member.key())) continue;
      const bool was_streamed = member.key() == "input" && input.root().is_object();
      whole.add(member.key(), was_streamed ? input.root().compact() : member.raw());
    }
    for (const auto& [key, text] : block.texts)
      whole.add_text(key, std::string{start.root()[key].text()} + text);
    return whole.object();
  }

  [[nodiscard]] std::string joined_blocks() const {
    json_list joined;
    for (const auto& [index, block] : blocks_) joined.add(whole_block(block));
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
      builder_.end_with(refusal{});
    } else if (reason == "max_tokens" || reason == "model_context_window_exceeded") {
      builder_.end_early(incomplete_reason::length);
    } else if (reason == "end_turn" || reason == "tool_use" || reason == "stop_sequence") {
      builder_.end();
    } else {
      reason.empty() ? builder_.end_without_reason() : builder_.end_early(incomplete_reason::other);
    }
  }

  std::map<std::uint64_t, block_state> blocks_;
  std::uint64_t uncached_ = 0;
  std::uint64_t newly_cached_ = 0;
  bool has_foreign_blocks_ = false;  // such as signed thinking, which a `message` cannot say
};

}  // namespace strictly::detail
