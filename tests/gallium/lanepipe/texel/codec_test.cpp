#include "gallium/lanepipe/texel/codec.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

#include "gallium/lanepipe/texel/rig.h"

namespace lp::driver {
namespace {

using namespace jit;
using format::Format;
using Words = std::array<uint32_t, 4>;
using Codec = Components (*)(const format::Description&, const Components&);

std::vector<Format> stored_formats() {
  std::vector<Format> formats;
  for (unsigned index = 1; index < static_cast<unsigned>(Format::count); ++index) {
    const format::Description& layout = format::describe(static_cast<Format>(index));
    if (!layout.is_compressed() && std::has_single_bit(layout.bytes)) formats.push_back(static_cast<Format>(index));
  }
  return formats;
}

/// Runs `codec` on 256 vectors of `input(lane's serial number)`, and lets `check` see each input with its output.
void run_codec(Codec codec, Format format, FunctionRef<Words(unsigned)> input, FunctionRef<void(Words, Words)> check) {
  for (const Target target : all_targets()) {
    Builder b("codec", target);
    Components values;
    for (int64_t c = 0; c < 4; ++c) values[c] = b.load_lanes<U32>(b.argument<Ptr>(0) + 64 * c);
    values = codec(format::describe(format), values);
    for (int64_t c = 0; c < 4; ++c) b.store_lanes(b.argument<Ptr>(1) + 64 * c, values[c]);
    const auto routine = b.finish();
    const FloatMode mode;
    for (unsigned first = 0; first < 256 && !testing::Test::HasFailure(); first += target.lanes) {
      Block in{};
      Block out{};
      for (unsigned lane = 0; lane < target.lanes; ++lane) {
        const Words words = input(first + lane);
        for (unsigned c = 0; c < 4; ++c) in[c][lane] = words[c];
      }
      (*routine)(&in, &out);
      for (unsigned i = 0; i < target.lanes; ++i)
        check({in[0][i], in[1][i], in[2][i], in[3][i]}, {out[0][i], out[1][i], out[2][i], out[3][i]});
    }
  }
}

TEST(Codec, DecodesEveryFormatAsScalarCodeDoes) {
  std::mt19937 random(1);
  for (const Format format : stored_formats()) {
    const format::Description& layout = format::describe(format);
    const auto input = [&](unsigned serial) {
      Words words;
      for (uint32_t& word : words) word = random();
      words[0] = (words[0] & ~255U) | serial;
      return words;
    };
    run_codec(decode_texel, format, input, [&](Words texel, Words decoded) {
      Words expected;
      format::FloatColor color;
      format::unpack_float(layout, texel.data(), {&color, 1});
      expected = std::bit_cast<Words>(color);
      if (layout.is_integer()) format::unpack_integer(layout, texel.data(), {&expected, 1});
      ASSERT_EQ(decoded, expected) << name(format);
    });
  }
}

TEST(Codec, EncodesEveryFormatAsScalarCodeDoes) {
  using Limits = std::numeric_limits<float>;
  constexpr std::array special{0.0F, 1.0F, -1.0F, 0.5F, 1e-6F, 7e4F, Limits::infinity(), Limits::quiet_NaN()};
  std::mt19937 random(2);
  for (const Format format : stored_formats()) {
    const format::Description& layout = format::describe(format);
    const auto value = [&]() -> uint32_t {
      if (layout.is_integer()) return static_cast<int32_t>(random()) >> random() % 32;
      const float ordinary = std::uniform_real_distribution<float>(-1.2F, 1.2F)(random);
      const float scaled = std::ldexp(ordinary, static_cast<int>(random() % 40) - 22);
      return std::bit_cast<uint32_t>(std::array{ordinary, ordinary, scaled, special[random() % 8]}[random() % 4]);
    };
    const auto input = [&](unsigned) { return Words{value(), value(), value(), value()}; };
    run_codec(encode_texel, format, input, [&](Words color, Words encoded) {
      Words expected{};
      const auto floats = std::bit_cast<format::FloatColor>(color);
      format::pack_float(layout, expected.data(), {&floats, 1});
      if (layout.is_integer())
        format::pack_integer(layout, expected.data(), {&color, 1}, layout.type() == format::ChannelType::sint);
      ASSERT_EQ(encoded, expected) << name(format);
    });
  }
}

TEST(Codec, AWriteMaskCoversTheChannelsOfItsComponents) {
  EXPECT_EQ(written_bits(describe(Format::b8g8r8a8_unorm), 0b1001), (Words{0xFFFF0000}));
  EXPECT_EQ(written_bits(describe(Format::r8g8b8x8_unorm), 0b0111), (Words{0xFFFFFFFF}));
  EXPECT_EQ(written_bits(describe(Format::r16g16b16a16_float), 0b0110), (Words{0xFFFF0000, 0xFFFF}));
  EXPECT_EQ(written_bits(describe(Format::a8_unorm), 0b0111), Words{});
}

}  // namespace
}  // namespace lp::driver
