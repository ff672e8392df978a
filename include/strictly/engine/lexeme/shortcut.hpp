#pragma once

// Most of a mask does not depend on the schema. From some place in a lexeme, such as a string or a run of
// whitespace, the same tokens stay inside it whatever surrounds it, and the rest leave it in a few ways. A
// shortcut holds both, and every grammar shares it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/engine/lexeme/memo.hpp>
#include <strictly/engine/lexeme/string_reader.hpp>
#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/engine/lexeme/work_meter.hpp>
#include <strictly/engine/tokens/token_set.hpp>
#include <strictly/engine/tokens/token_trie.hpp>

namespace strictly::detail {

// By how much a token lengthens the shortest ending. Under a budget, a shortcut leaves out the tokens that
// rise too far.
using rise = std::int32_t;
inline constexpr rise unmeasured = std::numeric_limits<rise>::max();
inline constexpr rise any_rise = unmeasured - 1;
inline constexpr rise no_rise = std::numeric_limits<rise>::min();  // that of no token at all

// Each part is null if it is empty. Equal parts are stored once, so that what is built on them is shared too.
struct shortcut {
  const token_set* bulk = nullptr;    // tokens that stay inside, taken by the bitset
  const token_set* inside = nullptr;  // the others that do
  const token_trie* exits = nullptr;  // what is left of the tokens that do not
  rise highest_rise = no_rise;
  std::uint32_t depth = 0;  // no token has more characters inside

  static std::size_t memory() { return 0; }
};

// A trie and a place in it.
struct trie_place {
  const token_trie* trie;
  const trie_node* node;

  [[nodiscard]] trie_place at(const trie_node& other) const { return {trie, &other}; }
  [[nodiscard]] slice<trie_node> children() const { return trie->children(*node); }
  [[nodiscard]] slice<std::uint32_t> tokens() const { return trie->tokens(*node); }
};

inline trie_place root_of(const token_trie& trie) { return {&trie, &trie.root()}; }

// `exits` holds pairs: a token, and how many of its bytes are left.
inline shortcut store_shortcut(const std::vector<std::uint32_t>& inside,
                               const std::vector<std::uint32_t>& exits, rise highest_rise,
                               const vocabulary_data& vocabulary, memo& cache) {
  shortcut made{.highest_rise = highest_rise};
  if (!inside.empty()) {
    made.inside =
        &cache.find_or_add(list_question{inside}, [&] { return token_set{inside, vocabulary.words()}; });
  }
  if (exits.empty()) return made;
  made.exits = &cache.find_or_add(list_question{exits}, [&] {
    std::vector<trie_entry> entries(exits.size() / 2);
    for (std::size_t i = 0; i != entries.size(); ++i) {
      const std::string_view bytes = vocabulary.bytes(exits[2 * i]);
      const auto left = static_cast<std::uint16_t>(exits[2 * i + 1]);
      entries[i] = {bytes.data() + (bytes.size() - left), exits[2 * i], left, 0xFF};
    }
    return token_trie{std::move(entries)};
  });
  return made;
}

// The tokens that a walk of a trie has found so far, whatever its lexeme.
class shortcut_tokens {
 public:
  STRICTLY_NOINLINE explicit shortcut_tokens(const token_trie& trie) : trie_(&trie) {
    inside_.reserve(2048);
    exits_.reserve(4096);
  }

  [[nodiscard]] const token_trie& trie() const { return *trie_; }
  [[nodiscard]] std::size_t size() const { return inside_.size() / 2 + exits_.size(); }
  void move_to(const token_trie& trie) { trie_ = &trie; }

  // The tokens at `node` end inside the lexeme.
  void stay(const trie_node& node) {
    for (const std::uint32_t token : trie_->tokens(node)) inside_.push_back(token);
  }

  // The tokens at `node` have `left` bytes outside the lexeme.
  void leave(const trie_node& node, std::uint32_t left, std::string_view spelling) {
    for (const std::uint32_t token : trie_->tokens(node)) {
      exits_.push_back(token);
      exits_.push_back(left);
    }
    if (spelling.empty()) {
      for (const trie_node& child : trie_->children(node)) leave(child, left + 1, {});
    } else if (const trie_node* const child = trie_->child(node, spelling[0])) {
      leave(*child, left + 1, spelling.substr(1));
    }
  }

  [[nodiscard]] shortcut store(rise highest_rise, const vocabulary_data& vocabulary, memo& cache) const {
    return store_shortcut(inside_, exits_, highest_rise, vocabulary, cache);
  }

 private:
  const token_trie* trie_;
  std::vector<std::uint32_t> inside_;
  std::vector<std::uint32_t> exits_;
};

// A lexeme has a type `cursor`, `step_result advance(cursor&, char)`, `shortest_ending(cursor)` and
// `spelling_after(char)`: the bytes that must follow one that leaves it, if those are known. Its
// `byte_steps()` weighs a byte for the work meter.
template <class Lexeme>
class shortcut_builder {
 public:
  using cursor = typename Lexeme::cursor;

  shortcut_builder(const Lexeme& lexeme, const token_trie& trie, const cursor& start, rise limit,
                   work_meter& meter)
      : lexeme_(lexeme),
        meter_(meter),
        limit_(limit),
        byte_steps_(lexeme.byte_steps() * (is_measured() ? 3 : 2)),
        start_ending_(limit == unmeasured ? 0 : ending_of(start)),
        found_(trie) {}

