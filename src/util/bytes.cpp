#include "util/bytes.h"

#include "util/hash.h"

namespace lp {
namespace {

constexpr size_t word_bytes = 8;

}  // namespace

void ByteWriter::word(uint64_t value) {
  for (size_t i = 0; i < word_bytes; ++i) bytes_.push_back(static_cast<char>(value >> 8 * i));
}

void ByteWriter::seal(uint64_t seed) { word(hash_bytes(bytes_.data(), bytes_.size(), seed)); }

uint64_t ByteReader::long_number() {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<uint8_t>(raw(1).front());
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  throw Malformed{"a number is too long"};
}

uint64_t ByteReader::word() {
  uint64_t value = 0;
  for (unsigned i = 0; const char byte : raw(word_bytes)) value |= uint64_t{static_cast<uint8_t>(byte)} << 8 * i++;
  return value;
}

std::string_view ByteReader::raw(size_t size) {
  require(size <= rest_.size(), "it ends too early");
  const std::string_view bytes = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return bytes;
}

void ByteReader::unseal(uint64_t seed) {
  const std::string_view contents = raw(rest_.size() - word_bytes);
  require(word() == hash_bytes(contents.data(), contents.size(), seed), "its checksum is wrong");
  rest_ = contents;
}

}  // namespace lp
