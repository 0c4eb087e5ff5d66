#include "gallium/lanepipe/texel/sampler.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

#include "gallium/lanepipe/texel/reference_sampler.h"
#include "gallium/lanepipe/texel/target.h"

namespace lp::driver {
namespace {

using format::Format;
using pipe::Filter;
using pipe::MipFilter;
using pipe::Wrap;
using tgsi::Op;
using tgsi::TextureTarget;
using Floats = format::FloatColor;
using Words = std::array<uint32_t, 4>;

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }
float real(uint32_t word) { return std::bit_cast<float>(word); }

Words words_of(const Block& block, unsigned lane) {
  return {block[0][lane], block[1][lane], block[2][lane], block[3][lane]};
}
Floats floats_of(const Block& block, unsigned lane) { return std::bit_cast<Floats>(words_of(block, lane)); }

template <typename T>
Block everywhere(const T& components) {
  Block block;
  for (unsigned c = 0; c < 4; ++c) block[c].fill(std::bit_cast<Words>(components)[c]);
  return block;
}

/// Coordinates that change evenly across the block.
Block ramp(const Floats& start, const Floats& along_x, const Floats& along_y) {
  Block block;
  for (unsigned lane = 0; lane < block_texels; ++lane) {
    const std::div_t pixel = std::div(static_cast<int>(lane), 4);
    for (unsigned c = 0; c < 4; ++c)
      block[c][lane] =
          bits(start[c] + along_x[c] * static_cast<float>(pixel.rem) + along_y[c] * static_cast<float>(pixel.quot));
  }
  return block;
}

Block run(const Binding& binding, Op op, const Block& coordinates, const Block& level = {},
          const Block& gradient_y = {}) {
  const TextureRoutine routine(binding.key(), op, jit::default_target(), {});
  return routine(binding.descriptor(), {{{}, coordinates, {}, {}, level, gradient_y}});
}

class Sampler : public testing::Test {
 protected:
  unsigned below(unsigned limit) { return random() % limit; }
  float between(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random); }
  Floats four_between(float low, float high) {
    return {between(low, high), between(low, high), between(low, high), between(low, high)};
  }
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  pipe::TextureShape random_shape(TextureTarget target) {
    using enum Format;
    pipe::TextureShape shape{one_of({r8g8b8a8_unorm, b8g8r8x8_unorm, r8g8b8a8_unorm, a8_unorm, l8a8_unorm,
                                     r8g8b8a8_srgb, r5g6b5_unorm, r16_snorm, r16g16b16a16_float, r32g32b32a32_float,
                                     r11g11b10_float, z16_unorm, z24_unorm_s8_uint, z32_float})};
    shape.width = 1 + below(is_cube(target) || target == TextureTarget::tex_3d ? 14 : 36);
    if (image_dimensions(target) > 1) shape.height = is_cube(target) ? shape.width : 1 + below(below(4) ? 20 : 2);
    if (below(3) == 0) {
      shape.width = std::bit_floor(shape.width);
      shape.height = std::bit_floor(shape.height);
    }
    shape.volume = target == TextureTarget::tex_3d;
    shape.layers = (is_cube(target) ? 6 : 1) * (is_array(target) || shape.volume ? 1 + below(3) : 1);
    if (target != TextureTarget::rect) shape.levels = 1 + below(std::bit_width(std::max(shape.width, shape.height)));
    return shape;
  }

