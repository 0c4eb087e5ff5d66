#pragma once

#include <string>
#include <string_view>

#include "glsl/store/build.h"

/// Program binaries, as docs/program-binaries.md describes them.
namespace lp::glsl {

/// The GLenum that names them: "LP".
inline constexpr uint32_t binary_format = 0x4C50;
inline constexpr unsigned binary_version = 2;

std::string write_binary(const Recipe& recipe, const Program& program);

/// Takes any bytes. If this build cannot use the IR, it compiles the sources again.
Build read_binary(std::string_view bytes, const DiskCache* cache = nullptr);

}  // namespace lp::glsl
