#pragma once

// The codecs of single compressed blocks (Khronos Data Format Specification). Any bits decode to something.
// Texels go row by row.

#include <array>
#include <cstdint>

namespace lp::format {

__extension__ using Bits128 = unsigned __int128;
using Rgba8 = std::array<uint8_t, 4>;
using RgbxHalf = std::array<uint16_t, 4>;
/// One channel of the texels of a block. Signed channels hold negative numbers.
using Plane = std::array<int32_t, 16>;

/// How an S3TC colour block reads when its first endpoint is not the greater one.
enum class LowMode : uint8_t { four_colors, black, transparent };

void decode_s3tc_color(uint64_t block, LowMode mode, Rgba8* texels);
uint64_t encode_s3tc_color(const Rgba8* texels, LowMode mode);

/// The alpha of DXT3.
Plane decode_nibbles(uint64_t block);
uint64_t encode_nibbles(const Plane& values);

/// A channel of RGTC, or the alpha of DXT5.
Plane decode_ramp(uint64_t block, bool is_signed);
uint64_t encode_ramp(const Plane& values);

void decode_etc2_color(uint64_t block, bool punchthrough, Rgba8* texels);
Plane decode_etc2_alpha(uint64_t block);
/// Widens the 11 bits to 16.
Plane decode_eac(uint64_t block, bool is_signed);

void decode_bptc(Bits128 block, Rgba8* texels);
Bits128 encode_bptc(const Rgba8* texels);

void decode_bptc_float(Bits128 block, bool is_signed, RgbxHalf* texels);
Bits128 encode_bptc_float(const RgbxHalf* texels, bool is_signed);

void decode_fxt1(Bits128 block, Rgba8* texels);
Bits128 encode_fxt1(const Rgba8* texels, bool has_alpha);

/// The low dynamic range profile, to 8 bits. What it cannot decode is magenta.
void decode_astc(Bits128 block, unsigned width, unsigned height, bool srgb, Rgba8* texels);

}  // namespace lp::format
