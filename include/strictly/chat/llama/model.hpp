#pragma once

#include <algorithm>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include <ggml-backend.h>
#include <llama.h>

#include <strictly/chat/llama/decoding/chat_template.hpp>
#include <strictly/chat/llama/decoding/decode_loop.hpp>
#include <strictly/chat/tools/agent.hpp>

namespace strictly {
namespace detail {

inline std::shared_ptr<llama_model> load_llama_model(const std::string& path, std::optional<int> gpu_layers) {
  [[maybe_unused]] static const bool has_started = [] {
    llama_backend_init();
    // Some builds keep their backends in plug-ins, which the program may have loaded already.
    if (ggml_backend_reg_count() == 0) ggml_backend_load_all();
    return true;
  }();
  llama_model_params wanted = llama_model_default_params();
  wanted.n_gpu_layers = gpu_layers.value_or(wanted.n_gpu_layers);
  llama_model* const loaded = llama_model_load_from_file(path.c_str(), wanted);
  if (loaded == nullptr) {
    throw std::runtime_error{"strictly: cannot load " + path +
                             " as a GGUF model; llama.cpp's log has the cause"};
  }
  return {loaded, llama_model_free};
}

}  // namespace detail

namespace llama {

// llama.cpp writes hundreds of lines to standard error. This keeps its errors alone, for the whole process.
inline void log_errors_only() {
  llama_log_set(
      [](ggml_log_level level, const char* text, void* /*unused*/) {
        if (level == GGML_LOG_LEVEL_ERROR) static_cast<void>(std::fputs(text, stderr));
      },
      nullptr);
}

// A model that runs in this process, with one context. It is a `chat_model`. One thread uses it at a time.
class model {
 public:
  // Throws `std::runtime_error` if the file cannot be loaded.
  explicit model(const std::string& path, const model_options& options = {})
      : model(detail::load_llama_model(path, options.gpu_layers), options) {}

  // Borrows weights that are already loaded. Any number of these can share them, one for each thread.
  explicit model(llama_model* weights, const model_options& options = {})
      : model({std::shared_ptr<void>{}, weights}, options) {}

  // A checked answer, after whatever tool calls and retries it takes.
  template <class T = prose, class Identity = detail::identity_of<T>>
  reply<T> ask(request asked, const answer_options<T, Identity>& options = {}) {
    return strictly::ask<T, Identity>(*this, std::move(asked), options);
  }

  // The same, with events as tokens are decoded. What an event's function throws reaches the caller.
  template <class T = prose, class Identity = detail::identity_of<T>>
  reply<T> stream(request asked, const stream_events<T, Identity>& events,
                  const answer_options<T, Identity>& options = {}) {
    const detail::reply_listener listener = detail::make_listener(events, options);
    const auto listened = [&](const request& next, const answer_format& format) {
      return complete(next, format, defaults_, &listener);
    };
    return detail::ask_through(listened, std::move(asked), options);
  }

  // One reply, with no tool run. The request's `max_tokens`, `temperature` and `cancel` replace the defaults.
  turn complete(const request& asked, const answer_format& format = {}) {
    return complete(asked, format, defaults_, nullptr);
  }

  // The same, with other options than the defaults. `generate` and `stream` pass the listener.
  turn complete(const request& asked, const answer_format& format, const generate_options& options,
                const detail::reply_listener* listener = nullptr) {
    detail::reply_plan plan{asked, format, call_format_, options};
    const std::vector<token_id> prompt = encode(asked, plan);
    stats_ = {};
    if (prompt.size() >= context_.size()) {
      return {error{llama_errc::prompt_too_long,
                    {},
                    "the prompt has " + std::to_string(prompt.size()) + " tokens, and context_size is " +
                        std::to_string(context_.size())}};
    }
    std::size_t& budget = plan.options.decode.max_tokens;
    const std::size_t room = context_.size() - prompt.size();
    budget = budget == 0 ? room : std::min(budget, room);

    decoder<boost::json::value> decoding{plan.answer, vocabulary_, plan.options.decode};
    detail::event_teller events{plan, listener};
    std::optional<outcome<prose>> cut =
        detail::decode_loop{context_, decoding, plan, stats_}.run(prompt, events);
    turn said = cut ? turn{std::move(*cut)}
                    : plan.conclude(decoding, read_calls(decoding, call_format_, asked.messages));
    said.usage = stats_.usage;
    events.finish(decoding, said);
    return said;
  }

  // The tokens with which `complete` would prompt the model, for a decoding loop of your own.
  [[nodiscard]] std::vector<token_id> prompt_tokens(const request& asked,
                                                    const answer_format& format = {}) const {
    return encode(asked, {asked, format, call_format_, defaults_});
  }

  [[nodiscard]] generate_options& defaults() { return defaults_; }
  [[nodiscard]] const reply_stats& last_reply() const { return stats_; }
  [[nodiscard]] const vocabulary& get_vocabulary() const { return vocabulary_; }
  [[nodiscard]] const call_format& get_call_format() const { return call_format_; }
  [[nodiscard]] llama_model* weights() const { return weights_.get(); }

 private:
  model(std::shared_ptr<llama_model> weights, const model_options& options)
      : weights_(std::move(weights)),
        vocabulary_(detail::llama_vocabulary(weights_, {})),
        chat_template_(options.chat_template.empty() ? detail::own_chat_template(weights_.get())
                                                     : options.chat_template),
        call_format_(options.call_format.value_or(detail::call_format_of(chat_template_))),
        defaults_(options.defaults),
        context_(weights_.get(), options) {
    if (chat_template_.empty()) chat_template_ = "chatml";  // as llama.cpp's own programs do
  }

  [[nodiscard]] std::vector<token_id> encode(const request& asked, const detail::reply_plan& plan) const {
    if (weights_ == nullptr) detail::throw_spent("this model was moved from");
    if (asked.messages.empty()) throw std::invalid_argument{"strictly: the request has no messages"};
    prompt_text prompt = detail::apply_chat_template(
        chat_template_, prompt_messages(asked, call_format_, plan.kind, plan.instructions()));
    const reasoning_options& reasoning = plan.options.decode.reasoning;
    if (reasoning.start == reasoning_start::opened_by_prompt) prompt.add_markup(reasoning.open + '\n');
    return detail::prompt_encoder{llama_model_get_vocab(weights_.get()), vocabulary_}.encode(prompt);
  }

  std::shared_ptr<llama_model> weights_;
  vocabulary vocabulary_;
  std::string chat_template_;
  call_format call_format_;
  generate_options defaults_;
  detail::cached_context context_;
  reply_stats stats_;
};

}  // namespace llama
}  // namespace strictly
