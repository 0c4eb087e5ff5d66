#include "platform/drm/yuv.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace lp::platform::drm {
namespace {

constexpr int fraction_bits = 18;

/// The shares of red and blue in luma, by YuvEncoding::Matrix.
constexpr int64_t whole = 10000;
constexpr std::array<std::array<int64_t, 2>, 3> weights{{{2990, 1140}, {2126, 722}, {2627, 593}}};

constexpr int result_bits(size_t sample_bytes) { return sample_bytes == 1 ? 8 : 10; }

}  // namespace

YuvDecoder::YuvDecoder(const YuvFormat& format, const YuvEncoding& encoding) : format_(format) {
  const int shift = 8 * (format.sample_bytes - 1);
  const int64_t full = (256 << shift) - 1;
  const int64_t luma_range = encoding.full_range ? full : 219 << shift;
  const int64_t chroma_range = encoding.full_range ? full : 224 << shift;
  black_ = encoding.full_range ? 0 : 16 << shift;
  grey_ = 128 << shift;

  const int64_t white = ((int64_t{1} << result_bits(format.sample_bytes)) - 1) << fraction_bits;
  const auto scaled = [&](int64_t over, int64_t under) {
    return static_cast<int32_t>((white * over + under / 2) / under);
  };
  const auto [red, blue] = weights[static_cast<size_t>(encoding.matrix)];
  const int64_t green = whole - red - blue;
  luma_ = scaled(1, luma_range);
  v_to_red_ = scaled(2 * (whole - red), whole * chroma_range);
  u_to_blue_ = scaled(2 * (whole - blue), whole * chroma_range);
  v_to_green_ = -scaled(2 * (whole - red) * red, whole * green * chroma_range);
  u_to_green_ = -scaled(2 * (whole - blue) * blue, whole * green * chroma_range);
}

Format YuvDecoder::result_format() const {
  return format_.sample_bytes == 1 ? Format::r8g8b8a8_unorm : Format::r10g10b10a2_unorm;
}

template <typename Sample>
void YuvDecoder::decode_as(const std::array<const std::byte*, 3>& rows, std::span<uint32_t> pixels) const {
  constexpr int bits = result_bits(sizeof(Sample));
  const auto read = [&](const Samples& samples, size_t index) -> int32_t {
    Sample value = 0;
    std::memcpy(&value, rows[samples.plane] + samples.first + index * samples.step, sizeof value);
    return value;
  };
  const auto result = [](int32_t sum) -> uint32_t { return std::clamp(sum >> fraction_bits, 0, (1 << bits) - 1); };
  const int chroma_shift = std::countr_zero(format_.chroma_width);
  for (size_t x = 0; x < pixels.size(); ++x) {
    const int32_t y = (read(format_.y, x) - black_) * luma_ + (1 << (fraction_bits - 1));
    const int32_t u = read(format_.u, x >> chroma_shift) - grey_;
    const int32_t v = read(format_.v, x >> chroma_shift) - grey_;
    const uint32_t alpha = format_.alpha.step != 0 ? read(format_.alpha, x) : ~0U;
    pixels[x] = result(y + v * v_to_red_) | result(y + u * u_to_green_ + v * v_to_green_) << bits |
                result(y + u * u_to_blue_) << 2 * bits | alpha << 3 * bits;
  }
}

void YuvDecoder::decode(const std::array<const std::byte*, 3>& rows, std::span<uint32_t> pixels) const {
  if (format_.sample_bytes == 1) return decode_as<uint8_t>(rows, pixels);
  decode_as<uint16_t>(rows, pixels);
}

}  // namespace lp::platform::drm
