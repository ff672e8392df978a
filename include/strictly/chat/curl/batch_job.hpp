#pragma once

#include <strictly/chat/hosted/wire/provider_error.hpp>
#include <strictly/outcome.hpp>

namespace strictly {

// A Batch job, as the server last told it.
struct batch_job {
  std::string id{};
  // "validating", "in_progress", "finalizing" or "cancelling"; then "completed", "failed", "expired" or
  // "cancelled". The last two may still have results.
  std::string status{};
  std::string input_file_id{};
  std::string output_file_id{};
  std::string error_file_id{};
  std::uint64_t total = 0;
  std::uint64_t completed = 0;
  std::uint64_t failed = 0;
  std::vector<std::string> errors{};  // of the job as a whole

  [[nodiscard]] bool has_ended() const {
    return status == "completed" || status == "failed" || status == "expired" || status == "cancelled";
  }
};

namespace detail {

inline outcome<batch_job> read_batch_job(std::string_view text) {
  const json_document document = reply_document(text);
  const json_view body = document.root();
  const json_view counts = body["request_counts"];
  batch_job job{.id = std::string{body["id"].text()},
                .status = std::string{body["status"].text()},
                .input_file_id = std::string{body["input_file_id"].text()},
                .output_file_id = std::string{body["output_file_id"].text()},
                .error_file_id = std::string{body["error_file_id"].text()},
                .total = counts["total"].count(),
                .completed = counts["completed"].count(),
                .failed = counts["failed"].count()};
  if (job.id.empty() || job.status.empty()) return malformed_reply("the reply is no batch job", text);
  for (const json_view fault : body["errors"]["data"].items()) {
    const std::string line{fault["line"].spelled()};
    job.errors.push_back((line.empty() ? "" : "line " + line + ": ") + provider_message(fault));
  }
  return {std::move(job)};
}

}  // namespace detail
}  // namespace strictly