  Binding random_binding() {
    using enum TextureTarget;
    const TextureTarget target =
        one_of({tex_1d, tex_2d, tex_2d, tex_2d, tex_3d, cube, rect, array_1d, array_2d, cube_array});
    Binding binding(target, random_shape(target));
    binding.texture->fill(random);
    pipe::SamplerView& view = binding.view;
    if (view.level_count > 2 && below(2)) view.first_level = 1;
    if (target == array_2d) view.first_layer = below(view.layer_count);
    view.level_count -= view.first_level;
    view.layer_count -= view.first_layer;
    if (below(4) == 0) view.swizzle[below(4)] = static_cast<format::Swizzle>(below(6));

    pipe::SamplerState& state = binding.state;
    for (Wrap& wrap : state.wrap) wrap = static_cast<Wrap>(target == rect ? 1 + below(3) : below(8));
    state.min_filter = one_of({Filter::nearest, Filter::linear, Filter::linear});
    state.mag_filter = one_of({Filter::nearest, Filter::linear, Filter::linear});
    state.mip_filter = static_cast<MipFilter>(below(3));
    state.seamless_cube = below(2);
    binding.declared.shadow = state.compare_enabled = format::describe(view.format).has_depth() && below(3);
    state.compare = static_cast<pipe::Compare>(below(8));
    state.lod_bias = one_of({0.0F, 0.0F, -0.75F, 1.0F});
    state.min_lod = one_of({-1000.0F, -1000.0F, 0.25F});
    state.max_lod = one_of({1000.0F, 1000.0F, 1.5F});
    state.border = std::bit_cast<pipe::Bits4>(four_between(0, 1));
    return binding;
  }

  /// Footprints of every size, so that each window and the gathers all get their turn.
  BlockOperands random_operands(const Binding& binding) {
    const float extent = binding.declared.target == TextureTarget::rect ? 16 : 1;
    const float step = one_of({0.005F, 0.03F, 0.08F, 0.5F}) * extent;
    BlockOperands operands{};
    const Floats start = below(2) ? four_between(0, extent) : four_between(-2 * extent, 3 * extent);
    operands[tgsi::tex_coordinates] = ramp(start, four_between(-step, step), four_between(-step, step));
    if (below(4) == 0) {  // On the centres of the base level.
      const LevelLayout& base = binding.texture->layout().levels[binding.view.first_level];
      const float dx = extent > 1 ? 1 : 1 / static_cast<float>(base.width);
      const float dy = extent > 1 ? 1 : 1 / static_cast<float>(base.height);
      operands[tgsi::tex_coordinates] = ramp({-dx / 2, 2.5F * dy, start[2], start[3]}, {dx}, {0, dy});
    }
    operands[tgsi::tex_reference] = ramp(four_between(-0.1F, 1), {0.02F}, {0.03F});
    operands[tgsi::tex_offset] = everywhere(Words{below(16) - 8, below(16) - 8, below(16) - 8});
    operands[tgsi::tex_level] = ramp({static_cast<float>(below(16)) / 4 - 1}, {one_of({0.0F, 0.0F, 0.25F})}, {});
    operands[tgsi::tex_gradient_y] = everywhere(four_between(-step, step));
    return operands;
  }

  /// Fills the texture, chooses wrap modes, and runs the fast paths of 16 lanes beside the general one.
  void compare_with_gathers(Binding& binding, Op op, FunctionRef<Block()> coordinates) {
    binding.texture->fill(random);
    const Wrap common = one_of({Wrap::repeat, Wrap::clamp_to_edge});
    for (Wrap& wrap : binding.state.wrap) wrap = below(4) ? common : static_cast<Wrap>(below(8));
    SamplerKey key = binding.key();
    key.windows = one_of({Windows::for_many_gathers, Windows::for_any_gather});
    const bool native = jit::cpu_supports(jit::Isa::avx512);
    const TextureRoutine fast(key, op, native ? jit::target_for(jit::Isa::avx512) : jit::Target{}, {});
    key.shortcuts = false;
    key.addressing = Addressing::narrow;
    const TextureRoutine general(key, op, {}, {});
    for (unsigned block = 0; block < 100; ++block) {
      const BlockOperands operands{{{}, coordinates()}};
      ASSERT_EQ(fast(binding.descriptor(), operands), general(binding.descriptor(), operands))
          << testing::PrintToString(key);
    }
  }

