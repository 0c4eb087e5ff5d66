#pragma once

// Lowered stages in the disk cache. Lowering takes about as long as compiling and linking together.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "mesa/state_tracker/lower/lower.h"

namespace lp {
class DiskCache;
}

namespace lp::gl {

/// A hash of the source code of the lowering and of TGSI.
extern const uint64_t lowering_id;

std::string serialize_lowered(const tgsi::Shader& shader);

/// Whatever the bytes are, gives valid TGSI that keeps within the interface of `stage`, or else nothing.
std::optional<tgsi::Shader> deserialize_lowered(std::string_view bytes, const glsl::LinkedStage& stage,
                                                LowerOptions options);

/// As lower_to_tgsi, unless the cache has the result. `ir` is the serialized program that has the stage.
std::optional<tgsi::Shader> lower_with_cache(const DiskCache& cache, std::string_view ir,
                                             const glsl::LinkedStage& stage, LowerOptions options, std::string& error);

}  // namespace lp::gl
