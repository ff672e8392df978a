#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/matcher.hpp>
#include <strictly/typed/grammar_of.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/partial.hpp>

namespace strictly {
namespace detail {

STRICTLY_NOINLINE inline decode_options refusing_by_default(decode_options options, bool allowed) {
  options.allow_refusal = options.allow_refusal.value_or(allowed);
  return options;
}

// Whether an object with one undeclared member, as a refusal is, can be a value of the schema.
inline bool can_look_like_refusal(const prepared_shape& rules) {
  for (const option& root : rules.options_of(rules.root)) {
    const shape_node& node = rules.nodes[root.node];
    const bool is_open =
        node.kind == node_kind::object && rules.declared_members(root.node) != node.edges.size;
    if (node.kind == node_kind::any || (is_open && rules.required_members(root.node) == 0)) return true;
  }
  return false;
}

// How a sequence ended. At most one of the three is set, and none for a value.
struct ending {
  std::optional<refusal> refused;
  std::optional<incomplete> cut;
  std::optional<error> failure;

  // Reads the value into `root`, if the text is one.
  ending(const matcher& decoding, const expectation& expected, destination root, outcome_details& details) {
    const std::string_view text = decoding.text();
    details.reasoning = decoding.reasoning();
    if (const std::optional<std::size_t> offset = decoding.wound_down()) {
      // A number has no last byte of its own: the one that ends where the budget bit was cut short by it.
      details.wound_down = pointer_at(text, *offset - (ends_in_digit(text.substr(0, *offset)) ? 1U : 0U));
    }
    // A closed value is whole even if its stop token found no room, but a number or bare text might go on.
    const bool is_out = decoding.status() == match_status::out_of_tokens;
    if (!decoding.can_stop() || (is_out && (expected.bare || ends_in_digit(text)))) {
      failure = decoding.last_error();
      if (is_out && decoding.token_count() != 0) failure.reset();
      if (failure) failure->path = pointer_at(text, text.size());
      if (!failure)
        cut = {std::string{text}, is_out ? incomplete_reason::length : incomplete_reason::cancelled};
    } else if (!decoding.calls().empty()) {
      cut = {std::string{text}, incomplete_reason::tool_calls};
    } else if (decoding.refused()) {
      refused = {first_string(text)};
    } else {
      failure =
          read_whole(expected, root, text, {.max_depth = unbounded}, details);  // the mask bounds the depth
      return;
    }
    details.text = text;
  }
  ending(const ending&) = delete;
  ending& operator=(const ending&) = delete;
  STRICTLY_NOINLINE ~ending() = default;

  static bool ends_in_digit(std::string_view text) {
    return !text.empty() && text.back() >= '0' && text.back() <= '9';
  }

  static std::string first_string(std::string_view text) {
    scanner tokens{unbounded};
    tokens.extend(text, true);
    for (json_token next = json_token::key; next != json_token::string && next < json_token::end;)
      next = tokens.next();
    return std::string{tokens.value()};
  }
};

// What the decoders of all types share, so that it is built once.
class decoder_base : public matcher {
 protected:
  STRICTLY_NOINLINE decoder_base(const grammar& answer, const vocabulary& tokens,
                                 const decode_options& options, bool may_refuse, expectation expected = {})
      : matcher(answer, tokens, refusing_by_default(options, may_refuse)), expected_(std::move(expected)) {}

  // `own` gives the rules of the type.
  [[nodiscard]] expectation expected(expectation (*own)()) const {
    return expected_.rules != nullptr ? expected_ : own();
  }

  STRICTLY_NOINLINE ending read_ending(expectation (*own)(), destination root,
                                       outcome_details& details) const {
    return {*this, expected(own), root, details};
  }

  // The partial value points into itself, so a fork starts without one.
  struct watched_value {
    watched_value() = default;
    watched_value(const watched_value& /*other*/) noexcept {}
    watched_value(watched_value&&) noexcept = default;
    watched_value& operator=(watched_value other) noexcept {
      value.swap(other.value);
      rollbacks = other.rollbacks;
      return *this;
    }
    ~watched_value() = default;

    std::shared_ptr<void> value;
    std::size_t rollbacks = 0;  // when it was last fed
  };

  expectation expected_;  // empty for a type's own rules, which wait until a value is asked for
  mutable watched_value watched_;
};

}  // namespace detail

// A matcher for a `T` or a refusal, that also gives the value.
template <class T, class Identity = detail::identity_of<T>>
class decoder : public detail::decoder_base {
 public:
  explicit decoder(const vocabulary& tokens, const decode_options& options = {})
      : decoder_base(grammar_of<T, Identity>, tokens, options, true) {}

  // With some strings limited to lists.
  template <std::same_as<choices<T, Identity>> Lists>
  decoder(const vocabulary& tokens, const Lists& lists, const decode_options& options = {})
      : decoder_base(detail::make_grammar(lists.shape(), lists.owner()).value(), tokens, options, true,
                     detail::expectation_of(lists)) {}

  // For a run-time schema; needs <strictly/typed/json.hpp>. Where a refusal could be taken for a value, as in
  // JSON mode, `allow_refusal` is off unless it is set.
  template <class Grammar>
    requires(detail::wire_kind_of<T> == detail::wire_kind::any) &&
            std::is_convertible_v<const Grammar&, const grammar&>
  decoder(const Grammar& schema, const vocabulary& tokens, const decode_options& options = {})
      : decoder(schema, tokens, options, detail::expectation_of_grammar(schema)) {}

  // The outcome of the text so far; the decoder is unchanged. A text that is not whole is `incomplete`, or an
  // `error` if the last token was refused or there is no way on.
  STRICTLY_NOINLINE outcome<T> finish() const {
    outcome<T> result{std::in_place};
    const auto root = detail::root_destination<T, Identity>(*std::get_if<0>(&result));
    detail::ending ended = read_ending(own_rules, root, result.details());
    if (ended.refused) result.template emplace<1>(std::move(*ended.refused));
    if (ended.cut) result.template emplace<2>(std::move(*ended.cut));
    if (ended.failure) result.template emplace<3>(std::move(*ended.failure));
    return result;
  }

  // The value as far as it has come, valid until the next call. Each call reads only the new text, unless
  // some was rolled back. A refusal leaves it empty.
  [[nodiscard]] const strictly::partial<T, Identity>& partial() const {
    auto* growing = static_cast<strictly::partial<T, Identity>*>(watched_.value.get());
    const std::string_view so_far = text();
    if (growing == nullptr || watched_.rollbacks != rollbacks() || growing->text().size() > so_far.size()) {
      auto fresh = std::make_shared<strictly::partial<T, Identity>>(expected(own_rules),
                                                                    parse_options{detail::unbounded});
      growing = fresh.get();
      watched_.value = std::move(fresh);
      watched_.rollbacks = rollbacks();
    }
    growing->feed(so_far.substr(growing->text().size()));
    return *growing;
  }

 private:
  decoder(const grammar& schema, const vocabulary& tokens, const decode_options& options,
          const detail::expectation& rules)
      : decoder_base(schema, tokens, options, !rules.bare && !detail::can_look_like_refusal(*rules.rules),
                     rules) {}

  static detail::expectation own_rules() { return detail::expectation_of<T, Identity>(); }
};

template <class T, class Identity>
decoder(const vocabulary&, const choices<T, Identity>&, const decode_options& = {}) -> decoder<T, Identity>;

}  // namespace strictly
