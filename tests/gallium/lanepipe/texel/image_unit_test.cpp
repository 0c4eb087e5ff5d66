#include "gallium/lanepipe/texel/image_unit.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "gallium/lanepipe/texel/rig.h"
#include "gallium/lanepipe/texel/target.h"

namespace lp::driver {
namespace {

using namespace jit;
using format::Format;
using tgsi::TextureTarget;
using Words = std::array<uint32_t, 4>;

struct Operands {
  ImageDescriptor descriptor;
  Block position{};  ///< The sample comes last.
  Block value{};
};

using Action = Components (*)(const ImageUnit&, const ImagePosition&, const Components&);

Block run(Target target, const ImageKey& key, const Operands& operands, Action action) {
  Builder b("image", target);
  b.for_range(0, block_texels, b.lanes(), [&](U32 lane) {
    const auto rows = [&](int64_t offset) {
      Components words;
      for (int64_t c = 0; c < 4; ++c) words[c] = b.load_lanes<U32>(b.argument<Ptr>(0).at(lane, 4) + offset + 64 * c);
      return words;
    };
    const Components place = rows(offsetof(Operands, position));
    const Components result = action(ImageUnit(b, key, b.argument<Ptr>(0)), {{place[0], place[1], place[2]}, place[3]},
                                     rows(offsetof(Operands, value)));
    for (int64_t c = 0; c < 4; ++c) b.store_lanes(b.argument<Ptr>(1).at(lane, 4) + 64 * c, result[c]);
  });
  const FloatMode mode;
  Block result{};
  (*b.finish())(&operands, &result);
  return result;
}

Components exchange(const ImageUnit& image, const ImagePosition& position, const Components& value) {
  const Components old = image.load(position);
  image.store(position, value);
  return old;
}

Components add_atomically(const ImageUnit& image, const ImagePosition& position, const Components& value) {
  return {image.atomic(position, {Atomic::add, value[0]})};
}

Words words_of(const Block& block, unsigned lane) {
  return {block[0][lane], block[1][lane], block[2][lane], block[3][lane]};
}

struct TextureImage {
  TextureImage(TextureTarget declared, const pipe::TextureShape& shape)
      : target(declared),
        texture(std::make_shared<TestTexture>(shape)),
        view{.texture = texture, .format = shape.format, .layer_count = shape.layers} {}

  ImageKey key() const { return make_image_key(target, view, &texture->layout()); }
  ImageDescriptor descriptor() const { return make_image_descriptor(view, texture->memory(), texture->layout()); }

