#pragma once

#include <array>
#include <cstdint>

#include "gallium/pipe/state.h"

/// The state that shapes the routines of a tile. What cannot affect a result stays at its default.
namespace lp::driver {

struct StencilKey {
  pipe::Compare compare = pipe::Compare::always;
  pipe::StencilOp fail = pipe::StencilOp::keep;
  pipe::StencilOp depth_fail = pipe::StencilOp::keep;
  pipe::StencilOp pass = pipe::StencilOp::keep;

  bool operator==(const StencilKey&) const = default;

  bool writes() const { return *this != StencilKey{compare}; }
};

/// A test whose format is `none` is off.
struct TestKey {
  pipe::Format depth_format = pipe::Format::none;
  pipe::Format stencil_format = pipe::Format::none;
  std::array<StencilKey, 2> stencil{};  ///< Front, back.
  pipe::Compare depth_compare = pipe::Compare::always;
  bool depth_write = false;
  bool depth_bounds = false;
  bool padding = false;

  bool has_depth() const { return depth_format != pipe::Format::none; }
  bool has_stencil() const { return stencil_format != pipe::Format::none; }
  bool writes_stencil() const { return stencil[0].writes() || stencil[1].writes(); }
  bool writes() const { return depth_write || writes_stencil(); }
};

struct SampleKey {
  uint8_t count = 1;
  bool apart = false;  ///< Each sample has its own place. Otherwise they all follow the centre.

  unsigned places() const { return apart ? count : 1; }
};

/// The values that vary linearly across a triangle and that a shader needs.
struct PlaneKey {
  bool depth = false;
  bool perspective = false;
  bool linear = false;
};

struct RasterKey {
  TestKey tests;
  SampleKey samples;
  PlaneKey planes;
  bool shades = false;  ///< It lists the stamps that pass.
  bool counts = false;  ///< It counts the samples that pass.
  bool float_depth = false;
  bool stipple = false;
  bool sample_mask = false;
};

struct ColorKey {
  pipe::Format format = pipe::Format::none;  ///< `none`: it is not written.
  pipe::TargetBlend blend;
  pipe::LogicOp logic_op = pipe::LogicOp::copy;
  uint8_t output = 0;                         ///< Of the shader.
  pipe::Format fetched = pipe::Format::none;  ///< `none`: the shader does not read it.
};

struct ShadeKey {
  std::array<ColorKey, pipe::max_color_buffers> colors{};
  TestKey tests;  ///< Those that the raster routine leaves to it.
  SampleKey samples;
  pipe::Compare alpha_compare = pipe::Compare::always;
  bool alpha_in_bytes = false;  ///< The alpha test sees what an 8-bit buffer would store.
  bool alpha_to_coverage = false;
  bool dither_coverage = false;
  bool alpha_to_one = false;
  bool tests_first = false;  ///< The tests come before the shader, which must see the coverage from before them.
  bool per_sample = false;
  bool counts = false;
  bool clamp_color = false;
  bool flat_shade = false;
  bool two_sided = false;
  bool smooth = false;
};

}  // namespace lp::driver
