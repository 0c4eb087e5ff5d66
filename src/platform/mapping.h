#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <span>
#include <utility>

#include "util/file.h"

namespace lp::platform {

/// A file of zeros that has no name, to share with a display server. None if it cannot be made.
inline File anonymous_file(size_t size) {
  File file(memfd_create("lanepipe", MFD_CLOEXEC));
  return ftruncate(file.get(), static_cast<off_t>(size)) == 0 ? std::move(file) : File();
}

/// A shared mapping of a file. It is empty if the file cannot be mapped.
class Mapping {
 public:
  Mapping() = default;
  Mapping(int file, size_t size, int protection = PROT_READ | PROT_WRITE, off_t offset = 0) {
    void* address = mmap(nullptr, size, protection, MAP_SHARED, file, offset);
    if (address != MAP_FAILED) bytes_ = {static_cast<std::byte*>(address), size};
  }
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping() {
    if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  }

  explicit operator bool() const { return !bytes_.empty(); }
  std::byte* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }

 private:
  std::span<std::byte> bytes_;
};

}  // namespace lp::platform
