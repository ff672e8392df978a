#pragma once

// Large schemas of many kinds, each made from a short string of bytes that a search can mutate.

#include <cstddef>
#include <cstdint>
#include <format>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

using genes = std::vector<std::uint8_t>;

class schema_maker {
 public:
  // `salt` changes the patterns, so that a vocabulary's cache does not know them.
  schema_maker(const genes& source, std::size_t salt) : genes_(source), salt_(salt) {}

  std::string make() { return std::format(R"({{"$ref":"#/$defs/it","$defs":{{"it":{}}}}})", schema(0, 3)); }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[pick(options.size())];
  }
  std::size_t pick(std::size_t count) { return genes_[at_++ % genes_.size()] % count; }

 private:
  // Up to thousands of variants of one part, which differ in their index.
  template <class Make>
  std::string many(Make make) {
    const auto count = pick<std::size_t>({2, 3, 8, 12, 40, 200, 1000, 4000, 30'000});
    const std::size_t start = at_;
    std::string all;
    for (std::size_t i = 0; i != count && (i == 0 || size_ < 2'000'000); ++i) {
      at_ = start;
      const std::string one = make(i);
      size_ += one.size();
      all.append(i == 0 ? "" : ",").append(one);
    }
    return all;
  }

  std::string pattern(std::size_t i) {
    const std::string wide = std::format(R"(\\u{:04x})", 0x400 + (i + salt_) % 0x8000);
    std::string pair{static_cast<char>('a' + (i + salt_) % 26),
                     static_cast<char>('a' + (i * 7 + salt_ / 26) % 26)};
    switch (pick(9)) {
      case 0: return pair;
      case 1: return "^[^" + wide + "e]*$";
      case 2: return std::format("^{}[a-z]{{0,{}}}$", pair, i + 1);
      case 3: return std::format(R"(^(\\p{{L}}|{})+ ?\\d*$)", wide);
      case 4: return std::format("^.*{}.{{{}}}$", pair[0], 1 + (i + salt_) % 12);
      case 5: return std::format("^([^ {}]+ ){{0,{}}}$", wide, 1 + i % 300);
      case 6: return std::format("^([^{}]{}?|{})*$", pair, wide, pair);
      case 7: return std::format(R"(^\\w{{{},{}}}{}$)", i % 50, 50 + i % 900, wide);
      default: return std::format("^[^{}]*{}[^{}]*$", pair[0], wide, pair[1]);
    }
  }

  std::string scalar(std::size_t i) {
    switch (pick(9)) {
      case 0: return std::format(R"({{"type":"string","pattern":"{}"}})", pattern(i));
      case 1:
        return std::format(R"({{"type":"string","pattern":"{}","minLength":{},"maxLength":{}}})", pattern(i),
                           i % 40, 40 + i);
      case 2:
        return std::format(R"({{"type":"string","minLength":{0},"maxLength":{0}}})",
                           3 * i + pick<std::size_t>({2, 20'000}));
      case 3:
        return std::format(R"({{"type":"number","minimum":{}.{},"maximum":1e{}}})", i, salt_, 6 + i % 20);
      case 4: return std::format(R"({{"type":"integer","multipleOf":{}}})", 7 + i + salt_ % 1000);
      case 5:
        return std::format(R"({{"type":"string","format":"{}","maxLength":{}}})",
                           pick({"uri", "email", "date-time", "iri", "hostname"}), 30 + i);
      case 6:
        return std::format(R"({{"const":"{}{}"}})", pick({"", "a long prefix that all of them share "}), i);
      case 7: return std::format(R"({{"const":{}}})", i);
      default: return pick({R"({"$ref":"#/$defs/it"})", "true"});
    }
  }

  std::string object(std::size_t i, int depth) {
    const char* const closed = pick({"", R"(,"additionalProperties":false)", R"(,"minProperties":2)",
                                     R"(,"minProperties":150,"additionalProperties":false)",
                                     R"(,"not":{"additionalProperties":{"type":"null"}})"});
    if (pick(3) == 0) {
      const auto member = [&](std::size_t k) { return '"' + pattern(k) + "\":" + schema(k, depth - 1); };
      return std::format(R"({{"type":"object","patternProperties":{{{}}}{}}})", many(member), closed);
    }
    const auto member = [&](std::size_t k) {
      return std::format(R"("k{}":{})", k, schema(i + k, depth - 1));
    };
    const char* const required = pick({"", R"("k0")", R"("k0","k1")"});
    return std::format(R"({{"type":"object","required":[{}],"properties":{{{}}}{}}})", required, many(member),
                       closed);
  }

  std::string constant(std::size_t i) {
    switch (pick(4)) {
      case 0: return std::format(R"({{"id":{0},"name":"n{0}"}})", i);
      case 1: return std::format(R"({{"kind":"point","x":{},"y":{}}})", i / 170, i % 170);
      case 2: return std::format("[0,[{},{}]]", i / 170, i % 170);
      default: return std::format(R"({{"k{}":true}})", i);
    }
  }

  std::string schema(std::size_t i, int depth) {
    const auto variant = [&](std::size_t k) { return schema(i + k, depth - 1); };
    switch (depth == 0 ? 0 : pick(7)) {
      case 1:
      case 2: {
        const char* const keyword = pick({"anyOf", "anyOf", "oneOf", "allOf"});
        return std::format(R"({{"{}":[{}]}})", keyword, many(variant));
      }
      case 3: return object(i, depth);
      case 4: {
        const auto least = pick<std::size_t>({0, 3, 50});
        const char* const unique =
            pick({"false", "true", R"(true,"contains":{"not":{"const":1}},"minContains":2)"});
        return std::format(R"({{"type":"array","minItems":{},"maxItems":{},"uniqueItems":{},"items":{}}})",
                           least, 60 + i, unique, variant(0));
      }
      case 5: return std::format(R"({{"enum":[{}]}})", many([&](std::size_t k) { return constant(i + k); }));
      default: return scalar(i);
    }
  }

  const genes& genes_;
  std::size_t salt_;
  std::size_t at_ = 0;
  std::size_t size_ = 0;
};

}  // namespace bench