  /// Each level holds its own number.
  static Binding numbered_levels(TextureTarget target) {
    const unsigned layers = is_cube(target) ? 6 : 1;
    Binding binding(target, {Format::r32_float, 64, 64, layers, 7});
    for (unsigned level = 0; level < 7; ++level) {
      const unsigned size = 64 >> level;
      for (unsigned i = 0; i < size * size * layers; ++i)
        binding.texture->write({level, i / size / size, i % size, i / size % size}, {static_cast<float>(level)});
    }
    binding.state = {.min_filter = Filter::linear, .mag_filter = Filter::linear, .mip_filter = MipFilter::linear};
    return binding;
  }

  std::mt19937 random{1};
};

TEST_F(Sampler, AgreesWithTheSpecification) {
  unsigned compared = 0;
  for (unsigned trial = 0; trial < 600; ++trial) {
    const Binding binding = random_binding();
    const bool offsets = !is_cube(binding.declared.target) && below(3) == 0;
    const TextureRoutine routine(binding.key(), Op::txl, jit::default_target(), {.offsets = offsets});
    for (unsigned block = 0; block < 8; ++block) {
      const BlockOperands operands = random_operands(binding);
      const Block result = routine(binding.descriptor(), operands);
      for (unsigned lane = 0; lane < block_texels; ++lane) {
        Sample sample{.reference = real(operands[tgsi::tex_reference][0][lane]),
                      .lod = real(operands[tgsi::tex_level][0][lane])};
        for (unsigned c = 0; c < 4; ++c) sample.coordinates[c] = real(operands[tgsi::tex_coordinates][c][lane]);
        for (unsigned c = 0; offsets && c < 3; ++c)
          sample.offset[c] = static_cast<int>(operands[tgsi::tex_offset][c][lane]);
        const std::optional<ExactColor> expected = reference_sample(binding, sample);
        if (!expected) continue;
        ++compared;
        // Each weight is rounded to a 256th.
        const double tolerance = image_dimensions(binding.declared.target) / 500.0;
        for (unsigned c = 0; c < 4; ++c)
          ASSERT_NEAR(real(result[c][lane]), (*expected)[c], tolerance)
              << trial << testing::PrintToString(binding.key());
      }
    }
  }
  EXPECT_GT(compared, 600 * 8 * 15U);
}

TEST_F(Sampler, EveryPathAndBackEndGivesTheSameBitsForAnyInput) {
  using Limits = std::numeric_limits<float>;
  for (unsigned trial = 0; trial < 300; ++trial) {
    Binding binding = random_binding();
    binding.state.max_anisotropy = one_of({1, 1, 4, 16});
    binding.state.reduction = static_cast<pipe::Reduction>(one_of({0, 0, 0, 1, 2}));
    const Op op = one_of({Op::tex, Op::tex, Op::txp, Op::txb, Op::txl, Op::txd, Op::txf, Op::tg4});
    const bool offsets = below(3) == 0;
    SamplerKey general_key = binding.key();
    general_key.shortcuts = false;
    general_key.addressing = one_of({Addressing::narrow, Addressing::wide});
    const TextureRoutine general(general_key, op, {}, {.offsets = offsets});
    for (const jit::Target target : all_targets()) {
      SamplerKey key = binding.key();
      key.windows = one_of({Windows::none, Windows::for_many_gathers, Windows::for_any_gather});
      const TextureRoutine fast(key, op, target, {.offsets = offsets, .divergent = below(4) == 0});
      for (unsigned block = 0; block < 6; ++block) {
        BlockOperands operands = random_operands(binding);
        if (op == Op::txf) {
          for (auto& row : operands[tgsi::tex_coordinates])
            for (uint32_t& coordinate : row) coordinate = std::lrint(real(coordinate) * 8);
          operands[tgsi::tex_level][0].fill(below(3));
        }
        for (unsigned spoiled = 0; block < 2 && spoiled < 40; ++spoiled)
          operands[1 + below(5)][below(4)][below(16)] =
              bits(one_of({Limits::quiet_NaN(), Limits::infinity(), -3e38F, 1e10F, 0.0F}));
        ASSERT_EQ(fast(binding.descriptor(), operands), general(binding.descriptor(), operands))
            << trial << ' ' << isa_name(target.isa) << target.lanes << testing::PrintToString(general_key);
      }
    }
  }
}

