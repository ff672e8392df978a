#pragma once

// What skipping forced text saves on the meeting-notes example.

#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <strictly/llama.hpp>

#include "adherence.hpp"

namespace evaluation {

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

inline void print_skipping(model& local) {
  using strictly::whitespace_style;
  const strictly::conversation notes{
      strictly::system_message("List the action items."),
      strictly::user_message("Meeting of 2027-03-01. Finance will send the budget by Friday 5 March. Support "
                             "reports slow logins, "
                             "which Platform will look into. Someone should book a room for the review.")};
  static_cast<void>(generate<Actions>(local, notes, {.decode = {.max_tokens = 1}, .skip_forced = false}));
  std::puts("| Whitespace | Skipping | Tokens | Forward passes | Milliseconds |\n|---|---|---:|---:|---:|");
  for (const auto& [name, whitespace] : {std::pair{"flexible", whitespace_style::flexible},
                                         {"spaced", whitespace_style::spaced},
                                         {"compact", whitespace_style::compact}}) {
    for (const bool skips : {false, true}) {
      const double start = seconds_used();
      const strictly::decode_options decode{.max_tokens = 160, .wind_down = true, .whitespace = whitespace};
      static_cast<void>(generate<Actions>(local, notes, {.decode = decode, .skip_forced = skips}));
      const strictly::llama::reply_stats& cost = local.last_reply();
      std::printf("| `%s` | %s | %zu | %zu | %.0f |\n", name, skips ? "on" : "off",
                  static_cast<std::size_t>(cost.usage.output_tokens), cost.forward_passes,
                  (seconds_used() - start) * 1000);
    }
  }
}

}  // namespace evaluation
