#include <catch2/catch_test_macros.hpp>

#include <bit>
#include <limits>
#include <random>
#include <vector>

#include <strictly/engine/matcher/apply_mask.hpp>

namespace kernel_tests {

using namespace strictly::detail;

TEST_CASE("every kernel masks just the cleared bits, and leaves other logits bit for bit") {
  std::mt19937 random{12};
  const auto random_word = [&] { return static_cast<mask_word>(random()); };
  for (const apply_kernel kernel : apply_kernels()) {
    for (const std::size_t size : {1U, 31U, 32U, 33U, 1003U, 1056U, 1100U}) {
      std::vector<mask_word> mask(words_for(std::min<std::size_t>(size, 1056)));
      for (mask_word& word : mask) word = random() % 3 == 0 ? random_word() : 0U - (random_word() & 1);
      // One float more, so that the logits are not aligned.
      std::vector<float> logits(size + 1);
      for (float& logit : logits) logit = std::bit_cast<float>(random_word() | 0x0040'0000);
      const std::vector<float> before = logits;
      apply_mask(mask, {logits.data() + 1, size}, kernel);
      std::size_t wrong = 0;
      for (std::uint32_t i = 0; i != size; ++i) {
        const bool is_kept = i / 32 < mask.size() && has_bit(mask.data(), i);
        const float expected = is_kept ? before[i + 1] : -std::numeric_limits<float>::infinity();
        if (std::bit_cast<std::uint32_t>(logits[i + 1]) != std::bit_cast<std::uint32_t>(expected)) ++wrong;
      }
      CAPTURE(size);
      CHECK(wrong == 0);
    }
  }
}

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
TEST_CASE("this processor has a vector kernel") { CHECK(apply_kernels().size() > 1); }
#endif

}  // namespace kernel_tests
