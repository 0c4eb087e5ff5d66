// The source of shader objects, and compiling it.

#include <algorithm>
#include <cstring>

#include "glsl/spirv/read.h"
#include "mesa/program/objects.h"
#include "mesa/program_api.h"
#include "util/disk_cache.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::gl {
namespace {

constexpr glsl::Limits shader_limits{
    .max_lights = limits::lights,
    .max_clip_planes = limits::clip_planes,
    .max_texture_units = limits::fixed_texture_units,
    .max_texture_coords = limits::texture_coords,
    .max_vertex_attribs = limits::vertex_attribs,
    .max_vertex_uniform_components = limits::uniform_components,
    .max_fragment_uniform_components = limits::uniform_components,
    .max_geometry_uniform_components = limits::uniform_components,
    .max_varying_components = limits::varying_components,
    .max_vertex_output_components = limits::varying_components,
    .max_geometry_input_components = limits::varying_components,
    .max_geometry_output_components = limits::varying_components,
    .max_fragment_input_components = limits::varying_components,
    .max_texture_image_units = limits::stage_texture_units,
    .max_vertex_texture_image_units = limits::stage_texture_units,
    .max_geometry_texture_image_units = limits::stage_texture_units,
    .max_combined_texture_image_units = limits::combined_texture_units,
    .max_geometry_output_vertices = limits::geometry_output_vertices,
    .max_geometry_total_output_components = limits::geometry_total_output_components,
    .max_draw_buffers = limits::draw_buffers,
    .max_dual_source_draw_buffers = limits::dual_source_draw_buffers,
    .max_clip_distances = limits::clip_planes,
    .min_program_texel_offset = limits::min_texel_offset,
    .max_program_texel_offset = limits::max_texel_offset,
    .max_cull_distances = limits::clip_planes,
    .max_combined_clip_and_cull_distances = limits::clip_planes,
    .max_viewports = limits::viewports,
    .max_samples = limits::samples,
    .max_transform_feedback_buffers = limits::feedback_buffers,
    .max_transform_feedback_interleaved_components = limits::feedback_interleaved_components,
    .max_patch_vertices = limits::patch_vertices,
    .max_tess_gen_level = limits::tessellation_level,
    .max_tess_patch_components = limits::patch_components,
    .max_tess_control_total_output_components = limits::control_total_output_components,
    .max_combined_atomic_counters = limits::atomic_counters,
    .max_compute_atomic_counter_buffers = limits::stage_atomic_buffers,
    .max_combined_atomic_counter_buffers = limits::combined_atomic_buffers,
    .max_compute_image_uniforms = limits::stage_images,
    .max_combined_image_uniforms = limits::combined_images,
    .max_atomic_counter_bindings = limits::atomic_buffer_bindings,
    .max_atomic_counter_buffer_size = limits::atomic_buffer_bytes,
    .max_image_units = limits::image_units,
    .max_combined_shader_output_resources = limits::combined_output_resources,
    .max_compute_work_group_count = limits::group_count,
    .max_compute_work_group_size = limits::group_invocations,
    .max_compute_work_group_invocations = limits::group_invocations,
    .max_geometry_shader_invocations = limits::geometry_invocations,
    .max_vertex_streams = limits::vertex_streams,
    .max_uniform_locations = limits::uniform_locations,
    .max_uniform_buffer_bindings = limits::uniform_buffer_bindings,
    .max_shader_storage_buffer_bindings = limits::storage_buffer_bindings,
    .max_subroutines = limits::subroutines,
    .max_subroutine_uniform_locations = limits::subroutine_uniform_locations,
};
static_assert(shader_limits == glsl::Limits{}, "the compiler's defaults must be what the driver reports");

/// A template, so that it can pass over the extensions that only the compiler knows.
template <typename Known = Extension>
glsl::ExtensionSet language_extensions(const Context& ctx) {
  glsl::ExtensionSet extensions;
#define LP_GLSL_EXTENSION(name, ...) \
  if constexpr (requires { Known::name; }) extensions.set(glsl::Extension::name, ctx.has(Known::name));
#include "glsl/extensions.def"
#undef LP_GLSL_EXTENSION
  return extensions;
}

void install_unit(ShaderObject& shader, std::shared_ptr<const glsl::Unit> unit) {
  shader.info_log.clear();
  shader.unit = std::move(unit);
  if (debug(Debug::errors) && !shader.is_compiled())
    log(fmt::format("shader {} failed to compile:\n{}", shader.name, shader.unit->log()));
}

/// For any stage.
bool has_entry_point(std::string_view module, std::string_view name) {
  for (unsigned stage = 0; stage < glsl::stage_count; ++stage) {
    if (glsl::spirv::read(static_cast<glsl::Stage>(stage), module, name, {}).fault !=
        glsl::spirv::Fault::no_entry_point)
      return true;
  }
  return false;
}

}  // namespace

