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

  void declare(Flags& flags);
};

// That folder, under --contest or else under its own contest as that is today.
struct FromRecord {
  explicit FromRecord(const RecordOptions& options);

  FolderPointer folder;
  Strings operators;
  DriverSettings settings;
  Console console;
};

}  // namespace opjudge::cli
