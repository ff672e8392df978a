#pragma once

// Decodes each schema in four ways, for evaluation.py to judge.

#include <cmath>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include <boost/json.hpp>

#include <strictly/llama.hpp>

namespace evaluation {

using strictly::llama::generate;
using strictly::llama::generate_options;
using strictly::llama::model;

// Processor time, so that other work on the machine does not count.
inline double seconds_used() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Greedy decoding under llama.cpp's grammar sampler, as its own programs do it: the likeliest token is
// checked first, and the grammar sees all candidates only if that one fails. Null if the grammar is refused.
inline llama_sampler* greedy_under(const llama_vocab* tokenizer, const std::string& gbnf) {
  struct parts {
    llama_sampler_ptr grammar;
    llama_sampler_ptr greedy{llama_sampler_init_greedy()};
  };
  static llama_sampler_i calls = [] {
    llama_sampler_i table{};
    table.accept = [](llama_sampler* self, llama_token token) {
      llama_sampler_accept(static_cast<parts*>(self->ctx)->grammar.get(), token);
    };
    table.apply = [](llama_sampler* self, llama_token_data_array* all) {
      const parts& own = *static_cast<parts*>(self->ctx);
      llama_sampler_apply(own.greedy.get(), all);
      llama_token_data best = all->data[all->selected];
      llama_token_data_array one{&best, 1, -1, false};
      llama_sampler_apply(own.grammar.get(), &one);
      if (!std::isinf(best.logit)) return;
      llama_sampler_apply(own.grammar.get(), all);
      llama_sampler_apply(own.greedy.get(), all);
    };
    table.free = [](llama_sampler* self) { delete static_cast<parts*>(self->ctx); };
    return table;
  }();
  llama_sampler_ptr grammar{llama_sampler_init_grammar(tokenizer, gbnf.c_str(), "root")};
  return grammar ? llama_sampler_init(&calls, new parts{std::move(grammar)}) : nullptr;
}

template <class Generate>
void print_row(model& local, const boost::json::value& name, const char* row, Generate run) {
  const double start = seconds_used();
  const auto result = run();
  const double seconds = seconds_used() - start;
  // Where wind-down changed a value, the outcome is `incomplete` although the text is whole.
  const bool is_incomplete = std::holds_alternative<strictly::incomplete>(result);
  const bool is_altered = is_incomplete && result.wound_down();
  const boost::json::object line{{"name", name},          {"row", row},
                                 {"text", result.text()}, {"cut", is_incomplete && !is_altered},
                                 {"altered", is_altered}, {"tokens", local.last_reply().usage.output_tokens},
                                 {"seconds", seconds}};
  std::cout << boost::json::serialize(line) << '\n' << std::flush;
}

// `job` has a "name", a "schema" as text and llama.cpp's "gbnf" for it.
inline void decode_four_ways(model& local, const boost::json::value& job, std::size_t budget) {
  const strictly::grammar schema = strictly::compile(job.at("schema").as_string());
  const std::string gbnf{job.at("gbnf").as_string().subview()};
  const llama_vocab* const tokenizer = llama_model_get_vocab(local.weights());
  // All rows have the prompt that `generate` would write, without the way to refuse, which no schema admits.
  std::string instructions;
  strictly::detail::append_prompt(instructions, strictly::detail::shape_in(schema), false);
  const strictly::conversation prompt{strictly::system_message(instructions),
                                      strictly::user_message("Invent the data. Write only JSON.")};
  generate_options options{.decode = {.allow_refusal = false, .max_tokens = 1}, .describe_schema = false};
  const auto freely = [&] { return generate<strictly::prose>(local, prompt, options); };
  const auto masked = [&] { return generate(local, schema, prompt, options); };
  static_cast<void>(freely());  // caches the prompt, so that no row pays for it

  options.decode.max_tokens = budget;
  print_row(local, job.at("name"), "prompt", freely);
  options.make_sampler = [&] { return greedy_under(tokenizer, gbnf); };
  if (!gbnf.empty() && llama_sampler_ptr{options.make_sampler()})
    print_row(local, job.at("name"), "gbnf", freely);
  options.make_sampler = nullptr;
  print_row(local, job.at("name"), "strictly", masked);
  options.decode.wind_down = true;
  print_row(local, job.at("name"), "wind_down", masked);
}

// Whether the schema compiles and its shortest value fits the budget.
inline bool fits(const model& local, const boost::json::value& job, std::size_t budget) {
  const auto schema = strictly::try_compile(job.at("schema").as_string());
  return schema &&
         !strictly::matcher{*schema, local.get_vocabulary(), {.max_tokens = budget, .wind_down = true}}
              .is_finished();
}

}  // namespace evaluation
