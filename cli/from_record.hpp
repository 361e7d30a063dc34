// What the commands that judge from a results folder alone share.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace opjudge::cli {

struct RecordOptions {
  std::string folder;
  ContestOptions contest;
  DeviceOptions device;
  SelectionOptions selection;
  Output output;
  bool kept_rules = false;

  void declare(Flags& flags);
};

// That folder, under --contest or else under its own contest as that is today.
struct FromRecord {
  explicit FromRecord(const RecordOptions& options);
  FromRecord(const FromRecord&) = delete;
  FromRecord& operator=(const FromRecord&) = delete;

  Catalogue catalogue;
  Contest contest;
  std::unique_ptr<Record> record;
  std::vector<const OperatorRules*> operators;
  std::optional<Batch> batch;
  Console console;
};

}  // namespace opjudge::cli
