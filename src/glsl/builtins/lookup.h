#pragma once

// The texture functions, whose parameters follow from a sampler and a few flags.

#include "glsl/builtins/functions.h"

namespace lp::glsl::lookup {

using Flags = uint16_t;
inline constexpr Flags plain = 1 << 0;
inline constexpr Flags bias = 1 << 1;  ///< A fragment shader may add one.
inline constexpr Flags lod = 1 << 2;
inline constexpr Flags gradient = 1 << 3;
inline constexpr Flags fetch = 1 << 4;
inline constexpr Flags size = 1 << 5;
inline constexpr Flags project = 1 << 6;
inline constexpr Flags offset = 1 << 7;
inline constexpr Flags wide = 1 << 8;  ///< A comparison gives a vec4, as it did before GLSL 1.30.

/// Takes the parameters, and whether only fragment shaders have the overload.
using SignatureSink = FunctionRef<void(std::span<const Parameter>, bool)>;

void list_signatures(std::string_view samplers, Flags flags, SignatureSink add);
Term expand(const BuiltinCall& call, Flags flags);

}  // namespace lp::glsl::lookup
