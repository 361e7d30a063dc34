// What each kernel takes of a multiprocessor.
#include "harness/languages/resources.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <memory>

#include "base/text.hpp"

namespace opjudge {
namespace {

constexpr std::string_view bounds_label = "opjudge bounds ";

int leading_number(std::string_view text) {
  int value = 0;
  text = trim(text);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::clamp(value, 0, 1 << 20);
}

// "12 bytes smem" gives 12 for " bytes smem".
int number_before(std::string_view line, std::string_view words) {
  const std::size_t end = line.find(words);
  return end == line.npos || end == 0
             ? 0
             : leading_number(line.substr(line.find_last_not_of("0123456789", end - 1) + 1));
}

int number_after(std::string_view text, std::string_view word) {
  const std::size_t start = text.find(word);
  return start == text.npos ? 0 : leading_number(text.substr(start + word.size(), 16));
}

struct Multiprocessor {
  int threads, blocks, shared_kib;
};

Multiprocessor multiprocessor_of(const std::string& architecture) {
  const int number = number_after(architecture, "sm_");
  if (number < 75) return {2048, 32, 96};
  if (number == 75) return {1024, 16, 64};
  if (number == 80) return {2048, 32, 164};
  if (number < 89) return {1536, 16, number == 87 ? 164 : 100};
  if (number == 89 || number >= 110) return {1536, 24, number == 110 ? 228 : 100};
  return {2048, 32, 228};
}

// Each quarter of a multiprocessor has 16,384 registers, and gives a warp's threads theirs eight at a time.
int warps_by_registers(int registers) { return 4 * (512 / std::max((registers + 7) / 8 * 8, 8)); }
int registers_allowed(int threads, int blocks) {
  return std::min(512 / (((threads + 31) / 32 * std::max(blocks, 1) + 3) / 4) / 8 * 8, 255);
}

// One line of hipcc's report. Spills are counted in registers of four bytes.
void take_remark(const std::string& line, std::vector<KernelResources>& kernels) {
  constexpr std::string_view label = "Function Name: ";
  if (const std::size_t start = line.find(label); start != line.npos)
    kernels.push_back({split(line.substr(start + label.size()) + " ", ' ').at(0), "AMD"});
  if (kernels.empty()) return;
  KernelResources& kernel = kernels.back();
  kernel.registers += number_after(line, " VGPRs: ") + number_after(line, " AGPRs: ");
  kernel.scalar_registers += number_after(line, "SGPRs: ");
  kernel.stack_bytes += number_after(line, "[bytes/lane]: ");
  kernel.waves += number_after(line, "[waves/SIMD]: ");
  kernel.spill_loads = kernel.spill_stores += 4 * number_after(line, "VGPRs Spill: ");
  kernel.shared_bytes += number_after(line, "[bytes/block]: ");
}

// Everything between brackets that lie deeper than `kept` becomes "...".
std::string cut_templates(std::string_view name, int kept) {
  std::string text;
  int depth = 0;
  for (const char c : name) {
    if (c == '>') --depth;
    if (depth <= kept) text += c;
    if (c == '<' && depth++ == kept) text += "...";
  }
  return text;
}

}  // namespace

std::string launch_bounds_in(std::string_view ptx) {
  std::string lines;
  constexpr std::string_view entry = ".entry ";
  for (std::size_t start = 0; (start = ptx.find(entry, start)) != ptx.npos;) {
    start += entry.size();
    const std::string_view head = ptx.substr(start, ptx.find('{', start) - start);
    if (const int threads = number_after(head, ".maxntid "); threads > 0)
      lines += fmt::format("{}{} {} {}\n", bounds_label, head.substr(0, head.find_first_of("( \n")), threads,
                           number_after(head, ".minnctapersm "));
  }
  return lines;
}

std::vector<KernelResources> take_resources(std::string& log) {
  std::vector<KernelResources> kernels;
  std::string rest;
  std::size_t said = 0;    // the length of `rest` without a last chain of includes, which may lead to a remark
  int quoted_lines = 0;    // that may follow a remark
  bool own_frame = false;  // the next frame is the kernel's, and not that of a function which it calls
  for (const std::string& line : split(log, '\n')) {
    const bool is_frame = line.starts_with("    ") && line.ends_with(" bytes spill loads");
    if (line.ends_with("=kernel-resource-usage]")) {
      take_remark(line, kernels);
      rest.resize(said);
      quoted_lines = 2;
    } else if (quoted_lines-- > 0 && !contains(line, ": warning: ") && !contains(line, "error: ") &&
               !line.starts_with("In file") && !line.ends_with(" generated.")) {
      continue;
    } else if (line.starts_with(bounds_label)) {
      const Strings words = split(line.substr(bounds_label.size()), ' ');
      const auto kernel =
          words.size() == 3 ? std::ranges::find(kernels, words[0], &KernelResources::symbol) : kernels.end();
      if (kernel != kernels.end())
        kernel->bound_threads = std::min(leading_number(words[1]), 1024),
        kernel->bound_blocks = std::min(leading_number(words[2]), 32);
    } else if (!line.starts_with("ptxas info") && !is_frame) {
      rest += line + "\n";
      if (!line.starts_with("In file included from ")) said = rest.size();
    } else if (const Strings quoted = split(line, '\'');
               contains(line, "Compiling entry function") && quoted.size() >= 4) {
      kernels.push_back({quoted[1], quoted[3]});
    } else if (!kernels.empty()) {
      KernelResources& kernel = kernels.back();
      if (is_frame && own_frame) {
        kernel.stack_bytes = number_before(line, " bytes stack");
        kernel.spill_stores = number_before(line, " bytes spill stores");
        kernel.spill_loads = number_before(line, " bytes spill loads");
      } else if (contains(line, ": Used ")) {
        kernel.registers = number_before(line, " registers");
        kernel.shared_bytes = number_before(line, " bytes smem");
        kernel.stack_bytes = std::max(kernel.stack_bytes, number_before(line, " bytes cumulative stack"));
      }
      own_frame = line.ends_with("properties for " + kernel.symbol);
    }
  }
  log = rest;
  std::ranges::sort(kernels, {}, &KernelResources::symbol);
  return kernels;
}

Occupancy occupancy_of(const KernelResources& kernel) {
  if (kernel.architecture == "AMD") return {std::min(kernel.waves / 8.0, 1.0), "registers or LDS"};
  const Multiprocessor has = multiprocessor_of(kernel.architecture);
  const int warps = (kernel.block_size() + 31) / 32;
  const int reserved = number_after(kernel.architecture, "sm_") >= 80 ? 1024 : 0;
  const std::array<std::pair<int, const char*>, 4> limits{
      {{has.threads / 32 / warps, "threads"},
       {has.blocks, "blocks"},
       {warps_by_registers(kernel.registers) / warps, "registers"},
       {1024 * has.shared_kib / std::max((kernel.shared_bytes + reserved + 127) / 128 * 128, 1), "shared memory"}}};
  const auto& [blocks, limit] = *std::ranges::min_element(limits, {}, [](const auto& each) { return each.first; });
  return {32.0 * blocks * warps / has.threads, limit};
}

std::string spill_warning(const KernelResources& kernel) {
  if (kernel.spill_stores == 0) return "";
  const std::string start = fmt::format("{} spills {} bytes to local memory, with {} registers a thread",
                                        readable_name(kernel.symbol), kernel.spill_stores, kernel.registers);
  if (kernel.architecture == "AMD")
    return start +
           ". With no __launch_bounds__ the compiler allows for 1024 threads; __launch_bounds__(256) allows the "
           "most.";
  const int threads = kernel.block_size();
  const int allowed = registers_allowed(threads, kernel.bound_blocks);
  if (kernel.registers >= 255)
    return start + ", which is the most that any __launch_bounds__ allow; keep fewer values live.";
  if (kernel.bound_threads == 0 || allowed >= 255)
    return start + fmt::format(". __launch_bounds__({}, 1) would allow 255.", std::min(threads, 256));
  // Told no number of blocks, the compiler may aim at many.
  const int blocks = std::max(kernel.bound_blocks, 1);
  const auto [fewer_threads, fewer_blocks] =
      blocks > 1 ? std::pair(threads, blocks / 2) : std::pair(threads / 2, 1);
  return start + fmt::format(". __launch_bounds__({}, {}) allows {}; __launch_bounds__({}, {}) would allow {}.",
                             threads, blocks, allowed, fewer_threads, fewer_blocks,
                             registers_allowed(fewer_threads, fewer_blocks));
}

std::string readable_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> whole(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  std::string name;
  int depth = 0;
  for (const char c : replace_all(whole ? whole.get() : symbol, "(anonymous namespace)::", "")) {
    if (c == '(' && depth == 0) break;
    depth += c == '<' ? 1 : c == '>' ? -1 : 0;
    name += c;
    if (name.ends_with("::") && name.size() > 2 &&
        (std::isalnum(static_cast<unsigned char>(name[name.size() - 3])) != 0 || name[name.size() - 3] == '_'))
      name.erase(name.find_last_of(" <,(", name.size() - 3) + 1);
  }
  if (name.starts_with("void ")) name.erase(0, 5);
  for (int kept = 2; kept >= 0 && name.size() > 60; --kept) name = cut_templates(name, kept);
  return printable(shorten(name, 100));
}

}  // namespace opjudge
