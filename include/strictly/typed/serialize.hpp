#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/json/pointer.hpp>
#include <strictly/detail/number/decimal.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/parse_options.hpp>

namespace strictly {

// A value holds something that JSON cannot say.
class serialize_error : public std::invalid_argument {
 public:
  serialize_error(const std::string& path, std::string_view cause)
      : std::invalid_argument(std::string{path}.append(path.empty() ? "" : ": ").append(cause)),
        path_(path) {}

  // A JSON Pointer to it.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }

 private:
  std::string path_;
};

namespace detail {

// Writes a value as compact JSON. Names and tags come from its shape, which is walked beside it.
class value_writer {
 public:
  explicit value_writer(const shape& layout) : layout_(&layout) {}

  [[nodiscard]] std::string take() { return std::move(out_); }

  // As the one member of the object `id`.
  template <class T>
  void write_wrapped(const T& value, node_id id) {
    open('{');
    write(value, begin_member(id, 0));
    close('}');
  }

  template <class T>
  void write(const T& value, [[maybe_unused]] node_id id) {
    constexpr wire_kind kind = wire_kind_of<T>;
    if constexpr (kind == wire_kind::null) {
      out_ += "null";
    } else if constexpr (kind == wire_kind::boolean) {
      out_ += value ? "true" : "false";
    } else if constexpr (kind == wire_kind::integer) {
      out_ += std::to_string(value);
    } else if constexpr (kind == wire_kind::floating) {
      write_float(value);
    } else if constexpr (kind == wire_kind::string) {
      write_string(value);
    } else if constexpr (kind == wire_kind::enumeration) {
      write_listed(id, place_of(value));
    } else if constexpr (kind == wire_kind::nullable) {
      value ? write(*value, edge_of(id, 0).target) : write(nullptr, id);
    } else if constexpr (kind == wire_kind::variant) {
      write_variant(value, id);
    } else if constexpr (kind == wire_kind::converted) {
      write(to_wire(value), id);
    } else if constexpr (kind == wire_kind::any) {
      write_json(value);
    } else if constexpr (kind == wire_kind::object || kind == wire_kind::tuple ||
                         kind == wire_kind::keyed_map) {
      open('{');
      write_members(value, id);
      close('}');
    } else if constexpr (kind != wire_kind::unsupported) {
      open('[');
      for (const auto& element : value) {
        separate();
        write<typename T::value_type>(element, node_of(id).target);
      }
      close(']');
    }
  }

  [[nodiscard]] const shape_edge& edge_of(node_id id, std::size_t place) const {
    return layout_->edges_of(node_of(id))[place];
  }

 private:
  [[nodiscard]] const shape_node& node_of(node_id id) const { return layout_->nodes[resolve(*layout_, id)]; }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw serialize_error{pointer_at(out_, out_.size()), cause};
  }

  void open(char bracket) {
    if (++depth_ > parse_options{}.max_depth) refuse("nested too deeply, or it holds itself");
    out_ += bracket;
  }

  void close(char bracket) {
    --depth_;
    out_ += bracket;
  }

  void separate() {
    if (out_.back() != '[' && out_.back() != '{') out_ += ',';
  }

  void begin_member(std::string_view key) {
    separate();
    write_string(key);
    out_ += ':';
  }

  node_id begin_member(node_id object, std::size_t place) {
    const shape_edge& member = edge_of(object, place);
    begin_member(member.name);
    return member.target;
  }

  void write_string(std::string_view text) {
    if (!is_valid_utf8(text)) refuse("the string is not valid UTF-8");
    append_quoted(out_, text);
  }

  void write_listed(node_id id, std::size_t place) {
    const std::string_view name = edge_of(id, place).name;
    node_of(id).kind == node_kind::constants ? void(out_ += name) : write_string(name);
  }

  // The shortest digits that read back as the same value, laid out as JavaScript would.
  template <class Float>
  void write_float(Float value) {
    char digits[32];
    const char* const end =
        std::to_chars(digits, digits + sizeof digits, value, std::chars_format::scientific).ptr;
    const auto number = scan_number({digits, static_cast<std::size_t>(end - digits)});
    if (!number) refuse("JSON has no NaN or infinity");
    append_decimal(out_, number->value.head);
  }