TEST_F(Sampler, AMagnifiedVolumeGivesTheBitsOfGathers) {
  for (unsigned trial = 0; trial < 60; ++trial) {
    pipe::TextureShape shape = random_shape(TextureTarget::tex_3d);
    shape.layers = 1 + below(9);
    Binding binding(TextureTarget::tex_3d, shape);
    binding.state = {.min_filter = Filter::linear, .mag_filter = Filter::linear};
    ASSERT_NO_FATAL_FAILURE(compare_with_gathers(binding, Op::tex, [&] {
      return ramp(four_between(-0.3F, 1.3F), four_between(-0.05F, 0.05F), four_between(-0.05F, 0.05F));
    })) << trial;
  }
}

TEST_F(Sampler, WindowsGiveTheBitsOfGathers) {
  for (unsigned trial = 0; trial < 200; ++trial) {
    const TextureTarget target = one_of({TextureTarget::tex_2d, TextureTarget::tex_2d, TextureTarget::array_2d});
    const pipe::TextureShape shape = random_shape(target);
    Binding binding(target, shape);
    binding.state = {.min_filter = one_of({Filter::nearest, Filter::linear, Filter::linear}),
                     .mag_filter = one_of({Filter::nearest, Filter::linear, Filter::linear}),
                     .mip_filter = static_cast<MipFilter>(below(3))};
    const float dx = 1 / static_cast<float>(shape.width);
    const float dy = 1 / static_cast<float>(shape.height);
    ASSERT_NO_FATAL_FAILURE(compare_with_gathers(binding, one_of({Op::tex, Op::tex, Op::tex, Op::tg4}), [&] {
      if (below(4) == 0) {  // On the centres of a block, either way up.
        const Floats start{(4 * below(10) + 0.5F) * dx, (4 * below(6) + 0.5F) * dy};
        return below(2) ? ramp(start, {dx}, {0, dy}) : ramp({start[0], start[1] - dy}, {dx}, {0, -dy});
      }
      const float reach = one_of({0.3F, 1.0F, 2.0F});
      const auto step = [&] { return Floats{between(-reach, reach) * dx, between(-reach, reach) * dy}; };
      return ramp(four_between(-0.1F, 1.1F), step(), step());
    })) << trial;
  }
}

TEST_F(Sampler, ATableGivesTheBitsOfGathers) {
  for (const unsigned width : {2, 5, 16, 17, 33, 63, 64, 65}) {
    for (const Op op : {Op::tex, Op::txl, Op::tg4}) {
      const TextureTarget target = op == Op::tex ? TextureTarget::tex_1d : TextureTarget::tex_2d;
      Binding binding(target, {random_shape(target).format, width});
      binding.state = {.min_filter = Filter::linear, .mag_filter = one_of({Filter::nearest, Filter::linear})};
      ASSERT_NO_FATAL_FAILURE(compare_with_gathers(binding, op, [&] {
        return ramp(four_between(-0.3F, 1.3F), four_between(-0.1F, 0.1F), four_between(-0.3F, 0.3F));
      })) << width;
    }
  }
}

