#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace lp::glsl {

/// A hash table for names, which must outlive it. Each word of a shader is looked up in several of these, and with
/// std::unordered_map that would be the largest cost of compiling. Nothing is ever removed, and values move when it
/// grows.
template <typename T>
class NameMap {
 public:
  /// Null if the name has no value.
  const T* find(std::string_view name) const {
    const Entry& entry = entries_[position(name, hash_of(name))];
    return entry.hash != 0 ? &entry.value : nullptr;
  }
  T* find(std::string_view name) { return const_cast<T*>(std::as_const(*this).find(name)); }

  /// A copy of the value, or else a default one.
  T get(std::string_view name) const { return entries_[position(name, hash_of(name))].value; }

  /// Gives a new name a default value.
  T& operator[](std::string_view name) {
    if (2 * count_ == entries_.size()) grow();
    const uint32_t hash = hash_of(name);
    Entry& entry = entries_[position(name, hash)];
    if (entry.hash == 0) {
      entry = {name.data(), static_cast<uint32_t>(name.size()), hash};
      ++count_;
    }
    return entry.value;
  }

  /// Calls `visit(name, value)`, in no particular order.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const Entry& entry : entries_) {
      if (entry.hash != 0) visit(entry.name(), entry.value);
    }
  }

 private:
  struct Entry {
    const char* text = nullptr;
    uint32_t size = 0;
    uint32_t hash = 0;  ///< 0: the entry is free.
    T value = {};

    std::string_view name() const { return {text, size}; }
  };

  template <typename Word>
  static uint64_t load(const char* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  static uint64_t scramble(uint64_t bits) {
    const auto product = __extension__ static_cast<unsigned __int128>(bits) * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product ^ product >> 64);
  }

  /// Never 0. Loads overlap, so that there is no loop over the last bytes.
  static uint32_t hash_of(std::string_view name) {
    const char* const text = name.data();
    const size_t size = name.size();
    uint64_t bits = size;
    if (size >= 8) {
      for (size_t at = 0; at + 8 < size; at += 8) bits = scramble(bits ^ load<uint64_t>(text + at));
      bits ^= load<uint64_t>(text + size - 8);
    } else if (size >= 4) {
      bits ^= load<uint32_t>(text) << 32 | load<uint32_t>(text + size - 4);
    } else if (size > 0) {
      bits ^= load<uint8_t>(text) << 8 | load<uint8_t>(text + size / 2) << 16 | load<uint8_t>(text + size - 1) << 24;
    }
    return static_cast<uint32_t>(scramble(bits)) | 1U << 31;
  }

  /// Of the name's entry, or of the free one where it would go.
  size_t position(std::string_view name, uint32_t hash) const {
    const size_t mask = entries_.size() - 1;
    size_t at = hash & mask;
    while (entries_[at].hash != 0 && (entries_[at].hash != hash || entries_[at].name() != name)) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    for (Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.hash != 0) entries_[position(entry.name(), entry.hash)] = std::move(entry);
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(32);  ///< A power of two, and at most half in use.
  size_t count_ = 0;
};

}  // namespace lp::glsl
