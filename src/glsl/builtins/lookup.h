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
inline constexpr Flags gathers = 1 << 9;
inline constexpr Flags component = 1 << 10;  ///< Of a gather without a reference.
inline constexpr Flags offsets = 1 << 11;    ///< One for each texel of a gather.
inline constexpr Flags query_lod = 1 << 12;
inline constexpr Flags levels = 1 << 13;
inline constexpr Flags samples = 1 << 14;

void list_signatures(std::string_view samplers, Flags flags, SignatureSink add);
Term expand(const BuiltinCall& call, Flags flags);
/// A gather whose offset, if it has one, may be an array of four.
Term gather_with_offsets(Emitter& emit, std::span<Expr*, Texture::operand_count> operands);

}  // namespace lp::glsl::lookup
