#pragma once

// Turns tools, calls and results into the plain messages that a local model's chat template takes.

#include <strictly/chat/tools/call_format.hpp>
#include <strictly/chat/tools/request.hpp>

namespace strictly {

// Text for a prompt that knows which of its parts are markup. Only those may be read for special tokens.
class prompt_text {
 public:
  struct part {
    std::string text;
    bool is_markup = false;
  };

  prompt_text& add(std::string_view text, bool is_markup = false);
  prompt_text& add_markup(std::string_view text) { return add(text, true); }
  prompt_text& add(const prompt_text& more) {
    for (const part& next : more.parts_) add(next.text, next.is_markup);
    return *this;
  }

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] const std::vector<part>& parts() const { return parts_; }
  // All the parts, joined.
  [[nodiscard]] std::string str() const {
    std::string whole;
    for (const part& next : parts_) whole += next.text;
    return whole;
  }

 private:
  std::vector<part> parts_;
};

// One message for a chat template.
struct prompt_message {
  std::string role;
  prompt_text content{};
};

// Describes the tools among `choice.names` and how to call them; empty if there are none. It does not depend
// on `choice.mode`, which the mask enforces, so the replies of one conversation share a cached prefix.
[[nodiscard]] prompt_text tool_prompt(const tool_set& tools, const call_format& format,
                                      const tool_choice& choice = {},
                                      answer_kind answer = answer_kind::prose);

// A request as messages of text alone. The tool prompt and then `instructions` end the opening system
// message. Neighbours of one role are joined, as many templates want roles to alternate. Throws
// `std::invalid_argument` for an image, or for text that is not UTF-8.
[[nodiscard]] std::vector<prompt_message> prompt_messages(const request& asked, const call_format& format,
                                                          answer_kind answer = answer_kind::prose,
                                                          std::string_view instructions = {});

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/chat/tools/tool_prompt.ipp>
#endif
