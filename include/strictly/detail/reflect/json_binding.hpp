#pragma once

#include <cstdint>
#include <string_view>

#include <boost/json/value.hpp>

#include <strictly/detail/reflect/binding_of.hpp>

namespace strictly::detail {

// A template, so that a program that never reads a boost::json::value links nothing for it.
template <class Value>
struct json_binding {
  // As Boost.JSON stores it, except that 2.0 is an integer where the schema asks for one.
  static number_fault assign_number(Value& target, const arrival& value) {
    const std::string_view text = value.text;
    const bool is_integer = value.rule->integer || text.find_first_of(".eE") == std::string_view::npos;
    const bool fits =
        (is_integer && (store<std::int64_t>(target, text) || store<std::uint64_t>(target, text))) ||
        store<double>(target, text);
    return fits ? number_fault::none : number_fault::out_of_range;
  }

  static number_fault assign(void* object, const arrival& value) {
    auto& target = object_at<Value>(object);
    switch (value.kind) {
      case json_token::number: return assign_number(target, value);
      case json_token::boolean: target = value.text.size() == 4; break;
      case json_token::string: target.emplace_string().assign(value.text.data(), value.text.size()); break;
      case json_token::array: target.emplace_array(); break;
      case json_token::object: target.emplace_object(); break;
      default: target.emplace_null();
    }
    return number_fault::none;
  }

  static destination part(destination whole, std::uint32_t /*place*/, std::string_view key) {
    auto& container = object_at<Value>(whole.object);
    if (container.is_array()) return destination_of(container.get_array().emplace_back(nullptr));
    const auto [member, is_new] = container.get_object().emplace({key.data(), key.size()}, nullptr);
    return is_new ? destination_of(member->value()) : destination{};
  }

  static void grow(void* object, std::string_view text) {
    auto& target = object_at<Value>(object).get_string();
    target.append({text.data() + target.size(), text.size() - target.size()});
  }

  template <class Number>
  static bool store(Value& target, std::string_view text) {
    static constexpr number_rule any_number{};
    Number number = 0;
    if (read_number(any_number, text, number) != number_fault::none) return false;
    target = number;
    return true;
  }

  static constexpr binding table{
      .size = sizeof(Value), .assign = &assign, .part = &part, .grow = &grow, .is_json = true};
};

}  // namespace strictly::detail
