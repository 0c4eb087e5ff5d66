#pragma once

#include <array>
#include <span>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/tgsi/scan.h"
#include "gallium/tgsi/shader.h"

namespace lp::driver {

struct SamplerKey;

/// The components of a register. Integers are held as their bits.
using RegisterValue = std::array<jit::F32, 4>;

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

  /// Buffer 0 holds Shader::constant_count slots. Each of the others holds one slot more than Shader::buffer_sizes
  /// says, however little is bound: loads need a clamp at most, and no test.
  virtual jit::Ptr constant_buffer(unsigned buffer) = 0;

  virtual const SamplerKey& sampler_key(unsigned unit) = 0;
  virtual jit::Ptr sampler_descriptor(unsigned unit) = 0;

  /// Called after kills, outside all of the shader's control flow, with the lanes that still live. It may continue or
  /// break the routine's own loop when there are none.
  virtual void after_kill(jit::Bool /*live*/) {}
  /// Called at the top of each loop that is not unrolled. It may break that loop.
  virtual void begin_iteration() {}
  /// These two act for the builder's active lanes. `outputs` is by Shader::outputs.
  virtual void emit_vertex(std::span<const RegisterValue> /*outputs*/) {}
  virtual void end_primitive() {}

 protected:
  ~ShaderIo() = default;
};

struct ShaderResult {
  std::vector<RegisterValue> outputs;  ///< By Shader::outputs. What was never written is the constant 0.
  jit::Bool live;                      ///< The lanes that were live at the start, and have not been killed.
};

/// Emits one vector of invocations, under the builder's active mask. `live` are the lanes whose results matter. The
/// others may hold any inputs: they run along, as helpers for derivatives, but keep no loop going on their own.
///
/// In a fragment shader, lane 4y + x is pixel (x, y) of a block, and all lanes should be active.
/// The routine may point into `shader.immediates`, and must not outlive them.
ShaderResult emit_shader(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info, ShaderIo& io,
                         jit::Bool live = true);

}  // namespace lp::driver
