#pragma once

// SPIR-V as OpenGL takes it (ARB_gl_spirv), read into GLSL IR.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "glsl/ir.h"

namespace lp::glsl::spirv {

/// The extensions of SPIR-V that a module may use: GL_SPIR_V_EXTENSIONS.
inline constexpr const char* extensions[] = {
    "SPV_KHR_shader_atomic_counter_ops",
    "SPV_KHR_shader_ballot",
    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_subgroup_vote",
    "SPV_KHR_post_depth_coverage",
    "SPV_EXT_shader_stencil_export",
    "SPV_EXT_shader_viewport_index_layer",
};

struct Specialization {
  uint32_t id;
  uint32_t value;
};

/// The last two are GL_INVALID_VALUE in glSpecializeShader.
enum class Fault : uint8_t { none, malformed, no_entry_point, no_such_constant };

struct Result {
  /// Null after a fault. It is GLSL 4.60 core, with the entry point as `main` and only the globals that it may use.
  ///
  /// No variable, block, structure or member has a name, and each block is an instance, so interfaces match by
  /// location, binding and offset. Built-in variables are separate ones with their GLSL names, but for gl_in and
  /// gl_out. Blocks in buffers have explicit offsets and strides throughout.
  std::shared_ptr<const Shader> shader;
  Fault fault = Fault::none;
  std::string reason;  ///< For the fault.
};

/// Whether the bytes are whole words that start with the header of a module, in either byte order.
bool is_module(std::string_view bytes);

/// Any number of threads may call this at once. The result does not refer to the arguments.
Result read(Stage stage, std::string_view bytes, std::string_view entry_point,
            std::span<const Specialization> constants);

}  // namespace lp::glsl::spirv
