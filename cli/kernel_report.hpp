// Kernels' resources and counters, as tables and as documents.
#pragma once

#include "cli/one_file.hpp"
#include "harness/inspect/counters.hpp"

namespace opjudge::cli {

std::string resources_table(const std::vector<KernelResources>& kernels, const Palette& palette);
Document resources_document(const std::vector<KernelResources>& kernels);

struct CountedEntry {
  std::string name;  // empty where there is only one
  Job job;           // with one ranked case
};

struct CounterOptions {
  bool wanted = false;
  std::string out = "counters";

  void declare(Flags& flags);

  // Reads each one's counters, writes them under the folder, and adds them side by side to the text and the
  // document. Where they cannot be read, it only says so.
  void add(const std::vector<CountedEntry>& entries, OneFile& one, std::string& text, Document& document) const;
};

}  // namespace opjudge::cli
