#pragma once

#include <string>

#include <strictly/gbnf.hpp>
#include <strictly/schema.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

struct Score {
  int points = 0;
};
BOOST_DESCRIBE_STRUCT(Score, (), (points))

// Only what it holds is annotated, and only in one source file.
struct Answer {
  Score score;
};
BOOST_DESCRIBE_STRUCT(Answer, (), (score))

// How many of the library's outputs show the annotation. `FileTag` gives each source file a copy of its own.
template <class FileTag, class T>
int count_annotated_outputs() {
  // Through addresses, so that the linker has to choose a definition.
  const std::string_view* const volatile texts[] = {&strictly::schema<T>, &strictly::response_format<T>,
                                                    &strictly::tool_definition<T>, &strictly::prompt<T>,
                                                    &strictly::gbnf<T>};
  int count = 0;
  for (const std::string_view* text : texts) count += text->find("marks") != std::string_view::npos ? 1 : 0;
  count += strictly::serialize(T{}) == R"({"score":{"marks":0}})" ? 1 : 0;
  count += strictly::parse<T>(R"({"score":{"marks":1}})") ? 1 : 0;
  return count;
}

inline constexpr int output_count = 7;

int count_in_annotated_file();
