#include <gtest/gtest.h>

#include "gallium/format/conversion.h"
#include "gallium/lanepipe/rig.h"

namespace lp::driver {
namespace {

using pipe::Format;
using Bytes = std::vector<std::byte>;

class Rows : public Rig, public testing::Test {
 protected:
  static constexpr size_t texels = size_t{width} * height;

  static Bytes converted(Format to, Format from, const void* source) {
    Bytes result(texels * format::describe(to).bytes);
    format::convert_row(to, result.data(), from, source, texels);
    return result;
  }
  static ptrdiff_t stride(Format format) { return ptrdiff_t{width} * format::describe(format).bytes; }

  /// In two uneven parts, so that some blocks are cut.
  Bytes read_as(const pipe::Surface& surface, Format format) {
    Bytes result(stride(format) * height);
    context->read(surface, {0, 0, width, 37}, {format, result.data(), stride(format)});
    context->read(surface, {0, 37, width, height}, {format, result.data() + 37 * stride(format), stride(format)});
    return result;
  }
};

TEST_F(Rows, GeneratedConversionsGiveTheBitsOfScalarOnes) {
  constexpr std::array formats{Format::r8_unorm,     Format::r8g8b8a8_srgb,      Format::b8g8r8x8_unorm,
                               Format::r16g16_snorm, Format::r16g16b16a16_float, Format::r32g32b32a32_float};
  std::vector<float> floats(4 * texels);
  for (float& value : floats) value = random(-0.5F, 1.5F);
  for (const Format from : formats) {
    const Bytes source = converted(from, Format::r32g32b32a32_float, floats.data());
    const pipe::Surface original = make_surface(from);
    context->write(original, whole, {from, source.data(), stride(from)});
    for (const Format to : formats) {
      SCOPED_TRACE(std::string(format::name(from)) + " to " + std::string(format::name(to)));
      const Bytes expected = converted(to, from, source.data());
      const pipe::Surface written = make_surface(to), copied = make_surface(to);
      context->write(written, whole, {from, source.data(), stride(from)});
      context->copy(copied, 0, 0, original, whole, pipe::Aspects::all);
      EXPECT_TRUE(read_as(original, to) == expected);
      EXPECT_TRUE(read_as(written, to) == expected);
      EXPECT_TRUE(read_as(copied, to) == expected);
    }
  }
}

TEST_F(Rows, ThreeChannelsGiveTheBitsOfTheGeneralConversion) {
  std::vector<float> floats(4 * texels);
  for (float& value : floats) value = random(-0.5F, 1.5F);
  const auto generally = [](Format to, Format from, const Bytes& source) {
    Bytes result(texels * format::describe(to).bytes);
    format::convert_row(format::describe(to), result.data(), format::describe(from), source.data(), texels);
    return result;
  };
  for (const Format host : {Format::r8g8b8_unorm, Format::r16g16b16_float, Format::r32g32b32_float}) {
    const Bytes source = converted(host, Format::r32g32b32a32_float, floats.data());
    for (const Format stored : {Format::b8g8r8a8_unorm, Format::r16g16b16x16_float, Format::r32g32b32a32_float}) {
      SCOPED_TRACE(std::string(format::name(host)) + " to " + std::string(format::name(stored)));
      const pipe::Surface surface = make_surface(stored);
      context->write(surface, whole, {host, source.data(), stride(host)});
      const Bytes expected = generally(stored, host, source);
      EXPECT_TRUE(read_as(surface, stored) == expected);
      EXPECT_TRUE(read_as(surface, host) == generally(host, stored, expected));
    }
  }
}

}  // namespace
}  // namespace lp::driver