  template <class Key>
  [[nodiscard]] std::size_t place_of(Key value) const {
    const auto& listed = key_values<Key>;
    const auto guess = static_cast<std::size_t>(value);
    if (guess < listed.size() && listed[guess] == value) return guess;
    for (std::size_t i = 0; i != listed.size(); ++i) {
      if (listed[i] == value) return i;
    }
    refuse("the value is none of its enum's described enumerators");
  }

  template <class T>
  [[nodiscard]] typename travels_as<T>::type to_wire(const T& value) const {
    try {
      return travels_as<T>::to_wire(value);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& thrown) {
      refuse(thrown.what());
    }
  }

  template <class T>
  void write_variant(const T& value, node_id id) {
    if (value.valueless_by_exception()) refuse("the variant holds no value");
    const shape_edge& held = edge_of(id, value.index());
    std::visit(
        [&](const auto& alternative) {
          held.name.empty() ? write(alternative, held.target) : write_wrapped(alternative, held.target);
        },
        value);
  }

  template <class T>
  void write_members(const T& value, [[maybe_unused]] node_id id) {
    [[maybe_unused]] std::size_t place = 0;
    if constexpr (wire_kind_of<T> == wire_kind::tuple) {
      std::apply([&](const auto&... parts) { (write(parts, begin_member(id, place++)), ...); }, value);
    } else if constexpr (wire_kind_of<T> == wire_kind::object) {
      mp11::mp_for_each<members_of<T>>(
          [&](auto member) { write(value.*member.pointer, begin_member(id, place++)); });
    } else {
      for (const auto& entry : value) static_cast<void>(place_of(entry.first));
      for (const auto key : key_values<typename T::key_type>) {
        const node_id nullable = begin_member(id, place++);
        const auto found = value.find(key);
        found == value.end() ? write(nullptr, nullable) : write(found->second, edge_of(nullable, 0).target);
      }
    }
  }

  template <class Value>
  void write_json(const Value& value) {
    if (const auto* members = value.if_object()) {
      open('{');
      for (const auto& member : *members) {
        begin_member({member.key().data(), member.key().size()});
        write_json(member.value());
      }
      close('}');
    } else if (const auto* elements = value.if_array()) {
      open('[');
      for (const Value& element : *elements) {
        separate();
        write_json(element);
      }
      close(']');
    } else if (const auto* text = value.if_string()) {
      write_string({text->data(), text->size()});
    } else if (value.is_double()) {
      write_float(value.get_double());
    } else if (value.is_number()) {
      value.is_int64() ? write(value.get_int64(), none) : write(value.get_uint64(), none);
    } else {
      value.is_bool() ? write(value.get_bool(), none) : write(nullptr, none);
    }
  }

  const shape* layout_;
  std::string out_;
  std::uint32_t depth_ = 0;
};

template <class T, class Identity>
std::string write_root(const T& value, [[maybe_unused]] bool keeps_wrapper) {
  const shape& layout = shape_of<T, Identity>;
  value_writer out{layout};
  if constexpr (Identity::is_supported && is_wrapped<T>) {
    keeps_wrapper ? out.write_wrapped(value, layout.root)
                  : out.write(value, out.edge_of(layout.root, 0).target);
  } else if constexpr (Identity::is_supported) {
    out.write(value, layout.root);
  }
  return out.take();
}

}  // namespace detail

// The compact JSON that `parse<T>` reads back. Throws `serialize_error` for what JSON cannot say. It writes
// the value as it is, without checking constraints.
template <class T, class Identity = detail::identity_of<T>>
[[nodiscard]] std::string serialize(const T& value) {
  return detail::write_root<T, Identity>(value, true);
}

namespace detail {

// For text that no strict schema describes, such as a tool's result: no {"value":...} around it.
template <class T, class Identity = identity_of<T>>
[[nodiscard]] std::string serialize_unwrapped(const T& value) {
  return write_root<T, Identity>(value, false);
}

}  // namespace detail
}  // namespace strictly