TEST_F(Sampler, TheLongerGradientChoosesTheLevel) {
  const Binding binding = numbered_levels(TextureTarget::tex_2d);
  for (unsigned trial = 0; trial < 20; ++trial) {
    const Floats x = four_between(-0.2F, 0.2F);
    const Floats y = four_between(-0.2F, 0.2F);
    const float lod = std::log2(64 * std::max(std::hypot(x[0], x[1]), std::hypot(y[0], y[1])));
    const Block coordinates = ramp({}, x, y);
    const unsigned lane = below(16);
    EXPECT_NEAR(real(run(binding, Op::tex, coordinates)[0][lane]), lod, 0.01);
    EXPECT_NEAR(real(run(binding, Op::txb, coordinates, everywhere(Floats{0.5F}))[0][lane]), lod + 0.5, 0.01);
    EXPECT_NEAR(real(run(binding, Op::txp, coordinates, everywhere(Floats{0.5F}))[0][lane]), lod + 1, 0.01);
    EXPECT_NEAR(real(run(binding, Op::txd, {}, everywhere(x), everywhere(y))[0][lane]), lod, 0.01);
    EXPECT_NEAR(real(run(binding, Op::lodq, coordinates)[1][lane]), lod, 0.01);
  }
}

TEST_F(Sampler, ACubeMeasuresGradientsOnItsFace) {
  const Binding binding = numbered_levels(TextureTarget::cube);
  for (unsigned trial = 0; trial < 30; ++trial) {
    const Floats direction = four_between(-1, 1);
    const Floats change = four_between(-0.3F, 0.3F);
    const auto on_face = [&](double along) {
      std::array<double, 4> moved;
      for (unsigned c = 0; c < 4; ++c) moved[c] = direction[c] + along * change[c];
      return reference_cube_face(moved).second;
    };
    const double texels = 64e6 * std::hypot(on_face(1e-6)[0] - on_face(0)[0], on_face(1e-6)[1] - on_face(0)[1]);
    const Block result = run(binding, Op::txd, everywhere(direction), {}, everywhere(change));
    EXPECT_NEAR(real(result[0][0]), std::clamp(std::log2(texels), 0.0, 6.0), 0.01);
  }
}

TEST_F(Sampler, ACubeTakesTheSameLevelFromImplicitAndGivenGradients) {
  const Binding binding = numbered_levels(TextureTarget::cube);
  Block directions = ramp({0.7F, 0.2F, 1}, {0.15F}, {0, 0.1F});
  for (unsigned lane = 0; lane < block_texels; ++lane) directions[2][lane] = bits(between(0.9F, 1.1F));
  const auto differences = [&](unsigned neighbour) {
    Block change;
    for (unsigned c = 0; c < 4; ++c) {
      for (unsigned lane = 0; lane < block_texels; ++lane)
        change[c][lane] = bits(real(directions[c][lane | neighbour]) - real(directions[c][lane & ~neighbour]));
    }
    return change;
  };
  EXPECT_EQ(run(binding, Op::tex, directions), run(binding, Op::txd, directions, differences(1), differences(4)));
}

TEST_F(Sampler, AnisotropyTakesFinerLevelsUpToItsLimit) {
  Binding binding = numbered_levels(TextureTarget::tex_2d);
  const Block stretched = ramp({}, {16.0F / 64, 0}, {0, 2.0F / 64});
  for (const auto& [limit, level] : {std::pair{1, 4}, {4, 2}, {16, 1}}) {
    binding.state.max_anisotropy = limit;
    EXPECT_FLOAT_EQ(real(run(binding, Op::tex, stretched)[0][5]), level);
  }
}

TEST_F(Sampler, AnisotropyAveragesAlongTheLongerGradient) {
  Binding binding(TextureTarget::tex_2d, {Format::r8_unorm, 16, 16, 1, 2});
  binding.state = {.min_filter = Filter::linear, .mip_filter = MipFilter::nearest, .max_anisotropy = 4};
  binding.texture->write({0, 0, 6, 3}, {1});
  const auto sample = [&](Floats x, Floats y) {
    return real(run(binding, Op::txd, everywhere(Floats{0.5F, 3.5F / 16}), everywhere(x), everywhere(y))[0][0]);
  };
  EXPECT_FLOAT_EQ(sample({0.25F, 0}, {0, 0.0625F}), 0.25F);
  EXPECT_FLOAT_EQ(sample({0.0625F, 0}, {0, 0.25F}), 0);
}

