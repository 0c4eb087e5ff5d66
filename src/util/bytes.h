#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace lp {

/// Writes numbers and text to memory, as the same bytes on every machine.
class ByteWriter {
 public:
  /// Seven bits in each byte, lowest first. The top bit says that another byte follows.
  void number(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }
  /// As the numbers 0, 1, 2, 3 for 0, -1, 1, -2.
  void signed_number(int64_t value) { number(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63)); }
  /// Eight bytes, lowest first.
  void word(uint64_t value);
  void raw(std::string_view bytes) { bytes_ += bytes; }
  /// The length, and then the bytes.
  void text(std::string_view bytes) {
    number(bytes.size());
    raw(bytes);
  }
  /// Appends a checksum of all that has been written.
  void seal(uint64_t seed = 0);

  std::string_view bytes() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Thrown by readers of stored data.
struct Malformed {
  const char* reason;
};

inline void require(bool is_sound, const char* reason) {
  if (!is_sound) throw Malformed{reason};
}

/// Reads what a ByteWriter wrote. It throws Malformed rather than pass the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  uint64_t number() {
    if (rest_.empty() || static_cast<uint8_t>(rest_.front()) >= 0x80) return long_number();
    const auto value = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }
  uint64_t number_below(uint64_t end) {
    const uint64_t value = number();
    require(value < end, "a number is out of range");
    return value;
  }
  int64_t signed_number() {
    const uint64_t value = number();
    return static_cast<int64_t>(value >> 1 ^ (0 - (value & 1)));
  }
  /// The length of a list whose items take at least a byte each, so memory for that many is safe to reserve.
  size_t count() { return number_below(rest_.size()); }
  uint64_t word();
  std::string_view raw(size_t size);
  std::string_view text() { return raw(count()); }
  /// Checks and drops the checksum at the end. To be called before anything is read.
  void unseal(uint64_t seed = 0);

  std::string_view rest() const { return rest_; }

 private:
  uint64_t long_number();

  std::string_view rest_;
};

}  // namespace lp
