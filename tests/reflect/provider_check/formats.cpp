// Prints, one a line, a request to each OpenAI endpoint with the format and the tool of each sample type.

#include <cstdio>

#include <strictly/schema.hpp>

#include "support/types.hpp"

namespace {

using strictly::dialect;

template <class T, dialect Chat, dialect Responses>
void print_requests() {
  std::printf(
      R"({"path":"/chat/completions","body":{"model":"m","messages":[{"role":"user","content":"Hello"}],)"
      R"("response_format":%s,"tools":[%s]}})"
      "\n",
      strictly::response_format<T, Chat>.data(), strictly::tool_definition<T, Chat>.data());
  std::printf(
      R"({"path":"/responses","body":{"model":"m","input":"Hello","text":{"format":%s},"tools":[%s]}})"
      "\n",
      strictly::text_format<T, Responses>.data(), strictly::tool_definition<T, Responses>.data());
}

template <class... T>
void print_all(boost::mp11::mp_list<T...> /*types*/) {
  (print_requests<T, dialect::openai, dialect::openai_responses>(), ...);
}

}  // namespace

int main() {
  print_all(strictly::test::sample_types{});
  print_requests<strictly::test::Reading, dialect::openai_fine_tuned, dialect::openai_fine_tuned_responses>();
}