  [[nodiscard]] bool is_measured() const { return limit_ != unmeasured; }

  [[nodiscard]] work_meter& meter() const { return meter_; }

  void move_to(const token_trie& trie) { found_.move_to(trie); }
  void note_depth(std::uint32_t depth) { depth_ = std::max(depth_, depth); }

  // Whether a token may end at `at`.
  bool fits(const cursor& at) {
    if (limit_ == unmeasured) return true;
    const auto by = static_cast<rise>(std::min<std::int64_t>(ending_of(at) - start_ending_, any_rise));
    if (by <= limit_) highest_rise_ = std::max(highest_rise_, by);
    return by <= limit_;
  }

  void explore_below(const trie_node& node, const cursor& at, std::uint32_t depth = 0,
                     std::uint8_t tags = 0xFF) {
    for (const trie_node& child : found_.trie().children(node)) {
      if ((child.tags & tags) != 0) explore(child, at, depth, tags);
    }
  }

  // Follows the byte of `node`, which lies `depth` bytes in, and the branches below that have one of `tags`.
  void explore(const trie_node& node, cursor at, std::uint32_t depth, std::uint8_t tags) {
    meter_.spend(byte_steps_);
    switch (lexeme_.advance(at, node.byte)) {
      case step_result::refused: return;
      case step_result::closed: return found_.leave(node, 0, {});
      case step_result::left: return found_.leave(node, 1, lexeme_.spelling_after(node.byte));
      case step_result::undecided: return found_.leave(node, depth + 1, {});
      case step_result::taken: break;
    }
    note_depth(depth + 1);
    if (node.tokens != none && fits(at)) found_.stay(node);
    explore_below(node, at, depth + 1, tags);
  }

  shortcut finish(const vocabulary_data& vocabulary, memo& cache) const {
    meter_.spend(200 + 2 * found_.size());
    shortcut made = found_.store(highest_rise_, vocabulary, cache);
    made.depth = depth_;
    return made;
  }

 private:
  [[nodiscard]] std::int64_t ending_of(const cursor& at) const {
    return static_cast<std::int64_t>(lexeme_.shortest_ending(at));
  }

  const Lexeme& lexeme_;
  work_meter& meter_;
  rise limit_;
  std::uint64_t byte_steps_;
  std::int64_t start_ending_;
  shortcut_tokens found_;
  rise highest_rise_ = no_rise;
  std::uint32_t depth_ = 0;
};

// Finds or builds shortcuts. For this, a lexeme also has `start()`, and is a question in the sense of `memo`.
class shortcut_source {
 public:
  shortcut_source(const vocabulary_data& vocabulary, memo& cache, work_meter& meter)
      : vocabulary_(vocabulary), cache_(cache), meter_(meter) {}

  [[nodiscard]] const vocabulary_data& vocabulary() const { return vocabulary_; }
  [[nodiscard]] memo& cache() const { return cache_; }
  [[nodiscard]] work_meter& meter() const { return meter_; }

  // The most bytes that a token has below `place`. Counters beyond that are all alike there.
  [[nodiscard]] std::uint32_t reach(trie_place place) const {
    return place.node->height == trie_node::tall ? vocabulary_.longest_token
                                                 : std::uint32_t{place.node->height};
  }

  template <class Lexeme>
  const shortcut& find(const Lexeme& lexeme, trie_place place, rise limit = unmeasured) const {
    const question<Lexeme> asked{lexeme, place.node, limit};
    const shortcut* const known = cache_.find<shortcut>(asked);
    return known != nullptr ? *known : build(asked, place);
  }

 private:
  template <class Lexeme>
  struct question {
    struct key {
      const trie_node* node;
      rise limit;
      typename Lexeme::key lexeme;
    };

    const Lexeme& lexeme;
    const trie_node* node;
    rise limit;

    [[nodiscard]] std::uint64_t hash() const {
      return mix_hash(lexeme.hash() + static_cast<std::uint32_t>(limit),
                      reinterpret_cast<std::uintptr_t>(node));
    }
    [[nodiscard]] key store() const { return {node, limit, lexeme.store()}; }
    [[nodiscard]] bool is(const key& other) const {
      return node == other.node && limit == other.limit && lexeme.is(other.lexeme);
    }
  };

  template <class Lexeme>
  STRICTLY_NOINLINE const shortcut& build(const question<Lexeme>& asked, trie_place place) const {
    if constexpr (requires { asked.lexeme.key_memory(); }) cache_.count(asked.lexeme.key_memory());
    return cache_.add(asked, make_shortcut(asked.lexeme, place, asked.limit, *this));
  }

  const vocabulary_data& vocabulary_;
  memo& cache_;
  work_meter& meter_;
};

// Tries every token. A lexeme that knows a quicker way has an overload of its own.
template <class Lexeme>
shortcut make_shortcut(const Lexeme& lexeme, trie_place place, rise limit, const shortcut_source& source) {
  shortcut_builder<Lexeme> builder{lexeme, *place.trie, lexeme.start(), limit, source.meter()};
  builder.explore_below(*place.node, lexeme.start());
  return builder.finish(source.vocabulary(), source.cache());
}

}  // namespace strictly::detail
