#pragma once

// Scalar conversions of rows of uncompressed texels. They define the results that generated code must reproduce.
// Host memory needs no alignment. A description need not come from the table: see layouts.h.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "gallium/format/format.h"

namespace lp::format {

using FloatColor = std::array<float, 4>;
/// Signed formats hold two's complement here.
using IntegerColor = std::array<uint32_t, 4>;

/// Decodes sRGB. Integer channels are converted by value.
void unpack_float(const Description& layout, const void* source, std::span<FloatColor> colors);
/// Clamps to what the channels can hold and rounds to nearest even. Encodes sRGB.
void pack_float(const Description& layout, void* destination, std::span<const FloatColor> colors);

/// For integer formats.
void unpack_integer(const Description& layout, const void* source, std::span<IntegerColor> colors);
/// Clamps to what the channels can hold. `is_signed` says how `colors` are meant.
void pack_integer(const Description& layout, void* destination, std::span<const IntegerColor> colors, bool is_signed);

/// One texel from the bits of four floats, or for an integer format of four integers that have its signedness.
void pack_color(const Description& layout, void* destination, const IntegerColor& bits);

void unpack_depth(const Description& layout, const void* source, std::span<float> depths);
/// Keeps the stencil of a combined format. Floating-point depth is not clamped.
void pack_depth(const Description& layout, void* destination, std::span<const float> depths);

void unpack_stencil(const Description& layout, const void* source, std::span<uint8_t> stencils);
/// Keeps the depth of a combined format.
void pack_stencil(const Description& layout, void* destination, std::span<const uint8_t> stencils);

}  // namespace lp::format
