#pragma once

#include <unistd.h>

#include <utility>

namespace rubble {

/// Owns an open file, or the -1 of a failed open().
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// Leaves it open, for another owner.
  int release() { return std::exchange(number_, -1); }

  /// A network file system may tell of a full disk only here.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

}  // namespace rubble
