#pragma once

#include <cstddef>
#include <cstdint>

namespace lp {

/// XXH3: the same value on every machine.
uint64_t hash_bytes(const void* data, size_t size, uint64_t seed = 0);

}  // namespace lp
