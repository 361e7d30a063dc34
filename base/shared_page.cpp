// One page of host memory that two processes share.
#include "base/shared_page.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "base/errors.hpp"

namespace opjudge {
namespace {

Descriptor sealed_page() {
  Descriptor file(memfd_create("opjudge-page", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || fallocate(file.get(), 0, 0, static_cast<off_t>(SharedPage::size())) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw_errno("cannot make a shared page");
  }
  return file;
}

}  // namespace

SharedPage::SharedPage() : SharedPage(sealed_page()) {}

SharedPage::SharedPage(Descriptor file)
    : file_(std::move(file)), start_(mmap(nullptr, size(), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0)) {
  if (start_ == MAP_FAILED) throw_errno("cannot map a shared page");
}

SharedPage::~SharedPage() { munmap(start_, size()); }

std::size_t SharedPage::size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace opjudge
