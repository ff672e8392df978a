// Masking and accepting one token in llama.cpp's chain, beside its own grammar sampler on the same
// candidates.

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <llama-cpp.h>

#include <strictly/chat/llama/sampler.hpp>
#include <strictly/chat/llama/vocabulary.hpp>
#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/gbnf.hpp>
#include <strictly/typed/grammar_of.hpp>

#include "harness.hpp"

namespace sampling {

struct Step {
  std::string explanation, output;
};
BOOST_DESCRIBE_STRUCT(Step, (), (explanation, output))

struct Solution {
  std::vector<Step> steps;
  std::string answer;
  int confidence = 0;
};
BOOST_DESCRIBE_STRUCT(Solution, (), (steps, answer, confidence))

constexpr std::string_view text =
    R"({"steps": [{"explanation": "Take 7 from both sides.", "output": "8x = -30"}, )"
    R"({"explanation": "Divide by 8.", "output": "x = -3.75"}], "answer": "-3.75", "confidence": 95})";

// The mean for a token, in a chain of `link` alone. Candidates are filled afresh, as llama.cpp does, but
// outside the clock.
static double time_steps(llama_sampler* link, const bench::token_list& tokens, std::size_t size) {
  if (link == nullptr) throw std::runtime_error{"llama.cpp refused the grammar"};
  const llama_sampler_ptr chain{llama_sampler_chain_init({.no_perf = true})};
  llama_sampler_chain_add(chain.get(), link);
  std::vector<llama_token_data> candidates(size);
  std::int64_t total = 0;
  for (const llama_token token : tokens) {
    for (std::size_t id = 0; id != size; ++id)
      candidates[id] = {static_cast<llama_token>(id), static_cast<float>(id * 7919 % 1000), 0};
    llama_token_data_array all{candidates.data(), size, -1, false};
    total += bench::time_of([&] { llama_sampler_apply(chain.get(), &all); });
    if (candidates[static_cast<std::size_t>(token)].logit < 0)
      throw std::runtime_error{"a valid token was masked"};
    total += bench::time_of([&] { llama_sampler_accept(chain.get(), token); });
  }
  return static_cast<double>(total) / static_cast<double>(tokens.size());
}

// Built here, so that it has the same compiler flags as the mask.
static llama_sampler* one_pass() {
  static llama_sampler_i calls{};
  calls.apply = [](llama_sampler* /*self*/, llama_token_data_array* all) {
    for (llama_token_data& candidate : std::span{all->data, all->size}) candidate.logit += 1;
  };
  return llama_sampler_init(&calls, nullptr);
}

static bool measure(const bench::arguments& given) {
  if (given.size() != 1) return false;
  llama_log_set([](ggml_log_level /*level*/, const char* /*text*/, void* /*unused*/) {}, nullptr);
  llama_model_params wanted = llama_model_default_params();
  wanted.vocab_only = true;
  const llama_model_ptr model{llama_model_load_from_file(given[0].c_str(), wanted)};
  if (!model) throw std::runtime_error{"cannot load " + given[0]};
  const llama_vocab* const tokenizer = llama_model_get_vocab(model.get());
  const strictly::vocabulary vocabulary = strictly::llama::make_vocabulary(model.get());
  const bench::token_list tokens = data_of(vocabulary).options.encode(text);

  strictly::matcher matcher{strictly::grammar_of<Solution>, vocabulary};
  const std::string gbnf{strictly::gbnf<Solution>};
  bench::report("strictly", time_steps(strictly::llama::sampler(matcher), tokens, vocabulary.size()));
  bench::report("grammar", time_steps(llama_sampler_init_grammar(tokenizer, gbnf.c_str(), "root"), tokens,
                                      vocabulary.size()));
  bench::report("pass", time_steps(one_pass(), tokens, vocabulary.size()));
  return true;
}

}  // namespace sampling

int main(int argc, char** argv) {
  return bench::run(argc, argv, "llama_sampling MODEL.gguf", sampling::measure);
}
