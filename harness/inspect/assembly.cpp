// Disassembles with cuobjdump or objdump.
#include "harness/inspect/assembly.hpp"

#include "harness/inspect/tools.hpp"

namespace opjudge {
namespace {

int number_after(const std::string& text, std::string_view label) {
  const std::size_t start = text.find(label);
  return start == text.npos ? 0 : static_cast<int>(std::strtol(text.c_str() + start + label.size(), nullptr, 10));
}

// As in "STL.64 [R1], R2".
int bytes_moved_by(std::string_view line, std::string_view operation) {
  const std::size_t start = line.find(operation);
  if (start == line.npos) return 0;
  const std::string_view mnemonic = line.substr(start, line.find(' ', start + 1) - start);
  if (contains(mnemonic, ".128")) return 16;
  return contains(mnemonic, ".64") ? 8 : 4;
}

}  // namespace

Disassembly parse_sass(const std::string& listing) {
  Disassembly code;
  for (const std::string& line : split(listing, '\n')) {
    // Without the instruction's encoding, which takes the end of its line and all of the next.
    const std::string_view instruction = trim(std::string_view(line).substr(0, line.find("/* 0x")));
    if (!instruction.starts_with("/*") || contains(instruction, " NOP")) continue;
    Strings words = split(instruction, ' ');
    std::erase(words, "");
    code.text += join(words, " ") + "\n";
    code.local_store_bytes += bytes_moved_by(instruction, " STL");
    code.local_load_bytes += bytes_moved_by(instruction, " LDL");
  }
  return code;
}

std::optional<Disassembly> disassemble_kernel(const std::string& symbol, int registers,
                                              const std::vector<fs::path>& files, const Toolchain& toolchain) {
  const fs::path tool = find_tool("cuobjdump", toolchain);
  if (tool.empty() || !is_identifier(symbol)) return std::nullopt;
  for (const fs::path& file : files) {
    if (!contains(read_if_present(file), symbol)) continue;
    const std::string usage = read_with_tool({tool, "-res-usage"}, file, toolchain);
    const std::size_t start = usage.find("Function " + symbol + ":");
    if (start == usage.npos) continue;
    // The driver gives a thread at least 16.
    const std::string own_usage = usage.substr(start, symbol.size() + 200);
    if (std::max(number_after(own_usage, "REG:"), 16) != std::max(registers, 16)) continue;
    Disassembly code = parse_sass(read_with_tool({tool, "-sass", "-fun", symbol}, file, toolchain));
    code.stack_bytes = number_after(own_usage, "STACK:");
    return code;
  }
  return std::nullopt;
}

std::string disassemble_object(const fs::path& object, const std::string& word, const Toolchain& toolchain) {
  const fs::path tool = find_tool("objdump", toolchain);
  if (tool.empty()) return "";
  Strings functions;
  for (const std::string& line :
       split(read_with_tool({tool, "-d", "-C", "-j.text", "--no-show-raw-insn"}, object, toolchain), '\n')) {
    if (line.ends_with(">:")) functions.emplace_back();
    if (!functions.empty() && !line.empty()) functions.back() += replace_all(line, "\t", " ") + "\n";
  }
  const auto heading_has = [](std::string_view part) {
    return [part](const std::string& function) { return contains(function.substr(0, function.find('\n')), part); };
  };
  for (const char* of_runtime : {"register_tm_clones", "__do_global_dtors_aux", "frame_dummy"})
    std::erase_if(functions, heading_has(of_runtime));
  std::ranges::stable_partition(functions, heading_has(word));
  return join(functions, "\n");
}

}  // namespace opjudge
