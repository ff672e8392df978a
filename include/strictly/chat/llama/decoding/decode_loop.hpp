#pragma once

#include <llama-cpp.h>

#include <strictly/chat/llama/decoding/context.hpp>
#include <strictly/chat/llama/decoding/event_teller.hpp>
#include <strictly/chat/llama/sampler.hpp>

namespace strictly::detail {

// Decodes one reply under a matcher's masks.
class decode_loop {
 public:
  decode_loop(cached_context& context, matcher& decoding, const reply_plan& plan, llama::reply_stats& stats)
      : context_(context), decoding_(decoding), plan_(plan), stats_(stats) {
    const llama::generate_options& options = plan.options;
    add(llama::sampler(decoding));
    if (options.make_sampler) {
      add(options.make_sampler());
    } else if (options.temperature > 0) {
      add(llama_sampler_init_temp(static_cast<float>(options.temperature)));
      add(llama_sampler_init_dist(options.seed));
    } else {
      add(llama_sampler_init_greedy());
    }
  }

  // Runs until the matcher finishes, or gives what kept it from that.
  std::optional<outcome<prose>> run(const std::vector<token_id>& prompt, event_teller& events) {
    const std::size_t cached = context_.keep_prefix_of(prompt);
    stats_.usage = {.input_tokens = prompt.size(), .cached_tokens = cached};
    unseen_.assign(prompt.begin() + static_cast<std::ptrdiff_t>(cached), prompt.end());
    while (!decoding_.is_finished()) {
      if (plan_.options.cancel.stop_requested()) return interruption(cached_context::aborted);
      const std::size_t before = decoding_.token_count();
      const std::size_t reasoning_before = decoding_.reasoning().size();
      if (!plan_.options.skip_forced || !take_forced()) {
        const std::int32_t result = context_.append(unseen_, plan_.options.cancel);
        if (result != 0) return interruption(result);
        ++stats_.forward_passes;
        unseen_.assign(1, llama_sampler_sample(chain_.get(), context_.get(), -1));
      }
      // Only a sampler that undoes the mask, or logits that are no numbers, can pick a refused token.
      if (std::optional<error> refused = decoding_.last_error(); refused && !decoding_.is_finished()) {
        return outcome<prose>{std::move(*refused), details()};
      }
      const std::size_t taken = decoding_.token_count() - before;
      stats_.usage.output_tokens += taken;
      if (decoding_.reasoning().size() > reasoning_before) stats_.usage.reasoning_tokens += taken;
      events.update(decoding_);
    }
    return std::nullopt;
  }

 private:
  void add(llama_sampler* link) {
    if (link == nullptr) throw std::invalid_argument{"strictly: make_sampler gave a null pointer"};
    llama_sampler_chain_add(chain_.get(), link);
  }

  // Only whitespace can follow a value's closing mark, and the model need not be asked how much.
  [[nodiscard]] bool has_closed() const {
    const std::string_view text = decoding_.text();
    const std::size_t last = text.find_last_not_of(" \t\r\n");
    return plan_.is_json() && decoding_.can_stop() && last != std::string_view::npos &&
           std::string_view{"}]\""}.find(text[last]) != std::string_view::npos;
  }

  bool take_forced() {
    std::vector<token_id> forced = decoding_.forced_tokens();
    const std::span<const token_id> stops = decoding_.stops();
    if (forced.empty() && !stops.empty() && has_closed()) forced.push_back(stops.front());
    for (const token_id token : forced) llama_sampler_accept(chain_.get(), token);
    unseen_.insert(unseen_.end(), forced.begin(), forced.end());
    stats_.forced_tokens += forced.size();
    return !forced.empty();
  }

  [[nodiscard]] outcome_details details() const {
    return {as_utf8(decoding_.text()), as_utf8(decoding_.reasoning())};
  }

  [[nodiscard]] outcome<prose> interruption(std::int32_t result) const {
    if (result == cached_context::aborted)
      return {incomplete{details().text, incomplete_reason::cancelled}, details()};
    return {error{llama_errc::decode_failed, {}, "llama_decode returned " + std::to_string(result)},
            details()};
  }

  cached_context& context_;
  matcher& decoding_;
  const reply_plan& plan_;
  llama::reply_stats& stats_;
  llama_sampler_ptr chain_{llama_sampler_chain_init(llama_sampler_chain_default_params())};
  std::vector<token_id> unseen_;  // by the model
};

}  // namespace strictly::detail
