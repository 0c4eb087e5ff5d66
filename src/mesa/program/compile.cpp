// The source of shader objects, and compiling it.

#include <cstring>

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
  object->sources = std::move(sources);
}

void api::compile_shader(Context& ctx, GLuint shader) {
  const auto object = lookup_shader(ctx, shader);
  if (!object) return;
  object->compiled = nullptr;
  if (object->sources.empty()) {
    object->info_log = "error: the shader has no source\n";
    return;
  }
  if (debug(Debug::glsl)) {
    log(fmt::format("{} shader {}:", glsl::stage_name(object->stage), shader));
    for (const std::string_view source : object->sources) log(source);
  }
  auto source = std::make_shared<glsl::Source>(glsl::Source{object->stage, object->sources, glsl_support(ctx)});
  auto unit = std::make_shared<glsl::Unit>(std::move(source), DiskCache::configured());
  object->info_log = unit->log();
  if (unit->is_compiled()) object->compiled = std::move(unit);
  if (!object->compiled && debug(Debug::errors))
    log(fmt::format("shader {} failed to compile:\n{}", shader, object->info_log));
}

void api::shader_binary(Context& ctx, GLsizei count, const GLuint*, GLenum format, const void*, GLsizei length) {
  if (count < 0 || length < 0) return ctx.invalid_value("count or length is negative");
  ctx.invalid_enum("format of shader binary", format);
}

}  // namespace lp::gl
