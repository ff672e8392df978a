#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/llama.hpp>

#include <support/walk.hpp>

namespace sampler_tests {

using namespace strictly;
using namespace strictly::test;

struct Note {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Note, (), (text))

std::vector<llama_token_data> candidates(token_id count = 257) {
  std::vector<llama_token_data> all;
  for (token_id id = 0; id != count; ++id) all.push_back({id, static_cast<float>(id), 0});
  return all;
}

llama_token_data_array apply(const llama_sampler_ptr& link, std::vector<llama_token_data>& offered) {
  llama_token_data_array array{offered.data(), offered.size(), -1, false};
  llama_sampler_apply(link.get(), &array);
  return array;
}

void accept(const llama_sampler_ptr& link, std::string_view text) {
  for (const char byte : text) llama_sampler_accept(link.get(), byte);
}

TEST_CASE("a finished sampler leaves the options' own stops") {
  decoder<Note> decoding{byte_vocabulary(), {.max_tokens = 1, .stops = {'~'}}};
  const llama_sampler_ptr link{llama::sampler(decoding)};
  accept(link, "{");
  std::vector<llama_token_data> offered = candidates();
  apply(link, offered);
  CHECK(std::ranges::max(offered, {}, &llama_token_data::logit).id == '~');
}

TEST_CASE("candidates are masked by id, in any order and number") {
  decoder<Note> decoding{byte_vocabulary()};
  const llama_sampler_ptr link{llama::sampler(decoding)};
  std::mt19937 random{30};
  for (const char byte : std::string_view{R"({"text":"a\n"})"}) {
    for (const std::ptrdiff_t in_order : {0, 31, 70, 400}) {
      std::vector<llama_token_data> offered = candidates(400);  // more than the vocabulary has
      offered.push_back({-1, -1, 0});
      std::shuffle(offered.begin() + in_order, offered.end(), random);
      apply(link, offered);
      const auto is_right = [&](const llama_token_data& candidate) {
        return candidate.logit ==
               (decoding.allows(candidate.id) ? static_cast<float>(candidate.id) : -INFINITY);
      };
      CHECK(std::all_of(offered.begin(), offered.end(), is_right));
    }
    llama_sampler_accept(link.get(), byte);
  }
  CHECK(decoding.finish()->text == "a\n");
}

TEST_CASE("masking after a sort does not leave the candidates marked as sorted") {
  decoder<Note> decoding{byte_vocabulary()};
  const llama_sampler_ptr chain{llama_sampler_chain_init(llama_sampler_chain_default_params())};
  llama_sampler_chain_add(chain.get(), llama_sampler_init_top_k(200));
  llama_sampler_chain_add(chain.get(), llama::sampler(decoding));
  llama_sampler_chain_add(chain.get(), llama_sampler_init_top_k(1));
  std::vector<llama_token_data> offered = candidates();
  CHECK(apply(chain, offered).data[0].id == '{');
}

TEST_CASE("a token that was picked before the mask, accepted twice or part of the prompt changes nothing") {
  decoder<Note> decoding{byte_vocabulary()};
  const llama_sampler_ptr link{llama::sampler(decoding)};
  std::vector<llama_token_data> best{{'x', 1, 0}};
  apply(link, best);
  CHECK(best[0].logit == -INFINITY);
  accept(link, "x{{");
  CHECK(decoding.text() == "{");
  CHECK(std::get<error>(decoding.finish()).code == decode_errc::illegal_token);
  llama_sampler_accept(link.get(), 9999);
  CHECK(std::get<error>(decoding.finish()).code == decode_errc::unknown_token);
  accept(link, R"("text":""})");
  CHECK(decoding.finish().has_value());
}

TEST_CASE("a finished matcher leaves only the stop, so that nothing goes on unconstrained") {
  decoder<Note> decoding{byte_vocabulary(), {.max_tokens = 2}};
  const llama_sampler_ptr link{llama::sampler(decoding)};
  accept(link, "{\"");
  std::vector<llama_token_data> offered = candidates();
  apply(link, offered);
  std::erase_if(offered, [](const llama_token_data& candidate) { return std::isinf(candidate.logit); });
  REQUIRE(offered.size() == 1);
  CHECK(offered[0].id == byte_stop);
  llama_sampler_accept(link.get(), byte_stop);
  CHECK(std::get<incomplete>(decoding.finish()) == incomplete{"{\"", incomplete_reason::length});
}

TEST_CASE("a clone is a fork, and reset starts over") {
  decoder<Note> decoding{byte_vocabulary()};
  const llama_sampler_ptr link{llama::sampler(decoding)};
  accept(link, "{\"te");
  const llama_sampler_ptr fork{llama_sampler_clone(link.get())};
  accept(fork, "xt");
  CHECK(decoding.text() == "{\"te");
  llama_sampler_reset(link.get());
  CHECK(decoding.text().empty());
  CHECK(llama::matcher_of(fork.get())->text() == "{\"text");
  CHECK(llama::matcher_of(link.get()) == &decoding);
  CHECK(llama::matcher_of(llama_sampler_ptr{llama_sampler_init_greedy()}.get()) == nullptr);
}

}  // namespace sampler_tests
