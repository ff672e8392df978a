#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include <llama-cpp.h>
#include <llama.h>

#include <strictly/chat/llama/options.hpp>

namespace strictly::detail {

// A llama.cpp context that remembers which tokens it holds, so that a prefix is evaluated once.
class cached_context {
 public:
  static constexpr std::int32_t aborted = 2;  // a result of `llama_decode`

  cached_context(llama_model* weights, const llama::model_options& options) {
    constexpr std::int32_t default_limit = 8192;
    llama_context_params wanted = llama_context_default_params();
    wanted.n_ctx =
        options.context_size != 0
            ? options.context_size
            : static_cast<std::uint32_t>(std::min(llama_model_n_ctx_train(weights), default_limit));
    const int processors = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
    wanted.n_threads = options.threads > 0 ? options.threads : std::min(wanted.n_threads, processors);
    wanted.n_threads_batch = wanted.n_threads;
    wanted.abort_callback = [](void* cancel) {
      return static_cast<std::stop_token*>(cancel)->stop_requested();
    };
    wanted.abort_callback_data = cancel_.get();
    handle_.reset(llama_init_from_model(weights, wanted));
    if (!handle_ || llama_get_memory(get()) == nullptr) {
      throw std::runtime_error{"strictly: llama.cpp cannot generate with this model in a context of " +
                               std::to_string(wanted.n_ctx) + " tokens"};
    }
    // llama.cpp rounds the size up.
    size_ = wanted.n_ctx != 0 ? std::min(wanted.n_ctx, llama_n_ctx(get())) : llama_n_ctx(get());
  }

  [[nodiscard]] llama_context* get() const { return handle_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  // Drops what `prompt`, which is not empty, does not begin with, and says how many tokens are left. Its last
  // token is never among them, as that one's logits are needed.
  std::size_t keep_prefix_of(std::span<const token_id> prompt) {
    const auto differs = std::mismatch(held_.begin(), held_.end(), prompt.begin(), prompt.end() - 1).first;
    keep(static_cast<std::size_t>(differs - held_.begin()));
    return held_.size();
  }

  // Evaluates more tokens, and gives the result of `llama_decode`.
  std::int32_t append(std::span<token_id> tokens, const std::stop_token& cancel) {
    *cancel_ = cancel;
    while (!tokens.empty()) {
      const std::span<token_id> batch =
          tokens.first(std::min<std::size_t>(tokens.size(), llama_n_ubatch(get())));
      const auto size = static_cast<std::int32_t>(batch.size());
      const std::int32_t result =
          cancel.stop_requested() ? aborted : llama_decode(get(), llama_batch_get_one(batch.data(), size));
      if (result != 0) {
        keep(held_.size());
        return result;
      }
      held_.insert(held_.end(), batch.begin(), batch.end());
      tokens = tokens.subspan(batch.size());
    }
    return 0;
  }

 private:
  // A recurrent model cannot go back, and starts over.
  void keep(std::size_t count) {
    llama_memory_t memory = llama_get_memory(get());
    const bool has_kept = llama_memory_seq_rm(memory, 0, static_cast<llama_pos>(count), -1);
    if (!has_kept) llama_memory_clear(memory, false);
    held_.resize(has_kept ? count : 0);
  }

  std::unique_ptr<std::stop_token> cancel_ =
      std::make_unique<std::stop_token>();  // llama.cpp has its address
  llama_context_ptr handle_;
  std::size_t size_ = 0;
  std::vector<token_id> held_;
};

}  // namespace strictly::detail
