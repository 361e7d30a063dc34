// One page of host memory that two processes share.
#pragma once

#include <cstddef>

#include "base/descriptor.hpp"

namespace opjudge {

class SharedPage {
 public:
  SharedPage();
  explicit SharedPage(Descriptor file);  // another process's
  SharedPage(const SharedPage&) = delete;
  SharedPage& operator=(const SharedPage&) = delete;
  ~SharedPage();

  const Descriptor& descriptor() const { return file_; }
  void* start() const { return start_; }
  static std::size_t size();

 private:
  Descriptor file_;
  void* start_;
};

}  // namespace opjudge
