// The parts of the evaluation that run a model. evaluation.py drives it.

#include <cstdint>
#include <iostream>
#include <string>

#include "../harness.hpp"
#include "adherence.hpp"
#include "extraction.hpp"
#include "skipping.hpp"

namespace {

bool evaluate(const bench::arguments& given) {
  if (given.size() < 2) return false;
  strictly::llama::log_errors_only();
  strictly::llama::model local{given[0], {.context_size = 1024, .threads = 1}};
  const std::string& part = given[1];
  if (part == "skipping") {
    evaluation::print_skipping(local);
  } else if (part == "extraction" && given.size() == 4) {
    evaluation::print_extraction(local, std::stoul(given[2]),
                                 static_cast<std::uint32_t>(std::stoul(given[3])));
  } else if ((part == "fitting" || part == "adherence") && given.size() == 3) {
    for (std::string line; std::getline(std::cin, line);) {
      const boost::json::value job = boost::json::parse(line);
      if (part == "adherence") {
        evaluation::decode_four_ways(local, job, std::stoul(given[2]));
      } else if (evaluation::fits(local, job, std::stoul(given[2]))) {
        std::cout << line << '\n';
      }
    }
  } else {
    return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(
      argc, argv,
      "evaluation MODEL.gguf (skipping | extraction CASES SEED | fitting BUDGET | adherence BUDGET)",
      evaluate);
}
