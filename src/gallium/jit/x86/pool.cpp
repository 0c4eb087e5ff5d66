#include "gallium/jit/x86/pool.h"

#include <algorithm>
#include <bit>
#include <string_view>

namespace lp::jit::x86 {

Address Pool::add(std::span<const std::byte> bytes) {
  const size_t hash = std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  const auto [entry, is_new] = offset_by_hash_.try_emplace(hash);
  uint32_t& offset = entry->second;
  if (is_new || offset % bytes.size() != 0 || !std::equal(bytes.begin(), bytes.end(), &bytes_[offset])) {
    uint32_t& next = next_[std::countr_zero(bytes.size())];
    if (next % line_bytes == 0) {
      next = bytes_.size();
      bytes_.resize(next + line_bytes);
    }
    offset = next;
    next += bytes.size();
    std::ranges::copy(bytes, &bytes_[offset]);
  }
  return {.space = Address::Space::pool, .offset = static_cast<int32_t>(offset)};
}

}  // namespace lp::jit::x86
