#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/engine/matcher/ending.hpp>
#include <strictly/matcher.hpp>
#include <strictly/typed/grammar_of.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/partial.hpp>

namespace strictly {
namespace detail {

// What the decoders of all types share, so that it is built once.
class decoder_base : public matcher {
 protected:
  decoder_base(const grammar& answer, const vocabulary& tokens, const decode_options& options,
               bool may_refuse, bool is_wrapped);

  // A `partial` of the decoder's type. It points into itself, so a fork starts without one.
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
    std::size_t rollbacks = 0;  // the matcher's count when the value was last fed
  };

  mutable watched_value watched_;
  bool is_wrapped_;
};

// As a default argument, this spares each caller the code that makes and destroys the options.
const decode_options& default_decode_options();

}  // namespace detail

// A matcher for a `T` or a refusal, that also gives the value. Its constructors throw what `matcher`'s does.
template <class T, class Identity = detail::identity_of<T>>
class decoder : public detail::decoder_base {
 public:
  explicit decoder(const vocabulary& tokens, const decode_options& options = detail::default_decode_options())
      : decoder_base(grammar_of<T, Identity>, tokens, options, true, detail::is_wrapped<T>) {}

  // With some strings limited to lists.
  template <std::same_as<choices<T, Identity>> Lists>
  decoder(const vocabulary& tokens, const Lists& lists,
          const decode_options& options = detail::default_decode_options())
      : decoder_base(lists.get_grammar(), tokens, options, true, detail::is_wrapped<T>) {}

  // For a run-time schema, where `T` is `boost::json::value`. Where a refusal could be taken for a value, as
  // in JSON mode, `allow_refusal` is off unless it is set.
  decoder(const grammar& schema, const vocabulary& tokens,
          const decode_options& options = detail::default_decode_options())
    requires(detail::wire_kind_of<T> == detail::wire_kind::any)
      : decoder_base(schema, tokens, options, !detail::can_look_like_refusal(schema), false) {}

  // The outcome of the text so far; the decoder is unchanged. A text that is not whole is `incomplete`, or an
  // `error` if the last token was refused or there is no way on.
  STRICTLY_COLD outcome<T> finish() const {
    outcome<T> result{std::in_place};
    const detail::destination root = detail::root_destination<T, Identity>(*std::get_if<0>(&result));
    detail::ending ended{*this, {root, is_wrapped_}, result.details()};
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
      auto fresh = std::make_shared<strictly::partial<T, Identity>>(get_grammar(), is_wrapped_,
                                                                    parse_options{detail::unbounded});
      growing = fresh.get();
      watched_.value = std::move(fresh);
      watched_.rollbacks = rollbacks();
    }
    growing->feed(so_far.substr(growing->text().size()));
    return *growing;
  }
};

template <class T, class Identity>
decoder(const vocabulary&, const choices<T, Identity>&, const decode_options& = {}) -> decoder<T, Identity>;

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/typed/decoder.ipp>
#endif