  TextureTarget target;
  std::shared_ptr<TestTexture> texture;
  pipe::ImageView view;
};

/// Exchanges a block of texels, which may hang over the edges, and does the same to a twin with scalar code.
void check_exchange(Target target, TextureTarget declared, Format format, std::mt19937& random) {
  const bool flat = image_dimensions(declared) == 1;
  const bool multisampled = is_multisampled(declared);
  const pipe::TextureShape shape{format,
                                 20,
                                 flat ? 1U : 20U,
                                 12,
                                 uint8_t(multisampled ? 1 : 2),
                                 uint8_t(multisampled ? 4 : 1),
                                 declared == TextureTarget::tex_3d};
  TextureImage image(declared, shape);
  image.view.level = random() % shape.levels;
  image.view.first_layer = 2;
  image.view.layer_count = 3;
  image.texture->fill(random);
  TestTexture twin(shape);
  std::copy_n(image.texture->memory(), twin.layout().bytes, twin.memory());

  const LevelLayout& level = twin.layout().levels[image.view.level];
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  const Words corner{below(7) * 4 - 4 + below(2), flat ? 0 : below(6) * 4, below(4), multisampled ? below(5) : 0};
  const bool layered = tgsi::coordinate_count(declared) > (flat ? 1 : 2);
  Operands operands{image.descriptor()};
  Block expected{};
  for (unsigned lane = 0; lane < block_texels; ++lane) {
    const unsigned x = corner[0] + (flat ? lane : lane % 4);
    const unsigned y = corner[1] + (flat ? 0 : lane / 4);
    const Words position{x, flat ? corner[2] : y, corner[2], corner[3]};
    format::FloatColor color;
    for (unsigned c = 0; c < 4; ++c) {
      operands.position[c][lane] = position[c];
      color[c] = static_cast<float>(below(300)) / 256;
      operands.value[c][lane] = std::bit_cast<uint32_t>(color[c]);
    }
    const TestTexture::Place place{image.view.level, 2 + (layered ? corner[2] : 0), x, y, corner[3]};
    const bool inside = x < level.width && y < level.height && place.layer < 5 && place.sample < 4;
    const format::FloatColor blank{0, 0, 0, format::describe(format).has_alpha() ? 0.0F : 1.0F};
    for (unsigned c = 0; c < 4; ++c)
      expected[c][lane] = std::bit_cast<uint32_t>((inside ? twin.read(place) : blank)[c]);
    if (inside) twin.write(place, color);
  }
  ASSERT_EQ(run(target, image.key(), operands, exchange), expected);
  ASSERT_TRUE(std::equal(twin.memory() - memory_slack, twin.memory() + twin.layout().bytes + memory_slack,
                         image.texture->memory() - memory_slack));
}

TEST(ImageUnit, LoadsAndStoresTheTexelsThatExist) {
  using enum Format;
  std::mt19937 random(1);
  for (const Format format :
       {r8_unorm, r16_snorm, r8g8b8a8_unorm, r11g11b10_float, r16g16b16a16_float, r32g32b32a32_float}) {
    for (auto declared = static_cast<unsigned>(TextureTarget::tex_1d);
         declared <= static_cast<unsigned>(TextureTarget::ms_array_2d); ++declared) {
      SCOPED_TRACE(testing::Message() << format::name(format) << ' ' << declared);
      for (const Target target : all_targets())
        check_exchange(target, static_cast<TextureTarget>(declared), format, random);
    }
  }
}

TEST(ImageUnit, SizesCountFromTheView) {
  TextureImage cubes(TextureTarget::cube_array, {Format::r8_unorm, 20, 20, 18, 4});
  cubes.view.level = 1;
  cubes.view.first_layer = 6;
  const auto size = [](const ImageUnit& image, const ImagePosition&, const Components&) {
    return Components{image.size()[0], image.size()[1], image.size()[2], image.samples()};
  };
  EXPECT_EQ(words_of(run(default_target(), cubes.key(), {cubes.descriptor()}, size), 0), (Words{10, 10, 2, 1}));
  cubes.view.level = 4;
  EXPECT_EQ(run(default_target(), cubes.key(), {cubes.descriptor()}, size), Block{});
  EXPECT_EQ(run(default_target(), cubes.key(), {cubes.descriptor()}, exchange), Block{});
}

TEST(ImageUnit, AtomicsReachEveryGigabyteOfAReinterpretedImage) {
  TextureImage image(TextureTarget::array_2d, {Format::r8g8b8a8_uint, 8192, 8192, 14});
  image.view.format = Format::r32_uint;
  ASSERT_TRUE(image.key().huge);
  Operands operands{image.descriptor()};
  for (unsigned lane = 0; lane < block_texels; ++lane) {
    operands.position[0][lane] = operands.position[1][lane] = 8191;
    operands.position[2][lane] = lane;
    operands.value[0][lane] = lane << 8;
  }
  run(default_target(), image.key(), operands, add_atomically);
  const Block old = run(default_target(), image.key(), operands, add_atomically);
  for (unsigned layer = 0; layer < block_texels; ++layer) EXPECT_EQ(old[0][layer], layer < 14 ? layer << 8 : 0);
  EXPECT_EQ(image.texture->read({0, 13, 8191, 8191}), (format::FloatColor{0, 26, 0, 0}));
}

TEST(ImageUnit, ABufferEndsWithItsView) {
  struct Buffer : pipe::Buffer {
    Buffer() : pipe::Buffer(0) {}
  };
  const pipe::ImageView view{
      .buffer = std::make_shared<Buffer>(), .format = Format::r32g32_uint, .buffer_offset = 4, .buffer_size = 20};
  for (const Target target : all_targets()) {
    std::array<uint32_t, 7> data{10, 11, 12, 13, 14, 15, 16};
    const Operands operands{make_image_descriptor(view, reinterpret_cast<std::byte*>(&data), sizeof(data)),
                            {{{1, 2, ~0U, 1U << 29, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5}}},
                            {{{1, 2, 3, 4}, {5, 6, 7, 8}}}};
    const Block old = run(target, make_image_key(TextureTarget::buffer, view, nullptr), operands, exchange);
    EXPECT_EQ(words_of(old, 0), (Words{13, 14, 0, 1}));
    EXPECT_EQ(words_of(old, 1), (Words{0, 0, 0, 1}));
    EXPECT_EQ(data, (std::array<uint32_t, 7>{10, 11, 12, 1, 5, 15, 16}));
  }
}

}  // namespace
}  // namespace lp::driver
