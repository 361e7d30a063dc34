// Kernels' resources and counters, as tables and as documents.
#pragma once

#include "cli/single.hpp"
#include "harness/bench/counters.hpp"

namespace opjudge::cli {

std::string resources_table(const std::vector<KernelResources>& kernels, const Palette& palette);
Document resources_document(const std::vector<KernelResources>& kernels);

struct CountedEntry {
  std::string name;  // empty where there is only one
  Job job;           // with one ranked case
};

// Reads each one's counters, writes them under the folder, and adds them side by side to the text and the document.
// Where they cannot be read, it only says so.
void add_counters(const std::vector<CountedEntry>& entries, const Arguments& arguments, OneFile& one,
                  std::string& text, Document& document);

// A job that calls the object on one case, inside the referee.
Job direct_job(OneFile& one, const std::string& variant, const Case& subject, const fs::path& object);

}  // namespace opjudge::cli
