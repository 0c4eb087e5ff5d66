#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "gallium/jit/routine.h"

namespace lp::jit {

/// What a back end has encoded.
struct CodeImage {
  std::string_view name;
  std::span<const std::byte> bytes;
  size_t entry;  ///< The offset of the first instruction.
  size_t frame_size;
  unsigned lanes;
  bool suspends;
};

/// Copies the image to pages of its own and seals them. Null if the system refuses.
std::unique_ptr<Routine> load_routine(const CodeImage& image);

}  // namespace lp::jit
