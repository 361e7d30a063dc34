// Changes what one loaded library calls.
#include "harness/runner/python/imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <span>

#include "base/errors.hpp"

namespace opjudge {

// The slot is among the calls' relocations, or among the data's in a library built with -fno-plt.
void replace_import(void* library, std::string_view name, void* replacement) {
  link_map* loaded = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  std::map<Elf64_Sxword, Elf64_Addr> table;
  for (const Elf64_Dyn* entry = loaded->l_ld; entry->d_tag != DT_NULL; ++entry)
    table[entry->d_tag] = entry->d_un.d_ptr;
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(table[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(table[DT_STRTAB]);
  const auto page = static_cast<Elf64_Addr>(sysconf(_SC_PAGESIZE));
  for (const auto& [start, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    for (const Elf64_Rela& relocation :
         std::span(reinterpret_cast<const Elf64_Rela*>(table[start]), table[size] / sizeof(Elf64_Rela))) {
      if (names + symbols[ELF64_R_SYM(relocation.r_info)].st_name != name) continue;
      const Elf64_Addr slot = loaded->l_addr + relocation.r_offset;
      if (mprotect(reinterpret_cast<void*>(slot / page * page), page, PROT_READ | PROT_WRITE) != 0)
        throw_errno("cannot replace " + std::string(name));
      *reinterpret_cast<void**>(slot) = replacement;
    }
  }
}

}  // namespace opjudge
