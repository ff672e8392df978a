#pragma once

#include <cstdint>
#include <string_view>

namespace strictly::detail {

// FNV-1a: a hash that the compiler can evaluate, and that is the same in every build.
inline constexpr std::uint64_t fingerprint_seed = 0xCBF2'9CE4'8422'2325;
inline constexpr std::uint64_t fingerprint_prime = 0x100'0000'01B3;

constexpr std::uint64_t fingerprint(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value) * fingerprint_prime;
}

constexpr std::uint64_t fingerprint(std::uint64_t hash, std::string_view text) {
  const char *at = text.data(), *const last = at + text.size();
  while (at != last) hash = (hash ^ static_cast<unsigned char>(*at++)) * fingerprint_prime;
  return hash * fingerprint_prime;
}

}  // namespace strictly::detail
