#include "gallium/lanepipe/texel/vertex_fetch.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "gallium/format/numeric.h"
#include "gallium/lanepipe/texel/rig.h"
#include "util/bits.h"

namespace lp::driver {
namespace {

using namespace jit;
using pipe::VertexConversion;
using pipe::VertexFormat;
using pipe::VertexType;

template <typename T>
T element_at(const std::byte* element, unsigned index) {
  T value;
  std::memcpy(&value, element + index * sizeof(T), sizeof(T));
  return value;
}

double convert_integer(int64_t value, unsigned bits, bool is_signed, VertexConversion conversion) {
  const auto number = static_cast<double>(value);
  if (conversion == VertexConversion::scaled || conversion == VertexConversion::integer) return number;
  if (!is_signed) return number / format::max_unsigned(bits);
  if (conversion == VertexConversion::normalized_legacy) return (2 * number + 1) / format::max_unsigned(bits);
  return std::max(number / format::max_unsigned(bits - 1), -1.0);
}

double expected_component(const VertexFormat& format, const std::byte* element, unsigned c) {
  if (c >= format.count) return c == 3;
  if (format.bgra && c % 2 == 0) c = 2 - c;
  const auto integer = [&](auto value) {
    return convert_integer(value, 8 * sizeof(value), std::is_signed_v<decltype(value)>, format.conversion);
  };
  const unsigned bits = c == 3 ? 2 : 10;
  const auto at_top = [&] { return element_at<uint32_t>(element, 0) << (32 - bits - 10 * c); };
  switch (format.type) {
    case VertexType::i8: return integer(element_at<int8_t>(element, c));
    case VertexType::u8: return integer(element_at<uint8_t>(element, c));
    case VertexType::i16: return integer(element_at<int16_t>(element, c));
    case VertexType::u16: return integer(element_at<uint16_t>(element, c));
    case VertexType::i32: return integer(element_at<int32_t>(element, c));
    case VertexType::u32: return integer(element_at<uint32_t>(element, c));
    case VertexType::f16: return format::half_to_float(element_at<uint16_t>(element, c));
    case VertexType::f32: return element_at<float>(element, c);
    case VertexType::f64: return static_cast<float>(element_at<double>(element, c));
    case VertexType::fixed: return element_at<int32_t>(element, c) / 65536.0;
    case VertexType::i10_10_10_2:
      return convert_integer(static_cast<int32_t>(at_top()) >> (32 - bits), bits, true, format.conversion);
    case VertexType::u10_10_10_2: return convert_integer(at_top() >> (32 - bits), bits, false, format.conversion);
    default: return format::ufloat_to_float(element_at<uint32_t>(element, 0) >> 11 * c & 2047, c == 2 ? 10 : 11);
  }
}

std::vector<VertexFormat> all_formats() {
  std::vector<VertexFormat> formats{{VertexType::uf11_11_10, 3},
                                    {VertexType::u8, 4, VertexConversion::normalized, true}};
  for (uint8_t conversion = 0; conversion < 4; ++conversion) {
    for (uint8_t type = 0; type < static_cast<uint8_t>(VertexType::uf11_11_10); ++type) {
      VertexFormat format{VertexType{type}, 4, VertexConversion{conversion}};
      const bool packed = format.type >= VertexType::i10_10_10_2;
      if (format.type >= VertexType::f16 && conversion > (packed ? 2 : 0)) continue;
      format.bgra = packed && conversion == 1;
      for (; format.count >= (packed ? 4 : 1); --format.count) formats.push_back(format);
    }
  }
  return formats;
}

void check_fetch(const VertexFormat& format, Target target, std::mt19937& random) {
  const unsigned stride = format.bytes() + random() % 4;
  const bool has_slack = random() % 2;
  const unsigned bytes = 31 * stride + std::max(format.bytes(), has_slack ? 16U : 0);
  const FencedMemory array(bytes);
  for (unsigned i = 0; i < bytes; ++i) array.data()[i] = static_cast<std::byte>(random());
  std::array<uint32_t, 16> offsets{0, 31 * stride};
  for (unsigned lane = 2; lane < 16; ++lane) offsets[lane] = random() % 32 * stride;
  const tgsi::ComponentMask wanted = random() % 2 ? 15 : random() % 16;

  Builder b("fetch", target);
  const Components fetched =
      emit_vertex_fetch(b, format, b.argument<Ptr>(0), b.load_lanes<I32>(b.argument<Ptr>(1)), wanted, has_slack);
  for (int64_t c = 0; c < 4; ++c) b.store_lanes(b.argument<Ptr>(2) + 64 * c, fetched[c]);
  const auto routine = b.finish();
  const FloatMode mode;
  Block result{};
  (*routine)(array.data(), &offsets, &result);

  for (const unsigned c : SetBits(wanted)) {
    for (unsigned lane = 0; lane < target.lanes; ++lane) {
      const double expected = expected_component(format, array.data() + offsets[lane], c);
      const auto value = std::bit_cast<float>(result[c][lane]);
      if (format.conversion == VertexConversion::integer) {
        ASSERT_EQ(result[c][lane], static_cast<uint32_t>(static_cast<int64_t>(expected)));
      } else if (std::isnan(expected)) {
        ASSERT_TRUE(std::isnan(value));
      } else if (value != expected) {
        ASSERT_NEAR(value, expected, std::abs(expected) * 3e-7);
      }
    }
  }
}

TEST(VertexFetch, ConvertsEveryFormatAndStaysInItsArray) {
  std::mt19937 random(1);
  for (const VertexFormat& format : all_formats()) {
    SCOPED_TRACE(testing::PrintToString(format));
    for (const Target target : all_targets()) check_fetch(format, target, random);
  }
}

TEST(VertexFetch, KeepsTheBitsOfRawDoubles) {
  using Words = std::array<uint32_t, 4>;
  const Words element{1, 0x7ff00001, 3, 4};
  for (const uint8_t count : {1, 2}) {
    Builder b("raw");
    const Components fetched =
        emit_vertex_fetch(b, {VertexType::f64, count, VertexConversion::raw}, b.argument<Ptr>(0), 0);
    for (int64_t c = 0; c < 4; ++c) b.store(b.argument<Ptr>(1) + 4 * c, extract(fetched[c], 0));
    Words result{};
    (*b.finish())(&element, &result);
    EXPECT_EQ(result, count == 2 ? element : (Words{1, 0x7ff00001}));
  }
}

}  // namespace
}  // namespace lp::driver
