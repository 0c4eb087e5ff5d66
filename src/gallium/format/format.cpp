#include "gallium/format/format.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "gallium/format/layouts.h"

namespace lp::format {
namespace {

constexpr size_t format_count = static_cast<size_t>(Format::count);

constexpr Description srgb(Description layout) {
  layout.srgb = true;
  return layout;
}

constexpr Description shared_exponent() {
  Description layout = packed(ChannelType::ufloat, "rgbx", {9, 9, 9, 5});
  layout.encoding = Encoding::shared_exponent;
  return layout;
}

constexpr Description compressed(Description layout, Encoding encoding, uint8_t width, uint8_t height,
                                 uint8_t block_bytes, Format decoded) {
  layout.bytes = block_bytes;
  layout.block_width = width;
  layout.block_height = height;
  layout.encoding = encoding;
  layout.decoded = decoded;
  return layout;
}

constexpr auto descriptions = [] {
  using enum ChannelType;
  std::array<Description, format_count> table{};
  const auto row = [&table](Format format) -> Description& { return table[static_cast<size_t>(format)]; };
#define LP_FORMAT(name, ...) row(Format::name) = __VA_ARGS__;
#define LP_COMPRESSED_FORMAT(name, encoding, width, height, block_bytes, decoded) \
  row(Format::name) = compressed(row(Format::decoded), Encoding::encoding, width, height, block_bytes, Format::decoded);
#include "gallium/format/formats.def"
#undef LP_COMPRESSED_FORMAT
#undef LP_FORMAT
  return table;
}();

/// Characters and not pointers, which would each need a relocation.
constexpr char names[format_count][24] = {
    "none",
#define LP_FORMAT(name, ...) #name,
#define LP_COMPRESSED_FORMAT LP_FORMAT
#include "gallium/format/formats.def"
#undef LP_COMPRESSED_FORMAT
#undef LP_FORMAT
};

/// For each format, the one that differs from it only in the sRGB curve; or itself.
constexpr auto twins = [] {
  std::array<Format, format_count> table{};
  for (size_t i = 0; i < format_count; ++i) table[i] = static_cast<Format>(i);
  for (size_t i = 0; i < format_count; ++i) {
    Description linear = descriptions[i];
    if (!std::exchange(linear.srgb, false)) continue;
    linear.decoded = table[static_cast<size_t>(linear.decoded)];
    for (size_t other = 0; other < i; ++other) {
      if (descriptions[other].bytes != linear.bytes || descriptions[other] != linear) continue;
      table[other] = static_cast<Format>(i);
      table[i] = static_cast<Format>(other);
    }
  }
  return table;
}();

Format twin(Format format, bool srgb) {
  return describe(format).srgb == srgb ? format : twins[static_cast<size_t>(format)];
}

}  // namespace

int Description::source_of(unsigned channel) const {
  const auto* found = std::find(swizzle.begin(), swizzle.end(), static_cast<Swizzle>(channel));
  return found == swizzle.end() ? -1 : static_cast<int>(found - swizzle.begin());
}

const Description& describe(Format format) { return descriptions[static_cast<size_t>(format)]; }

std::string_view name(Format format) { return names[static_cast<size_t>(format)]; }

Format find(const Description& description) {
  const auto* found = std::find(descriptions.begin(), descriptions.end(), description);
  return found == descriptions.end() ? Format::none : static_cast<Format>(found - descriptions.begin());
}

Format to_linear(Format format) { return twin(format, false); }

Format to_srgb(Format format) { return twin(format, true); }

Format to_stencil(Format format) {
  switch (format) {
    case Format::z24_unorm_s8_uint: return Format::x24s8_uint;
    case Format::z32_float_s8x24_uint: return Format::x32_s8x24_uint;
    default: return format;
  }
}

}  // namespace lp::format
