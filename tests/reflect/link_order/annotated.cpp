#include "answer.hpp"

STRICTLY_ANNOTATE(Score, field<&Score::points>{.name = "marks"})

int count_in_annotated_file() { return count_annotated_outputs<struct annotated_file, Answer>(); }