TEST_F(Sampler, MinimumAndMaximumIgnoreTexelsWithoutWeight) {
  Binding binding(TextureTarget::tex_2d, {Format::r8_unorm, 2, 2, 1, 2});
  binding.state = {.min_filter = Filter::linear, .mag_filter = Filter::linear, .mip_filter = MipFilter::linear};
  const std::array texels{0.4F, 0.6F, 0.2F, 0.8F};
  for (unsigned i = 0; i < 4; ++i) binding.texture->write({0, 0, i % 2, i / 2}, {texels[i]});
  const auto sample = [&](float y, float lod) {
    return real(run(binding, Op::txl, everywhere(Floats{0.3F, y}), everywhere(Floats{lod}))[0][0]);
  };
  binding.state.reduction = pipe::Reduction::min;
  EXPECT_FLOAT_EQ(sample(0.3F, 0), 0.2F);
  EXPECT_FLOAT_EQ(sample(0.25F, 0), 0.4F);
  EXPECT_FLOAT_EQ(sample(0.25F, 0.1F), 0);
  binding.state.reduction = pipe::Reduction::max;
  EXPECT_FLOAT_EQ(sample(0.3F, 0.9F), 0.8F);
  EXPECT_FLOAT_EQ(sample(0.25F, 0), 0.6F);
}

TEST_F(Sampler, GatherGoesRoundTheFootprintFromTheUpperLeft) {
  Binding binding(TextureTarget::tex_2d, {Format::r8g8_uint, 2, 2});
  binding.state.wrap.fill(Wrap::clamp_to_edge);
  for (unsigned i = 0; i < 4; ++i) binding.texture->write({0, 0, i % 2, i / 2}, {0, static_cast<float>(i)});
  const Block green = everywhere(Words{1});
  EXPECT_EQ(words_of(run(binding, Op::tg4, everywhere(Floats{0.5F, 0.5F}), green), 0), (Words{2, 3, 1, 0}));
  EXPECT_EQ(words_of(run(binding, Op::tg4, everywhere(Floats{0.1F, 0.5F}), green), 0), (Words{2, 2, 0, 0}));
}

TEST_F(Sampler, FetchReadsOneSampleOrZero) {
  const Binding binding(TextureTarget::ms_array_2d, {Format::r16g16b16a16_sint, 9, 5, 3, 1, 4});
  binding.texture->write({0, 2, 8, 4, 3}, {1, -2, 3, 4});
  const auto fetch = [&](Words where, uint32_t sample) {
    return words_of(run(binding, Op::txf, everywhere(where), everywhere(Words{sample})), 7);
  };
  EXPECT_EQ(fetch({8, 4, 2}, 3), (Words{1, ~1U, 3, 4}));
  EXPECT_EQ(fetch({8, 4, 2}, 2), Words{});
  EXPECT_EQ(fetch({8, 4, 2}, 4), Words{});
  EXPECT_EQ(fetch({9, 4, 2}, 3), Words{});
  EXPECT_EQ(fetch({8, 4, ~0U}, 3), Words{});
}

TEST_F(Sampler, SizesCountFromTheView) {
  Binding cubes(TextureTarget::cube_array, {Format::r8_unorm, 20, 20, 18, 4});
  cubes.view.first_level = 1;
  EXPECT_EQ(words_of(run(cubes, Op::txq, {}, everywhere(Words{1})), 0), (Words{5, 5, 3, 3}));
  const Binding volume(TextureTarget::tex_3d, {Format::r8_unorm, 2, 16, 8, 5, 1, true});
  EXPECT_EQ(words_of(run(volume, Op::txq, {}, everywhere(Words{2})), 0), (Words{1, 4, 2, 5}));
}

