#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/tgsi/scan.h"
#include "gallium/tgsi/shader.h"

namespace lp::driver {

struct ImageKey;
struct SamplerKey;

/// The components of a register. Integers are held as their bits.
using RegisterValue = std::array<jit::F32, 4>;

/// Where an instruction interpolates an input.
struct InterpolationPoint {
  tgsi::Op op = tgsi::Op::at_centroid;  ///< Or at_sample or at_offset.
  jit::I32 sample;                      ///< Any number, and it may differ between lanes.
  jit::F32 x;                           ///< In pixels from the centre, along the axes of DDX and DDY. Not clamped.
  jit::F32 y;
};

/// The routine around a shader.
///
/// Whatever returns a value is asked for lazily, at each use: that may be often, inside the shader's branches and
/// loops, and never for what the shader does not read. So answer with values made before emit_shader, or with
/// arithmetic and invariant loads, whose repeats the builder merges; and keep no value that was made during a call.
class ShaderIo {
 public:
  /// `index` selects from Shader::inputs. `vertex` is that of a geometry shader's primitive, and otherwise 0.
  virtual jit::F32 input(unsigned index, unsigned component, unsigned vertex) = 0;
  /// Integers are held as their bits. front_facing is asked for through front_facing().
  virtual jit::F32 system_value(tgsi::SystemValue value, unsigned component) = 0;
  virtual jit::Bool front_facing() { return true; }

  // Fragment shaders

  virtual jit::F32 interpolate(unsigned index, unsigned component, const InterpolationPoint& /*point*/) {
    return input(index, component, 0);
  }
  /// A cheap, uniform test. It may hold only if input() is zero, or else NaN, in every lane.
  virtual jit::Bool input_is_zero(unsigned /*index*/, unsigned /*component*/) { return false; }
  /// What the draw buffer held at this sample before the primitive, as a sampler would read it.
  virtual RegisterValue framebuffer(unsigned /*draw_buffer*/) { return {}; }

  // Tessellation and geometry shaders. `index` and `vertex` may be constant, uniform or per-lane. In every lane `index`
  // selects a declared register, but `vertex` is any number: the routine keeps it in bounds. It is 0 for what a patch
  // has one of.

  /// Asked first, for every input of these stages. Without an answer, the translator chooses among those of input().
  virtual std::optional<jit::F32> load_input(jit::U32 /*index*/, unsigned /*component*/, jit::U32 /*vertex*/) {
    return std::nullopt;
  }
  /// The outputs of a control shader lie in the routine's memory, and never in ShaderResult.
  virtual jit::F32 load_output(jit::U32 /*index*/, unsigned /*component*/, jit::U32 /*vertex*/) { return {}; }
  /// For the builder's active lanes, live or not.
  virtual void store_output(jit::U32 /*index*/, unsigned /*component*/, jit::U32 /*vertex*/, jit::F32 /*value*/) {}

  // Memory

  /// Buffer 0 holds Shader::constant_count slots. Each of the others holds one slot more than Shader::buffer_sizes
  /// says, however little is bound: loads need a clamp at most, and no test.
  virtual jit::Ptr constant_buffer(unsigned buffer) = 0;

  virtual const SamplerKey& sampler_key(unsigned unit) = 0;
  virtual jit::Ptr sampler_descriptor(unsigned unit) = 0;

  /// Only the slots that ShaderInfo lists are asked for. The descriptors do not change while the routine runs.
  virtual jit::Ptr storage_descriptor(unsigned /*slot*/) { return {}; }
  virtual const ImageKey* image_key(unsigned /*slot*/) { return nullptr; }
  virtual jit::Ptr image_descriptor(unsigned /*slot*/) { return {}; }
  /// Properties::shared_size bytes. All lanes belong to one work group.
  virtual jit::Ptr shared_memory() { return {}; }

  // Events

  /// In compute and control shaders, and maybe inside branches and loops, which a correct shader takes alike in the
  /// whole group or patch. The translator's values must be usable after it.
  virtual void barrier() {}
  /// Called after kills, outside all of the shader's control flow, with the lanes that still live. It may continue or
  /// break the routine's own loop when there are none.
  virtual void after_kill(jit::Bool /*live*/) {}
  /// Called at the top of each loop that is not unrolled. It may break that loop.
  virtual void begin_iteration() {}
  /// These two act for the builder's active lanes. `outputs` is by Shader::outputs.
  virtual void emit_vertex(std::span<const RegisterValue> /*outputs*/, unsigned /*stream*/) {}
  virtual void end_primitive(unsigned /*stream*/) {}

 protected:
  ~ShaderIo() = default;
};

struct ShaderResult {
  std::vector<RegisterValue> outputs;  ///< By Shader::outputs. What was never written is the constant 0.
  jit::Bool live;                      ///< The lanes that were live at the start, and have not been killed.
};

/// Emits one vector of invocations, under the builder's active mask. `live` are the lanes whose results matter. The
/// others may hold any inputs: they run along, as helpers for derivatives, but keep no loop going on their own.
/// They never write memory, and neither do killed lanes.
///
/// In a fragment shader, lane 4y + x is pixel (x, y) of a block, and all lanes should be active.
/// In the other stages, a subgroup is four lanes from a multiple of four on.
/// The routine may point into `shader.immediates`, and must not outlive them.
ShaderResult emit_shader(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info, ShaderIo& io,
                         jit::Bool live = true);

}  // namespace lp::driver
