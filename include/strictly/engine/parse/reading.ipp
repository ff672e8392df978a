#pragma once

#include <strictly/engine/parse/reader.hpp>
#include <strictly/engine/parse/reading.hpp>

namespace strictly::detail {

STRICTLY_NOINLINE STRICTLY_DECL std::optional<error> read_whole(const grammar& rules, read_target root,
                                                                std::string_view text,
                                                                parse_options options) {
  reader filler{data_of(rules), root, options};
  filler.read(text, true);
  return filler.failure();
}

STRICTLY_DECL growing_reader::growing_reader(const grammar& rules, read_target root, parse_options options)
    : rules_(rules), reader_(std::make_unique<reader>(data_of(rules), root, options)) {}

STRICTLY_DECL growing_reader::~growing_reader() = default;

STRICTLY_DECL bool growing_reader::feed(std::string_view bytes) {
  return reader_->read(text_.append(bytes), false);
}

STRICTLY_DECL std::optional<error> growing_reader::finish() {
  reader_->read(text_, true);
  return reader_->failure();
}

STRICTLY_DECL bool growing_reader::is_complete() const { return reader_->is_complete(); }

STRICTLY_DECL bool growing_reader::is_final(const void* part, std::size_t size, const char* identity) const {
  return reader_->is_final(part, size, identity);
}

}  // namespace strictly::detail