TEST_F(Sampler, ABufferEndsWithItsView) {
  struct Buffer : pipe::Buffer {
    Buffer() : pipe::Buffer(0) {}
  };
  const std::array<uint32_t, 10> data{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  const pipe::SamplerView view{
      .buffer = std::make_shared<Buffer>(), .format = Format::r32g32b32_uint, .buffer_offset = 4, .buffer_size = 32};
  const TextureRoutine fetch(make_sampler_key({TextureTarget::buffer}, view, {}, nullptr), Op::txf,
                             jit::default_target(), {});
  const Block result =
      fetch(make_buffer_descriptor(view, std::as_bytes(std::span(data)).data(), sizeof(data)), {{{}, {{{1, 2}}}}});
  EXPECT_EQ(words_of(result, 0), (Words{4, 5, 6, 1}));
  EXPECT_EQ(words_of(result, 1), (Words{0, 0, 0, 1}));
}

TEST_F(Sampler, WhatCannotBeSampledIsOpaqueBlack) {
  Binding binding(TextureTarget::cube, {Format::r8g8b8a8_unorm, 4, 4, 5});
  EXPECT_EQ(floats_of(run(binding, Op::tex, {}), 0), (Floats{0, 0, 0, 1}));
  binding.declared.type = tgsi::ReturnType::sint;
  EXPECT_EQ(words_of(run(binding, Op::tex, {}), 0), (Words{0, 0, 0, 1}));
}

TEST_F(Sampler, ReachesEveryGigabyteOfAHugeTexture) {
  const Binding binding(TextureTarget::array_2d, {Format::r32g32_float, 8192, 8192, 9});
  ASSERT_EQ(binding.key().addressing, Addressing::huge);
  Block coordinates = everywhere(Floats{0.99999F, 0.99999F});
  for (unsigned layer = 0; layer < 9; ++layer) {
    binding.texture->write({0, layer, 8191, 8191}, {1, static_cast<float>(layer)});
    coordinates[2][layer] = bits(static_cast<float>(layer));
  }
  const Block result = run(binding, Op::tex, coordinates);
  for (unsigned layer = 0; layer < 9; ++layer)
    EXPECT_EQ(floats_of(result, layer), (Floats{1, static_cast<float>(layer), 0, 1}));
}

TEST_F(Sampler, NearestChangesTexelExactlyAtTheEdgeUpToTheLargestSize) {
  for (const Format format : {Format::r16_unorm, Format::r32g32b32a32_float}) {
    constexpr unsigned size = pipe::max_target_size;
    Binding binding(TextureTarget::tex_2d, {format, size, 8});
    for (const unsigned x : {1U, 255U, 4096U, size - 1}) {
      binding.texture->write({0, 0, x, 5}, {1});
      const float edge = static_cast<float>(x) / size;
      Block coordinates = everywhere(Floats{edge, 0.7F});
      coordinates[0][1] = bits(std::nextafter(edge, 0.0F));
      for (const Wrap wrap : {Wrap::repeat, Wrap::mirrored_repeat, Wrap::clamp_to_edge, Wrap::clamp_to_border}) {
        binding.state.wrap.fill(wrap);
        const Block result = run(binding, Op::tex, coordinates);
        EXPECT_EQ(real(result[0][0]), 1) << x << ' ' << static_cast<int>(wrap);
        EXPECT_EQ(real(result[0][1]), 0) << x << ' ' << static_cast<int>(wrap);
      }
    }
  }
}

TEST_F(Sampler, StateThatCannotMatterLeavesTheKeyAlone) {
  Binding binding(TextureTarget::tex_1d, {Format::r8_unorm, 4});
  const SamplerKey plain = binding.key();
  binding.state = {{Wrap::repeat, Wrap::clamp, Wrap::clamp},
                   Filter::nearest,
                   Filter::nearest,
                   MipFilter::linear,
                   pipe::Reduction::average,
                   true,
                   pipe::Compare::greater,
                   true,
                   16,
                   2};
  EXPECT_EQ(binding.key(), plain);
}

}  // namespace
}  // namespace lp::driver
