#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/engine/json_schema/keywords.hpp>
#include <strictly/engine/json_schema/uri.hpp>
#include <strictly/engine/json_schema/work_budget.hpp>

namespace strictly::detail {

// Finds what `$ref` and its dynamic forms name, within the document alone.
class references {
 public:
  references(const schema_document& json, work_budget& budget)
      : json_(json), budget_(budget), draft_(string_member(0, "$schema")) {}

  // Up to draft 7, whatever stands beside `$ref` means nothing.
  [[nodiscard]] bool stands_alone() const { return draft_.contains("json-schema.org/draft-0"); }

  // The schema named by the reference whose value is `at`.
  value_id follow(value_id at) {
    json_.expect(at, json_kind::string);
    const std::string_view text = json_.text(at);
    budget_.spend(4 + text.size() / 4);
    const std::string_view address = text.substr(0, text.find('#'));
    value_id resource = resource_of(json_.parent(at));
    if (!address.empty()) {
      index();
      const std::string uri = resolve_uri(uris_[resource], address);
      budget_.spend(uri.size() / 8);
      resource = find_name(uri, none);
      if (resource == none) {
        json_.refuse(schema_errc::unresolved, at,
                     '"' + std::string{text} + "\" is not in this document; copy it into $defs");
      }
    }
    const std::string fragment = percent_decode(text.substr(address.size() + (address != text ? 1 : 0)));
    const bool is_pointer = fragment.empty() || fragment[0] == '/';
    if (!is_pointer) index();
    const value_id found = is_pointer ? follow_pointer(resource, fragment) : find_name(fragment, resource);
    if (found == none)
      json_.refuse(schema_errc::unresolved, at, '"' + std::string{text} + "\" leads nowhere");
    return json_.key(at) == "$ref" ? found : outermost(at, found, fragment);
  }

 private:
  [[nodiscard]] std::string_view string_member(value_id schema, std::string_view key) const {
    const value_id member = json_.find(schema, key);
    return json_.is(member, json_kind::string) ? json_.text(member) : std::string_view{};
  }

  // Draft 4 spells it `id`.
  [[nodiscard]] std::string_view identifier(value_id schema) const {
    std::string_view id = string_member(schema, "$id");
    if (id.empty() && string_member(schema, "id").empty()) return {};
    if (stands_alone() && schema != 0 && json_.find(schema, "$ref") != none) return {};
    const bool may_be_draft_4 = draft_.contains("/draft-04") || (draft_.empty() && schema == 0);
    return id.empty() && may_be_draft_4 ? string_member(schema, "id") : id;
  }

  // A resource is a schema that has a URI; this is the nearest one around `schema`. Most documents have none
  // but the root, and need no index.
  value_id resource_of(value_id schema) {
    for (; schema != 0; schema = json_.parent(schema)) {
      budget_.spend(1);
      const std::string_view id = identifier(schema);
      if (id.empty() || id[0] == '#') continue;
      index();
      if (uris_.contains(schema)) break;
    }
    return schema;
  }

  // Finds a resource by its URI if `resource` is `none`, and else an anchor within that resource.
  [[nodiscard]] value_id find_name(std::string text, value_id resource) const {
    const auto found = names_.find({resource, std::move(text)});
    return found == names_.end() ? none : found->second;
  }

  // The first use of a name stands. Returns whether this is the first.
  bool add_name(std::string text, value_id resource, value_id schema) {
    budget_.spend(4 + text.size() / 8);
    return names_.try_emplace({resource, std::move(text)}, schema).second;
  }

  // Records the URIs and anchors of the whole document, once.
  void index() {
    if (!uris_.empty()) return;
    const table<bool> is_schema = find_subschemas(json_);
    table<value_id> resources(json_.count());
    for (value_id at = 0; at != json_.count(); ++at) {
      resources[at] = at == 0 ? 0 : resources[json_.parent(at)];
      if (!is_schema[at]) continue;
      const std::string_view id = identifier(at);
      const std::string_view address = id.substr(0, id.find('#'));
      if (at == 0 || !address.empty()) {
        const std::string uri = resolve_uri(uris_[resources[at]], address);
        // Generated schemas repeat the root's URI on every part, with a pointer as the fragment.
        if (add_name(uri, none, at)) {
          uris_[at] = uri;
          resources[at] = at;
        }
      }
      const std::string_view fragment = id.substr(address.size() + (address != id ? 1 : 0));
      const std::string_view dynamic = string_member(at, "$dynamicAnchor");
      for (const std::string_view anchor : {fragment, string_member(at, "$anchor"), dynamic}) {
        if (!anchor.empty()) add_name(std::string{anchor}, resources[at], at);
      }
      if (!dynamic.empty() || json_.is_true(json_.find(at, "$recursiveAnchor"))) dynamic_anchors_.add(at);
    }
  }

  [[nodiscard]] value_id follow_pointer(value_id at, std::string_view pointer) const {
    while (!pointer.empty() && at != none) {
      const std::string_view step = pointer.substr(1, pointer.find('/', 1) - 1);
      pointer.remove_prefix(1 + step.size());
      std::string key;
      for (std::size_t i = 0; i != step.size(); ++i) {
        const bool is_escape = step.substr(i, 2) == "~0" || step.substr(i, 2) == "~1";
        key += !is_escape ? step[i] : step[++i] == '0' ? '~' : '/';
      }
      at = json_.kind(at) == json_kind::array ? element(at, key) : json_.find(at, key);
    }
    return at;
  }

  [[nodiscard]] value_id element(value_id array, std::string_view digits) const {
    std::uint32_t index = none;
    const char* const last = digits.data() + digits.size();
    if (std::from_chars(digits.data(), last, index).ptr != last || index >= json_.size(array)) return none;
    budget_.spend(index / 8);
    value_id at = array + 1;
    for (; index != 0; --index) at = json_.end_of(at);
    return at;
  }

  // A dynamic reference names the outermost anchor of its name on the way to it. That is the same on every
  // way if the root resource has the anchor, or if only one schema does.
  value_id outermost(value_id at, value_id found, std::string_view anchor) {
    const auto has_anchor = [&](value_id schema) {
      return anchor.empty() ? json_.is_true(json_.find(schema, "$recursiveAnchor"))
                            : string_member(schema, "$dynamicAnchor") == anchor;
    };
    if (!has_anchor(found)) return found;
    index();
    const value_id at_root = anchor.empty() ? 0 : find_name(std::string{anchor}, 0);
    if (at_root != none && has_anchor(at_root)) return at_root;
    budget_.spend(dynamic_anchors_.size());
    for (const value_id other : dynamic_anchors_) {
      if (other != found && has_anchor(other)) {
        json_.refuse(schema_errc::unsupported, at, "its target depends on the way to it; use $ref");
      }
    }
    return found;
  }

  const schema_document& json_;
  work_budget& budget_;
  std::string_view draft_;
  std::map<std::pair<value_id, std::string>, value_id> names_;
  std::map<value_id, std::string> uris_;  // of each resource
  table<value_id> dynamic_anchors_;
};

}  // namespace strictly::detail
