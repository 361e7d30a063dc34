// The machine code of a submission's kernels, and what it says of their resources.
#pragma once

#include <optional>

#include "harness/languages/cpp/toolchain.hpp"

namespace opjudge {

struct Disassembly {
  std::string text;
  int stack_bytes = 0;
  int local_store_bytes = 0;  // in all of its instructions, as ptxas counts spills
  int local_load_bytes = 0;
};

// Of an NVIDIA kernel that lies in one of the files. An autotuner builds several under one name, and then the
// number of registers tells which has run.
std::optional<Disassembly> disassemble_kernel(const std::string& symbol, int registers,
                                              const std::vector<fs::path>& files, const Toolchain& toolchain);
// From what `cuobjdump -sass` prints.
Disassembly parse_sass(const std::string& listing);

// Of an object for the CPU. The functions whose names have that word come first.
std::string disassemble_object(const fs::path& object, const std::string& word, const Toolchain& toolchain);

}  // namespace opjudge