glsl::Support glsl_support(const Context& ctx) {
  return {
      .api = ctx.is_es()     ? glsl::Api::es
             : ctx.is_core() ? glsl::Api::core
                             : glsl::Api::compatibility,
      .extensions = language_extensions(ctx),
      .strict = debug(Debug::strict),
  };
}

void api::shader_source(Context& ctx, GLuint shader, GLsizei count, const GLchar* const* string, const GLint* length) {
  const auto object = lookup_shader(ctx, shader);
  if (!object) return;
  if (count < 0 || (count > 0 && !string)) return ctx.invalid_value("there are not {} strings", count);
  std::vector<std::string> sources;
  for (GLsizei i = 0; i < count; ++i) {
    if (!string[i]) return ctx.invalid_operation("string {} is null", i);
    // Programs often count the NUL in the length.
    const bool has_length = length && length[i] >= 0;
    sources.emplace_back(string[i],
                         has_length ? strnlen(string[i], static_cast<size_t>(length[i])) : strlen(string[i]));
  }
  object->sources = sources.empty() ? nullptr : std::make_shared<std::vector<std::string>>(std::move(sources));
  if (std::exchange(object->spirv, nullptr)) object->unit = nullptr;
}

void compile(Context& ctx, ShaderObject& shader, std::vector<std::string> search_paths) {
  if (shader.spirv) return ctx.invalid_operation("shader {} has SPIR-V, and no source", shader.name);
  shader.unit = nullptr;
  if (!shader.sources) {
    shader.info_log = "error: the shader has no source\n";
    return;
  }
  if (debug(Debug::glsl)) {
    log(fmt::format("{} shader {}:", glsl::stage_name(shader.stage), shader.name));
    for (const std::string_view source : *shader.sources) log(source);
  }
  auto source = std::make_shared<glsl::Source>(
      glsl::Source{shader.stage, *shader.sources, glsl_support(ctx), std::move(search_paths)});
  shader.sources = {source, &source->strings};  // Programs keep the text for their binaries. One copy is enough.
  gather_includes(ctx, *source);
  install_unit(shader, std::make_shared<glsl::Unit>(std::move(source), DiskCache::configured()));
}

void api::compile_shader(Context& ctx, GLuint shader) {
  if (const auto object = lookup_shader(ctx, shader)) compile(ctx, *object);
}

void api::shader_binary(Context& ctx, GLsizei count, const GLuint* shaders, GLenum format, const void* binary,
                        GLsizei length) {
  if (count < 0 || length < 0) return ctx.invalid_value("count or length is negative");
  if (format != GL_SHADER_BINARY_FORMAT_SPIR_V || !ctx.has(Extension::ARB_gl_spirv)) {
    return ctx.invalid_enum("format of shader binary", format);
  }
  std::vector<std::shared_ptr<ShaderObject>> objects;
  for (const GLuint name : std::span(shaders, shaders ? static_cast<size_t>(count) : 0)) {
    if (!objects.emplace_back(lookup_shader(ctx, name))) return;
  }
  const std::string_view bytes(static_cast<const char*>(binary), binary ? static_cast<size_t>(length) : 0);
  if (!glsl::spirv::is_module(bytes)) return ctx.invalid_value("the binary is not a module of SPIR-V");
  const auto module = std::make_shared<const std::string>(bytes);
  for (const auto& object : objects) {
    object->spirv = module;
    object->sources = nullptr;
    object->unit = nullptr;
    object->info_log.clear();
  }
}

void api::specialize_shader(Context& ctx, GLuint shader, const GLchar* entry_point, GLuint count, const GLuint* ids,
                            const GLuint* values) {
  const auto object = lookup_shader(ctx, shader);
  if (!object) return;
  if (!object->spirv) return ctx.invalid_operation("shader {} has no SPIR-V", shader);
  if (object->is_compiled()) return ctx.invalid_operation("shader {} has already been specialised", shader);
  if (!entry_point || (count > 0 && (!ids || !values))) return ctx.invalid_value("a pointer is null");
  auto source = std::make_shared<glsl::Source>(glsl::Source{object->stage, {*object->spirv}, glsl_support(ctx)});
  source->spirv = {entry_point};
  for (GLuint i = 0; i < count; ++i) source->spirv->constants.push_back({ids[i], values[i]});
  const auto unit = std::make_shared<glsl::Unit>(std::move(source));
  install_unit(*object, unit);
  if (unit->spirv_fault() == glsl::spirv::Fault::no_entry_point && has_entry_point(*object->spirv, entry_point))
    return ctx.invalid_operation("'{}' is not a {} shader", entry_point, glsl::stage_name(object->stage));
  if (unit->spirv_fault() > glsl::spirv::Fault::malformed)
    ctx.invalid_value("the module has no such entry point or constant");
}

}  // namespace lp::gl
