#pragma once

#include <unistd.h>

#include <utility>

namespace rubble {

/// Owns an open file.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

  /// Leaves it open, for another owner.
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

}  // namespace rubble
