// Built twice, with another LETTER each time.

#include <string>

#include <strictly/compile.hpp>
#include <strictly/matcher.hpp>

// Whether a list of words that begin with LETTER allows the token after its opening quote. The list is long,
// so that its mask goes into the vocabulary's cache.
[[gnu::visibility("default")]] bool PLUGIN(const strictly::vocabulary& tokens, strictly::token_id next) {
  std::string schema = R"({"enum":[")" LETTER "\"";
  for (int i = 0; i != 20; ++i) schema += ",\"" LETTER + std::to_string(i) + '"';
  strictly::matcher decoding{strictly::compile(schema + "]}"), tokens};
  return decoding.accept(0) && (decoding.mask()[0] >> next & 1) != 0;
}
