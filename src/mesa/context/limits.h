#pragma once

#include <cstdint>

#include "gallium/pipe/limits.h"

/// What the GL layer promises. limits.api gives each its name in glGet.
namespace lp::gl::limits {

// Vertices
constexpr int vertex_attribs = 16;
constexpr int vertex_attrib_stride = 2048;
constexpr int vertex_attrib_relative_offset = 2047;
constexpr int clip_planes = pipe::max_clip_planes;
constexpr int viewports = 1;
constexpr int viewport_size = pipe::max_target_size;

// Shaders; components unless the name says otherwise
constexpr int uniform_components = 16384;  ///< In each stage.
constexpr int varying_components = 128;
constexpr int geometry_output_vertices = 1024;
constexpr int geometry_total_output_components = 1024;
constexpr int stage_uniform_blocks = 15;
constexpr int combined_uniform_blocks = 3 * stage_uniform_blocks;
constexpr int uniform_buffer_bindings = 90;
constexpr int uniform_block_bytes = pipe::max_constant_buffer_size;
constexpr int uniform_buffer_alignment = 16;
constexpr int stage_texture_units = 32;
constexpr int combined_texture_units = 3 * stage_texture_units;
constexpr int min_texel_offset = -32;
constexpr int max_texel_offset = 31;

// Transform feedback
constexpr int feedback_buffers = pipe::max_stream_buffers;
constexpr int feedback_interleaved_components = 128;
constexpr int feedback_separate_components = 128;

// Textures and framebuffers
constexpr int texture_size = pipe::max_texture_size;
constexpr int texture_levels = pipe::max_texture_levels;
constexpr int texture_3d_size = pipe::max_3d_texture_size;
constexpr int texture_layers = pipe::max_texture_layers;
constexpr int texture_buffer_texels = 1 << 27;
constexpr int texture_buffer_alignment = 16;
constexpr float texture_lod_bias = 16;
constexpr float anisotropy = pipe::max_anisotropy;
constexpr int renderbuffer_size = pipe::max_target_size;
constexpr int draw_buffers = pipe::max_color_buffers;
constexpr int color_attachments = pipe::max_color_buffers;
constexpr int dual_source_draw_buffers = 1;
constexpr int samples = pipe::max_samples;

// Fixed function
constexpr int lights = 8;
constexpr int texture_coords = 8;
constexpr int fixed_texture_units = 8;
constexpr int modelview_stack_depth = 32;
constexpr int projection_stack_depth = 32;
constexpr int texture_stack_depth = 10;
constexpr int attrib_stack_depth = 16;
constexpr int client_attrib_stack_depth = 16;
constexpr int list_nesting = 64;
constexpr int list_range = 1 << 20;  ///< Of one glGenLists.
constexpr int eval_order = 30;
constexpr int name_stack_depth = 64;
constexpr int pixel_map_table = 256;

// Others
constexpr int map_buffer_alignment = 64;
constexpr int debug_message_length = 4096;
constexpr int debug_logged_messages = 128;
constexpr int debug_group_stack_depth = 64;
constexpr int label_length = 256;

}  // namespace lp::gl::limits
