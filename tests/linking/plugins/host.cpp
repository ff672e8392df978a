#include <strictly/vocabulary.hpp>

bool plugin_a(const strictly::vocabulary& tokens, strictly::token_id next);
bool plugin_b(const strictly::vocabulary& tokens, strictly::token_id next);

// Each library's first grammar must get masks of its own.
int main() {
  const auto tokens = strictly::vocabulary::from_tokens({"\"", "a", "b", ""}, {.stops = {3}});
  return plugin_a(tokens, 1) && plugin_b(tokens, 2) && !plugin_a(tokens, 2) && !plugin_b(tokens, 1) ? 0 : 1;
}
