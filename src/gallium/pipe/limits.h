#pragma once

/// What the driver can do. The GL layer derives its own limits from these.
namespace lp::pipe {

constexpr unsigned max_color_buffers = 8;
constexpr unsigned max_vertex_arrays = 32;
constexpr unsigned max_varyings = 56;    ///< Registers that leave a stage for each vertex, the built-in ones included.
constexpr unsigned max_clip_planes = 8;  ///< Clip and cull distances together.
constexpr unsigned max_viewports = 16;
constexpr unsigned max_streams = 4;
constexpr unsigned max_stream_buffers = 4;
constexpr unsigned max_patch_vertices = 32;
constexpr unsigned max_tessellation_level = 64;
constexpr unsigned max_geometry_invocations = 32;
constexpr unsigned max_group_invocations = 1024;  ///< Of a workgroup, and along each of its sides.
constexpr unsigned max_group_count = 65535;       ///< Along each side of a dispatch.
constexpr unsigned max_shared_size = 65536;
constexpr unsigned max_storage_buffer_size = 1U << 30;  ///< The bytes of a range that a shader can reach.
constexpr unsigned max_constant_buffer_size = 65536;    ///< The bytes of a range that a shader can read.
constexpr unsigned max_samples = 16;                    ///< And every smaller power of two.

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
