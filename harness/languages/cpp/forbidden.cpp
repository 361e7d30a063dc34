// Finds out whether a compiled submission uses a library that the contest forbids.
#include "harness/languages/cpp/forbidden.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <cstring>

namespace opjudge {
namespace {

template <class Record>
Record record_at(const std::string& bytes, std::size_t offset) {
  Record record{};
  if (bytes.copy(reinterpret_cast<char*>(&record), sizeof record, offset) != sizeof record)
    throw std::out_of_range("a compiled object is damaged");
  return record;
}

Strings imported_symbols(const fs::path& object) {
  const std::string bytes = read_file(object);
  const auto header = record_at<Elf64_Ehdr>(bytes, 0);
  const auto section = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  Strings names;
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    for (std::size_t offset = 0; table.sh_type == SHT_DYNSYM && offset < table.sh_size;
         offset += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(bytes, table.sh_offset + offset);
      if (symbol.st_shndx == SHN_UNDEF)
        names.emplace_back(&bytes.at(section(table.sh_link).sh_offset + symbol.st_name));
    }
  }
  return names;
}

bool is_symbol_of(const std::string& library, const std::string& symbol) {
  if (library != "openblas") return symbol.starts_with(library);
  // The C interface, the Fortran one (sgemm_), and the kernels that the library also exports (sgemm_nn).
  const bool fortran = symbol.size() > 3 && symbol.ends_with('_') && !symbol.starts_with('_');
  const bool kernel =
      symbol.size() > 5 && (contains(symbol.substr(0, 7), "gemm") || contains(symbol.substr(0, 6), "dot_"));
  return fortran || kernel || symbol.starts_with("cblas_") || symbol.starts_with("openblas_") ||
         symbol.starts_with("gotoblas");
}

bool is_header_of(const std::string& library, const fs::path& header) {
  if (library != "thrust") return contains(header.string(), "/" + library + "/");
  // CUB borrows Thrust's iterators and traits, so only its algorithms count.
  return contains(header.string(), "/thrust/system/") &&
         contains(Strings{"sort.h", "reduce.h", "scan.h", "for_each.h", "parallel_for.h", "transform.h"},
                  header.filename().string());
}

}  // namespace

std::string forbidden_use(const Built& built, const Strings& forbidden) {
  for (const std::string& library : forbidden) {
    if (library == "torch") continue;  // a C++ file is not linked with it
    if (!library.ends_with("blas")) {
      if (std::ranges::none_of(built.includes,
                               [&](const std::string& header) { return is_header_of(library, header); }))
        continue;
      return fmt::format(
          "The contest forbids {0}, and this submission includes {0}'s headers, itself or through another library.",
          library);
    }
    for (const std::string& symbol : imported_symbols(built.object)) {
      const bool loads = contains(Strings{"dlopen", "dlmopen", "dlsym", "dlvsym"}, symbol);
      if (!loads && !is_symbol_of(library, symbol)) continue;
      return fmt::format("The contest forbids {}, and this submission calls {}{}.", library, printable(symbol),
                         loads ? ", which could load it" : "");
    }
  }
  return "";
}

}  // namespace opjudge
