#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include <strictly/llama.hpp>

#include <support/data.hpp>

namespace strictly::test {

// Skips the test without STRICTLY_MODEL.
inline llama::model& real_model() {
  const std::string path = environment("STRICTLY_MODEL");
  if (path.empty()) SKIP("STRICTLY_MODEL is not set");
  llama::log_errors_only();
  static llama::model shared{path, {.context_size = 512, .threads = 1}};
  shared.defaults() = {};
  return shared;
}

// Picks the longest legal token that continues `script`, and a stop at its end. It stands in for a model
// that is larger than the one which the tests can afford.
inline llama_sampler* scripted(const vocabulary& tokens, std::string script) {
  struct state {
    vocabulary tokens;
    std::string rest;
  };
  static llama_sampler_i calls = [] {
    llama_sampler_i table{};
    table.accept = [](llama_sampler* self, llama_token token) {
      state& own = *static_cast<state*>(self->ctx);
      own.rest.erase(0, own.tokens.bytes(token).size());
    };
    table.apply = [](llama_sampler* self, llama_token_data_array* all) {
      const state& own = *static_cast<state*>(self->ctx);
      all->selected = own.tokens.stops()[0];
      std::size_t longest = 0;
      for (token_id id = 0; own.tokens.contains(id); ++id) {
        if (all->data[id].logit == detail::masked_logit) continue;
        const std::string_view bytes = own.tokens.bytes(id);
        if (bytes.size() <= longest || !own.rest.starts_with(bytes)) continue;
        longest = bytes.size();
        all->selected = id;
      }
    };
    table.free = [](llama_sampler* self) { delete static_cast<state*>(self->ctx); };
    return table;
  }();
  return llama_sampler_init(&calls, new state{tokens, std::move(script)});
}

// Options under which the model says `script` to a prompt that is kept short.
inline llama::generate_options saying(const std::string& script, decode_options decode = {}) {
  return {.decode = std::move(decode),
          .make_sampler = [script] { return scripted(real_model().get_vocabulary(), script); },
          .describe_schema = false};
}

}  // namespace strictly::test
