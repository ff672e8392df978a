#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <strictly/typed/parse.hpp>

namespace strictly {

class grammar;

// A `T` that fills as its text arrives. Each byte is read once, so a stream costs what `parse` does.
//
// A member keeps its initial value until its text begins. Free text grows by whole characters; numbers, enums
// and formatted strings appear when they end, and an alternative of a variant once it is certain.
template <class T, class Identity = detail::identity_of<T>>
class partial {
 public:
  explicit partial(parse_options options = {}) : partial(detail::expectation_of<T, Identity>(), options) {}
  explicit partial(const choices<T, Identity>& lists, parse_options options = {})
      : partial(detail::expectation_of(lists), options) {}
  template <class Grammar>
    requires(detail::wire_kind_of<T> == detail::wire_kind::any) &&
            std::is_convertible_v<const Grammar&, grammar>
  explicit partial(const Grammar& schema, parse_options options = {})
      : partial(detail::expectation_of_grammar(schema), options) {}
  partial(detail::expectation expected, parse_options options)
      : state_(std::make_unique<state>(std::move(expected), options)) {}

  // Takes the next bytes, cut anywhere. False once the text is wrong; `finish` then says why.
  bool feed(std::string_view bytes) { return state_->filler.read(state_->text.append(bytes), false); }

  // What has arrived. `feed` may move the elements of containers.
  [[nodiscard]] const T& value() const { return state_->value; }
  [[nodiscard]] const T& operator*() const { return value(); }
  [[nodiscard]] const T* operator->() const { return std::addressof(value()); }
  [[nodiscard]] const std::string& text() const { return state_->text; }

  // Whether the whole value has closed and passed its checks.
  [[nodiscard]] bool is_complete() const { return state_->filler.is_complete(); }

  // Whether `part`, a reference into `value()` at any depth, has closed and passed its checks.
  template <class Part>
  [[nodiscard]] bool is_final(const Part& part) const {
    return state_->filler.is_final(std::addressof(part), sizeof(Part), &detail::type_key<Part>);
  }
  template <class Part>
  bool is_final(const Part&& copy) const = delete;

  // How many elements of a container in `value()` are final. In a sequence they are the first ones.
  template <class Container>
  [[nodiscard]] std::size_t final_size(const Container& elements) const {
    if constexpr (detail::wire_kind_of<Container> == detail::wire_kind::fixed_array) {
      std::size_t count = 0;
      while (count != elements.size() && is_final(elements[count])) ++count;
      return count;
    } else if constexpr (detail::wire_kind_of<Container> == detail::wire_kind::keyed_map) {
      std::size_t count = 0;
      for (const auto& entry : elements) count += is_final(entry.second) ? 1U : 0U;
      return count;
    } else if constexpr (requires { std::addressof(elements.back()); }) {
      return elements.size() - (elements.empty() || is_final(elements.back()) ? 0U : 1U);
    } else {
      return elements.size();  // the others take an element only when it is whole
    }
  }

  // Ends the text: the `T`, an `error`, or `incomplete` if the value has not closed.
  outcome<T> finish() && {
    const std::unique_ptr<state> ended = std::move(state_);
    if (ended->filler.read(ended->text, true)) return {std::move(ended->value), {std::move(ended->text)}};
    const error& failure = *ended->filler.failure();
    if (failure.code != parse_errc::unexpected_end) return {failure, {std::move(ended->text)}};
    return incomplete{std::move(ended->text), incomplete_reason::cut_stream};
  }

 private:
  // On the heap, because the reader points into the value.
  struct state {
    state(detail::expectation given, parse_options options)
        : expected(std::move(given)),
          filler(expected, detail::root_destination<T, Identity>(value), options) {}

    T value = detail::make_default<T>();
    std::string text;
    detail::expectation expected;
    detail::reader filler;
  };

  std::unique_ptr<state> state_;
};

}  // namespace strictly
