#pragma once

/// What the driver can do. The GL layer derives its own limits from these.
namespace lp::pipe {

constexpr unsigned max_color_buffers = 8;
constexpr unsigned max_vertex_arrays = 32;
constexpr unsigned max_varyings = 48;  ///< Registers that leave a stage, the built-in ones included.
constexpr unsigned max_clip_planes = 8;
constexpr unsigned max_viewports = 16;
constexpr unsigned max_stream_buffers = 4;
constexpr unsigned max_constant_buffer_size = 65536;  ///< The bytes of a range that a shader can read.
constexpr unsigned max_samples = 16;                  ///< And every smaller power of two.

constexpr unsigned max_target_size = 32768;  ///< Of a render target or viewport.
constexpr unsigned max_texture_size = 16384;
constexpr unsigned max_texture_levels = 15;
constexpr unsigned max_3d_texture_size = 2048;
constexpr unsigned max_texture_layers = 2048;
constexpr unsigned max_anisotropy = 16;

constexpr unsigned subpixel_bits = 8;
constexpr float max_point_size = 255;
constexpr float max_line_width = 255;

}  // namespace lp::pipe
