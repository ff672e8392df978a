// Takes action items from meeting notes, and sends an answer back if it names someone who was not there.
// Usage: meeting_notes [MODEL], with OPENAI_API_KEY or OPENAI_BASE_URL set.

#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <strictly/curl.hpp>

struct ActionItem {
  std::string task;
  std::optional<std::string> owner, due;
};
BOOST_DESCRIBE_STRUCT(ActionItem, (), (task, owner, due))
STRICTLY_ANNOTATE(ActionItem,
                  field<&ActionItem::owner>{.description = "As named in the notes; null if no one is"},
                  field<&ActionItem::due>{.format = "date"})

struct Actions {
  std::vector<ActionItem> items;
};
BOOST_DESCRIBE_STRUCT(Actions, (), (items))

int main(int argc, char** argv) try {
  const std::string notes =
      "Meeting of 2027-03-01. Finance will send the budget by Friday 5 March. Support reports slow logins, "
      "which Platform will look into. Someone should book a room for the review.";
  const auto owners_are_named = [&](const Actions& actions) -> std::optional<std::string> {
    for (const ActionItem& item : actions.items) {
      if (item.owner && notes.find(*item.owner) == std::string::npos)
        return *item.owner + " is not in the notes";
    }
    return std::nullopt;
  };

  const strictly::client client;
  const auto actions = client.ask<Actions>(
      {.model = argc > 1 ? argv[1] : "gpt-4o-mini",
       .messages = {strictly::system_message("List the action items."), strictly::user_message(notes)},
       .max_tokens = 1000},
      {.validate = owners_are_named, .max_retries = 2});

  for (const ActionItem& item : actions->items) {
    std::cout << item.task << " (" << item.owner.value_or("no owner") << ", " << item.due.value_or("no date")
              << ")\n";
  }
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
