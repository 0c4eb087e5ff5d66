#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "glsl/link/program.h"

namespace lp::glsl {

/// A hash of the compiler's source code. Serialized IR means something only to a compiler with the same one.
extern const uint64_t compiler_id;

/// The same bytes for the same program.
std::string serialize(const Program& program);

/// Gives a program that has passed the validator, whatever the bytes are; or else null, and the cause in `error`.
std::unique_ptr<Program> deserialize(std::string_view bytes, std::string& error);

}  // namespace lp::glsl
