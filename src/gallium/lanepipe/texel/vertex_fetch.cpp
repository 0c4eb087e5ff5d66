#include "gallium/lanepipe/texel/vertex_fetch.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "gallium/format/layouts.h"
#include "gallium/format/numeric.h"
#include "util/bits.h"

namespace lp::driver {
namespace {

using namespace jit;
using format::ChannelType;
using pipe::VertexConversion;
using pipe::VertexType;

/// Room for four doubles.
using ElementWords = std::array<U32, 8>;

/// Reads fewer than four bytes through the aligned words that hold them, which cannot reach into another page.
U32 read_short_element(Builder& b, Ptr base, I32 offset, unsigned bytes) {
  const I32 misalignment(low_word(U64(base.value())) & 3);
  const Ptr aligned = base + -misalignment;
  const I32 first = offset + misalignment;
  const I32 shift = (first & 3) << 3;
  const U32 low = b.gather<U32>(aligned, first & ~3) >> shift;
  if (bytes == 1) return low;
  Var<U32> element(b, low);
  const Bool straddles = (first & 3) > I32(4 - bytes);
  b.when(any(straddles), [&] { element = low | b.gather<U32>(aligned + 4, first & ~3, straddles) << (32 - shift); });
  return element;
}

/// Reads the words in the set `wanted`.
ElementWords read_element(Builder& b, Ptr base, I32 offset, unsigned bytes, unsigned wanted, bool has_slack) {
  if (has_slack) bytes = std::max(bytes, 16U);
  if (bytes == 16 && std::popcount(wanted) > 2) {
    const std::array<U32, 4> quad = b.gather_quad(base, offset);
    return {quad[0], quad[1], quad[2], quad[3]};
  }
  if (bytes < 4) return {read_short_element(b, base, offset, bytes)};
  ElementWords words;
  for (unsigned word = 0; 4 * word < bytes; ++word) {
    if (!(wanted >> word & 1)) continue;
    const unsigned left = bytes - 4 * word;
    if (left >= 8 && (wanted >> word & 2)) {
      std::tie(words[word], words[word + 1]) = b.gather_pair(base + int64_t{4} * word, offset);
      ++word;
    } else {
      // A last half word is read together with the half before it.
      const unsigned overlap = 4 - std::min(left, 4U);
      words[word] = b.gather<U32>(base + int64_t{4 * word - overlap}, offset) >> (8 * overlap);
    }
  }
  return words;
}

/// The fields of any element but one of doubles. Integer fields are `sint` or `uint`, whatever becomes of them.
format::Description fields_of(VertexType type) {
  using enum ChannelType;
  switch (type) {
    case VertexType::i8: return format::array(sint, 8, "rgba");
    case VertexType::u8: return format::array(uint, 8, "rgba");
    case VertexType::i16: return format::array(sint, 16, "rgba");
    case VertexType::u16: return format::array(uint, 16, "rgba");
    case VertexType::i32:
    case VertexType::fixed: return format::array(sint, 32, "rgba");
    case VertexType::u32: return format::array(uint, 32, "rgba");
    case VertexType::f16: return format::array(sfloat, 16, "rgba");
    case VertexType::i10_10_10_2: return format::packed(sint, "rgba", {10, 10, 10, 2});
    case VertexType::u10_10_10_2: return format::packed(uint, "rgba", {10, 10, 10, 2});
    case VertexType::uf11_11_10: return format::packed(ufloat, "rgb", {11, 11, 10});
    default: return format::array(sfloat, 32, "rgba");
  }
}

/// GL 4.6, section 2.3.5.1, and for the legacy rule GL 3.3, table 2.9.
U32 convert_field(const pipe::VertexFormat& format, format::Channel field, U32 bits) {
  const bool is_signed = field.type == ChannelType::sint;
  if (!is_signed && field.type != ChannelType::uint) return decode_channel(field, bits);
  const F32 whole = !is_signed && field.bits == 32 ? to_f32(bits) : to_f32(I32(bits));
  if (format.type == VertexType::fixed) return as<U32>(whole * 0x1p-16F);
  if (format.conversion == VertexConversion::integer) return bits;
  if (format.conversion == VertexConversion::scaled) return as<U32>(whole);
  if (is_signed && format.conversion == VertexConversion::normalized_legacy)
    return as<U32>(fma(whole, 2.0F, 1.0F) * (1 / static_cast<float>(format::max_unsigned(field.bits))));
  field.type = is_signed ? ChannelType::snorm : ChannelType::unorm;
  return decode_channel(field, bits);
}

}  // namespace

Components emit_vertex_fetch(Builder& b, const pipe::VertexFormat& format, Ptr base, I32 offset,
                             tgsi::ComponentMask wanted, bool has_slack) {
  if (format.conversion == VertexConversion::raw) {
    const auto words = static_cast<uint8_t>(std::min(format.bytes() / 4, 4U));
    const Components bits =
        emit_vertex_fetch(b, {VertexType::u32, words, VertexConversion::integer}, base, offset, wanted, has_slack);
    return {bits[0], bits[1], bits[2], words == 4 ? bits[3] : 0};
  }
  const format::Description layout = fields_of(format.type);
  const bool doubles = format.type == VertexType::f64;
  const unsigned present = wanted & format::max_unsigned(std::min(format.count, layout.channel_count));
  const auto field_of = [&](unsigned c) { return layout.channels[format.bgra && c % 2 == 0 ? 2 - c : c]; };

  unsigned wanted_words = 0;
  for (const unsigned c : SetBits(present)) wanted_words |= doubles ? 3 << 2 * c : 1 << field_of(c).shift / 32;
  const ElementWords words =
      present ? read_element(b, base, offset, format.bytes(), wanted_words, has_slack) : ElementWords{};

  Components result{0, 0, 0, format.conversion == VertexConversion::integer ? U32(1) : as<U32>(F32(1.0F))};
  for (const unsigned c : SetBits(present)) {
    if (doubles) {
      result[c] = as<U32>(to_f32(as<F64>(join_words(words[2 * c], words[2 * c + 1]))));
    } else {
      const U32 bits = extract_channel(field_of(c), {words[0], words[1], words[2], words[3]});
      result[c] = convert_field(format, field_of(c), bits);
    }
  }
  return result;
}

}  // namespace lp::driver
