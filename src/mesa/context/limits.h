#pragma once

#include <cstdint>

#include "gallium/pipe/limits.h"

/// What the GL layer promises. limits.api gives each its name in glGet.
namespace lp::gl::limits {

// Vertices
constexpr int vertex_attribs = 16;
constexpr int vertex_attrib_bindings = vertex_attribs;
constexpr int vertex_attrib_stride = 2048;
constexpr int vertex_attrib_relative_offset = 2047;
constexpr int clip_planes = pipe::max_clip_planes;  ///< Also cull distances, and both kinds together.
constexpr int viewports = pipe::max_viewports;
constexpr int viewport_size = pipe::max_target_size;
constexpr int viewport_bounds = 2 * viewport_size;  ///< The corner lies from minus this to one less than this.

// Shaders; components unless the name says otherwise
constexpr int stages = 6;
constexpr int uniform_components = 16384;  ///< In each stage.
constexpr int uniform_locations = stages * uniform_components;
constexpr int subroutines = 256;
constexpr int subroutine_uniform_locations = 1024;
constexpr int varying_components = 128;
constexpr int geometry_output_vertices = 1024;
constexpr int geometry_total_output_components = 1024;
constexpr int geometry_invocations = pipe::max_geometry_invocations;
constexpr int vertex_streams = pipe::max_streams;
constexpr int patch_vertices = pipe::max_patch_vertices;
constexpr int tessellation_level = pipe::max_tessellation_level;
constexpr int patch_components = 128;
constexpr int control_total_output_components = 4096;
constexpr int group_invocations = pipe::max_group_invocations;  ///< Of a workgroup, and along each of its sides.
constexpr int group_count = pipe::max_group_count;
constexpr int shared_bytes = pipe::max_shared_size;
constexpr float interpolation_offset = 0.5F;
constexpr int interpolation_offset_bits = 4;

// What shaders reach
constexpr int stage_uniform_blocks = 15;
constexpr int combined_uniform_blocks = stages * stage_uniform_blocks;
constexpr int uniform_buffer_bindings = 120;
constexpr int uniform_block_bytes = pipe::max_constant_buffer_size;
constexpr int uniform_buffer_alignment = 16;
constexpr int stage_texture_units = 32;
constexpr int combined_texture_units = stages * stage_texture_units;
constexpr int min_texel_offset = -32;
constexpr int max_texel_offset = 31;  ///< Of gathers too.
constexpr int stage_storage_blocks = 16;
constexpr int combined_storage_blocks = stages * stage_storage_blocks;
constexpr int storage_buffer_bindings = combined_storage_blocks;
constexpr int storage_block_bytes = pipe::max_storage_buffer_size;
constexpr int storage_buffer_alignment = 16;
constexpr int stage_atomic_buffers = 16;
constexpr int combined_atomic_buffers = stages * stage_atomic_buffers;
constexpr int atomic_buffer_bindings = 16;
constexpr int atomic_counters = 4096;  ///< In each stage, and in all together.
constexpr int atomic_buffer_bytes = 4 * atomic_counters;
constexpr int stage_images = 32;
constexpr int combined_images = stages * stage_images;
constexpr int image_units = combined_images;
constexpr int combined_output_resources = combined_images + combined_storage_blocks + pipe::max_color_buffers;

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
