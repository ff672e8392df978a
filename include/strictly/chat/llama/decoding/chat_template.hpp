#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <llama.h>

#include <strictly/chat/llama/vocabulary.hpp>
#include <strictly/chat/tools/call_format.hpp>
#include <strictly/chat/tools/tool_prompt.hpp>
#include <strictly/engine/matcher/forced.hpp>

namespace strictly::detail {

// The messages in a chat template, up to where the model speaks. The template sees only stand-ins for their
// contents, so what it adds is known to be markup, and a content may hold any character.
inline prompt_text apply_chat_template(const std::string& chat_template,
                                       const std::vector<prompt_message>& messages) {
  std::vector<std::string> stand_ins;
  stand_ins.reserve(messages.size());
  std::vector<llama_chat_message> chat;
  for (const prompt_message& next : messages) {
    stand_ins.push_back('\x01' + std::to_string(chat.size()) + '\x02');
    chat.push_back({next.role.c_str(), stand_ins.back().c_str()});
  }
  const auto frame = filled_by<std::string>(64 * (chat.size() + 1), [&](char* out, std::int32_t room) {
    const std::int32_t size =
        llama_chat_apply_template(chat_template.c_str(), chat.data(), chat.size(), true, out, room);
    if (size >= 0) return size;
    throw std::invalid_argument{
        "strictly: llama.cpp does not know this chat template; set model_options::chat_template to one of "
        "its names, such as \"chatml\""};
  });
  prompt_text whole;
  std::string_view rest = frame;
  for (std::size_t i = 0; i != messages.size(); ++i) {
    const std::size_t at = rest.find(stand_ins[i]);
    if (at == std::string_view::npos) {
      throw std::invalid_argument{"strictly: the chat template has no place for this " + messages[i].role +
                                  " message"};
    }
    whole.add_markup(rest.substr(0, at)).add(messages[i].content);
    rest.remove_prefix(at + stand_ins[i].size());
  }
  return whole.add_markup(rest);
}

inline call_format call_format_of(std::string_view chat_template) {
  const auto has = [&](std::string_view text) { return chat_template.find(text) != std::string_view::npos; };
  if (has("<tool_call>")) return call_format::hermes();
  return has("<|start_header_id|>") || chat_template == "llama3" ? call_format::llama3()
                                                                 : call_format::plain_json();
}

// Gives the tokens that llama.cpp would, except that special tokens come from markup alone.
class prompt_encoder {
 public:
  prompt_encoder(const llama_vocab* tokenizer, const vocabulary& tokens)
      : tokenizer_(tokenizer), vocabulary_(tokens) {}

  std::vector<token_id> encode(const prompt_text& prompt) && {
    for (const prompt_text::part& part : prompt.parts()) {
      part.is_markup ? add_markup(part.text) : static_cast<void>(run_.append(part.text));
    }
    end_run(nullptr);
    const token_id first = llama_vocab_bos(tokenizer_);
    if (llama_vocab_get_add_bos(tokenizer_) && (tokens_.empty() || tokens_[0] != first)) {
      tokens_.insert(tokens_.begin(), first);
    }
    return std::move(tokens_);
  }

 private:
  static constexpr const char* spaces = " \t\n\v\f\r";

  [[nodiscard]] const special_token* special_at(std::string_view text) const {
    const special_token* longest = nullptr;
    for (const special_token& special : vocabulary_.special_tokens()) {
      const bool is_longer = special.text.size() > (longest != nullptr ? longest->text.size() : 0);
      if (is_longer && text.starts_with(special.text)) longest = &special;
    }
    return longest;
  }

  void add_markup(std::string_view text) {
    while (!text.empty()) {
      const special_token* const special = special_at(text);
      special != nullptr ? end_run(special) : run_.push_back(text.front());
      text.remove_prefix(special != nullptr ? special->text.size() : 1);
    }
  }

  [[nodiscard]] bool strips(token_id id, llama_token_attr side) const {
    return (llama_vocab_get_attr(tokenizer_, id) & side) != 0;
  }

  // The text between two special tokens is split as a whole, since tokens may straddle its parts.
  void end_run(const special_token* next) {
    if (!tokens_.empty() && strips(tokens_.back(), LLAMA_TOKEN_ATTR_RSTRIP))
      run_.erase(0, run_.find_first_not_of(spaces));
    if (next != nullptr && strips(next->id, LLAMA_TOKEN_ATTR_LSTRIP))
      run_.erase(run_.find_last_not_of(spaces) + 1);
    for (const token_id id : llama_tokens(tokenizer_, run_)) {
      if (vocabulary_.bytes(id).empty()) {
        const std::vector<token_id> plain = split_into_tokens(vocabulary_, llama_piece(tokenizer_, id));
        tokens_.insert(tokens_.end(), plain.begin(), plain.end());
      } else {
        tokens_.push_back(id);
      }
    }
    run_.clear();
    if (next != nullptr) tokens_.push_back(next->id);
  }

  const llama_vocab* tokenizer_;
  const vocabulary& vocabulary_;
  std::string run_;
  std::vector<token_id> tokens_;
};

}  // namespace strictly::detail
