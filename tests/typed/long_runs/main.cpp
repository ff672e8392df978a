// Usage: long_runs labels | long_runs agreement|walks|wind_down|wind_down_o200k FILE_FOR_THE_JUDGE

#include <fstream>
#include <string_view>

#include <support/vocabularies.hpp>

#include "agreement.hpp"
#include "decoding.hpp"
#include "labels.hpp"

int main(int argc, char** argv) {
  using namespace strictly::test;
  const std::string_view check = argc > 1 ? argv[1] : "";
  if (check == "labels") return agrees_with_labels() ? 0 : 1;
  if (argc != 3) return 2;
  std::ofstream judge{argv[2], std::ios::binary};
  if (check == "agreement") return mask_and_parse_agree(judge) ? 0 : 1;
  const strictly::vocabulary tokens = check.ends_with("o200k") ? real_vocabulary("o200k") : byte_vocabulary();
  return all_end_in_values(judge, tokens, check != "walks", sample_types{}) ? 0 : 1;
}
