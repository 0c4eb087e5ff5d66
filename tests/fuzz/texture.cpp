// The decoders of compressed textures, and the encoders on what they give. An input is a byte each for the format, the
// width and the height, and then blocks.

#include <vector>

#include "gallium/format/compressed.h"
#include "target.h"

namespace lp::fuzz {
namespace {

std::vector<format::Format> compressed_formats() {
  std::vector<format::Format> formats;
  for (unsigned i = 0; i < static_cast<unsigned>(format::Format::count); ++i) {
    if (format::describe(format::Format(i)).is_compressed()) formats.push_back(format::Format(i));
  }
  return formats;
}

}  // namespace

void test(std::string_view input) {
  static const std::vector<format::Format> formats = compressed_formats();
  const format::Format packed = formats[take_byte(input) % formats.size()];
  const format::Format plain = format::describe(packed).decoded;
  const unsigned width = take_byte(input) % 16 + 1, height = take_byte(input) % 16 + 1;

  // Both have the exact size, so that a sanitizer sees any access past them.
  std::vector<char> blocks(format::image_bytes(packed, width, height));
  std::vector<char> texels(format::image_bytes(plain, width, height));
  input.copy(blocks.data(), blocks.size());
  const size_t block_row = format::image_bytes(packed, width, 1), texel_row = format::image_bytes(plain, width, 1);
  format::decompress(packed, {texels.data(), texel_row}, {blocks.data(), block_row}, width, height);
  if (format::can_compress(packed)) {
    format::compress(packed, {blocks.data(), block_row}, {texels.data(), texel_row}, width, height);
  }
}

}  // namespace lp::fuzz
