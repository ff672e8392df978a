#pragma once

// The types and tools that the tests of tools and of the client share.

#include <string>
#include <variant>
#include <vector>

#include <boost/describe.hpp>

#include <strictly/chat/tools/toolbox.hpp>
#include <strictly/schema.hpp>

namespace shop {

struct OrderId {
  int id = 0;
};
BOOST_DESCRIBE_STRUCT(OrderId, (), (id))
STRICTLY_ANNOTATE(OrderId, about{.description = "Names an order"}, field<&OrderId::id>{.minimum = 1})

struct Line {
  int qty = 0;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Line, (), (qty, name))
STRICTLY_ANNOTATE(Line, field<&Line::qty>{.maximum = 99})

struct Order {
  std::vector<Line> lines;
  std::string note;
};
BOOST_DESCRIBE_STRUCT(Order, (), (lines, note))

// Each function notes its run in `log`.
inline auto tools(std::vector<std::string>& log) {
  return strictly::toolbox{
      strictly::tool<"find_order">([&log](const OrderId& order) {
        log.push_back("find " + std::to_string(order.id));
        return Line{order.id, "nail"};
      }),
      strictly::tool<"cancel_order", "Cancels an \"unshipped\" order">(
          [&log](OrderId order) { log.push_back("cancel " + std::to_string(order.id)); })};
}

// "value", "refusal", the reason for an incomplete answer, or "error".
template <class T>
std::string ending(const strictly::outcome<T>& result) {
  if (const auto* cut = std::get_if<strictly::incomplete>(&result))
    return std::string{to_string(cut->reason)};
  if (std::holds_alternative<strictly::refusal>(result)) return "refusal";
  return result ? "value" : "error";
}

template <class T>
strictly::error error_of(const strictly::outcome<T>& result) {
  return std::get<strictly::error>(result);
}

}  // namespace shop
