// Linked before and after annotated.cpp: each file must keep what it saw of the type.

#include <cstdio>

#include "answer.hpp"

int main() {
  const int plain = count_annotated_outputs<struct plain_file, Answer>();
  const int annotated = count_in_annotated_file();
  std::printf("outputs with the annotation: %d in the plain file, %d in the annotated one\n", plain,
              annotated);
  return plain == 0 && annotated == output_count ? 0 : 1;
}
