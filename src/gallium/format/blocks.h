#pragma once

// The codecs of single compressed blocks (Khronos Data Format Specification, the chapters on S3TC, RGTC and ETC2).

#include <array>
#include <cstdint>

namespace lp::format {

/// One channel of the texels of a block, row by row. Signed channels hold negative numbers.
using Plane = std::array<int32_t, 16>;
using Planes = std::array<Plane, 4>;

/// How an S3TC colour block reads when its first endpoint is not the greater one.
enum class LowMode : uint8_t { four_colors, black, transparent };

void decode_s3tc_color(uint64_t block, LowMode mode, Planes& texels);
uint64_t encode_s3tc_color(const Planes& texels, LowMode mode);

/// The alpha of DXT3.
Plane decode_nibbles(uint64_t block);
uint64_t encode_nibbles(const Plane& values);

/// A channel of RGTC, or the alpha of DXT5.
Plane decode_ramp(uint64_t block, bool is_signed);
uint64_t encode_ramp(const Plane& values);

void decode_etc2_color(uint64_t block, bool punchthrough, Planes& texels);
Plane decode_etc2_alpha(uint64_t block);
/// Widens the 11 bits to 16.
Plane decode_eac(uint64_t block, bool is_signed);

}  // namespace lp::format
