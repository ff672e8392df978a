// A query tool. Columns and comparisons are enums and a value is a variant, so the model writes no SQL.
// Usage: database_query [MODEL], with OPENAI_API_KEY or OPENAI_BASE_URL set.

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <strictly/curl.hpp>

BOOST_DEFINE_ENUM_CLASS(Column, id, status, total)
BOOST_DEFINE_ENUM_CLASS(Comparison, equal, less, greater)
using Value = std::variant<std::string, double>;

struct Condition {
  Column column{};
  Comparison comparison{};
  Value value;
};
BOOST_DESCRIBE_STRUCT(Condition, (), (column, comparison, value))

struct Query {
  std::vector<Condition> conditions;
};
BOOST_DESCRIBE_STRUCT(Query, (), (conditions))

struct Order {
  int id = 0;
  std::string status;
  double total = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (id, status, total))

struct Report {
  std::vector<int> order_ids;
  std::string summary;
};
BOOST_DESCRIBE_STRUCT(Report, (), (order_ids, summary))

bool holds(const Condition& condition, const Order& order) {
  Value cell = order.status;
  if (condition.column != Column::status) cell = condition.column == Column::id ? order.id : order.total;
  // The model reads this, and can try again.
  if (cell.index() != condition.value.index()) throw std::invalid_argument{"only status is a string"};
  if (condition.comparison == Comparison::equal) return cell == condition.value;
  return condition.comparison == Comparison::less ? cell < condition.value : cell > condition.value;
}

std::vector<Order> find_orders(const Query& query) {
  std::vector<Order> orders{{1, "shipped", 40}, {2, "late", 250}, {3, "late", 15}, {4, "shipped", 900}};
  for (const Condition& condition : query.conditions) {
    std::erase_if(orders, [&](const Order& order) { return !holds(condition, order); });
  }
  std::cout << strictly::serialize(query) << " found " << orders.size() << '\n';
  return orders;
}

int main(int argc, char** argv) try {
  const strictly::toolbox tools{
      strictly::tool<"find_orders", "Lists the orders that meet every condition">(find_orders)};
  const strictly::client client;
  const auto report =
      client.ask<Report>({.model = argc > 1 ? argv[1] : "gpt-4o-mini",
                          .messages = {strictly::user_message("Which orders over 100 are late?")},
                          .tools = tools,
                          .tool_choice = strictly::tool_choice::required(),
                          .max_tokens = 1000});
  std::cout << report->summary << '\n';
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
