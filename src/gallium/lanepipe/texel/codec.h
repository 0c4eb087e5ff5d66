#pragma once

// Converts between stored texels and their components in lane IR, with the bits of format/pack.h.

#include <array>
#include <cstdint>

#include "gallium/format/format.h"
#include "gallium/jit/builder.h"

namespace lp::driver {

/// The 32-bit words of a texel, lowest first. A smaller texel lies in the low bits of word 0.
using TexelWords = std::array<jit::U32, 4>;
/// Four values as bits: integers for integer formats, and otherwise floats.
using Components = std::array<jit::U32, 4>;

inline unsigned word_count(const format::Description& layout) { return (layout.bytes + 3) / 4; }

/// How each word of a block of texels is held in memory.
inline jit::Element word_element(const format::Description& layout) {
  return layout.bytes == 1 ? jit::Element::u8 : layout.bytes == 2 ? jit::Element::u16 : jit::Element::word;
}

/// Red, green, blue and alpha, with sRGB decoded. Bits past the end of the texel are ignored.
Components decode_texel(const format::Description& layout, const TexelWords& words);

/// Clamps, rounds and encodes sRGB. Integers are taken to have the format's signedness. Padding is zero.
TexelWords encode_texel(const format::Description& layout, const Components& color);

/// The bits of each word that a colour write mask (bit 0 is red) lets change. With every stored component in the mask,
/// that is the whole texel, padding included.
std::array<uint32_t, 4> written_bits(const format::Description& layout, unsigned color_mask);

// The steps that those are made of.

/// The bits of one channel, at the bottom of a word. Signed channels are extended.
jit::U32 extract_channel(format::Channel channel, const TexelWords& words);
/// The value of such bits, and the reverse.
jit::U32 decode_channel(format::Channel channel, jit::U32 bits);
jit::U32 encode_channel(format::Channel channel, jit::U32 value);

/// The values of the channels, in the order in which they are stored.
Components decode_channels(const format::Description& layout, const TexelWords& words);
Components apply_swizzle(const format::Swizzles& swizzle, const Components& channels, bool integer);

}  // namespace lp::driver
