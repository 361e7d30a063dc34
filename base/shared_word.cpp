// One word of host memory that two processes share.
#include "base/shared_word.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "base/errors.hpp"

namespace opjudge {
namespace {

Descriptor sealed_page() {
  Descriptor file(memfd_create("opjudge-word", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || fallocate(file.get(), 0, 0, static_cast<off_t>(SharedWord::page_size())) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw_errno("cannot make a shared page");
  }
  return file;
}

}  // namespace

SharedWord::SharedWord() : SharedWord(sealed_page()) {}

SharedWord::SharedWord(Descriptor file)
    : file_(std::move(file)),
      page_(mmap(nullptr, page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0)) {
  if (page_ == MAP_FAILED) throw_errno("cannot map a shared page");
}

SharedWord::~SharedWord() { munmap(page_, page_size()); }

std::size_t SharedWord::page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace opjudge
