// One word of host memory that two processes share.
#pragma once

#include <cstddef>

#include "base/descriptor.hpp"

namespace opjudge {

class SharedWord {
 public:
  SharedWord();
  explicit SharedWord(Descriptor file);  // another process's
  SharedWord(const SharedWord&) = delete;
  SharedWord& operator=(const SharedWord&) = delete;
  ~SharedWord();

  const Descriptor& descriptor() const { return file_; }
  void* page() const { return page_; }  // it begins with the word
  static std::size_t page_size();

 private:
  Descriptor file_;
  void* page_;
};

}  // namespace opjudge
