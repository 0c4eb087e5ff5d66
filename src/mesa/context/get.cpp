#include "mesa/context/get.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "glsl/spirv/read.h"
#include "mesa/api/lookup.h"
#include "mesa/context/substitution.h"
#include "mesa/context_api.h"
#include "mesa/legacy/assembly/state.h"
#include "mesa/legacy/immediate/named_arrays.h"
#include "mesa/texture/state.h"
#include "util/version.h"

namespace lp::gl {
namespace {

constexpr const char* product = "lanepipe " LP_VERSION;

/// What glGetString returns for one API. It is never freed, as programs keep the pointers.
struct Strings {
  explicit Strings(Api api) {
    const unsigned major = highest_version(api) / 10;
    const unsigned minor = highest_version(api) % 10;
    if (api == Api::es1) {
      version = fmt::format("OpenGL ES-CM {}.{} {}", major, minor, product);
    } else if (api == Api::es) {
      version = fmt::format("OpenGL ES {}.{} {}", major, minor, product);
      language = fmt::format("OpenGL ES GLSL ES {}.{}0", major, minor);
    } else {
      version =
          fmt::format("{}.{} ({} Profile) {}", major, minor, api == Api::core ? "Core" : "Compatibility", product);
      language = fmt::format("{}.{}0", major, minor);
    }
    for (const ExtensionInfo& info : extension_table()) {
      if (info.apis & api_bit(api)) extensions.append(registry_text + info.name).push_back(' ');
    }
  }

  std::string version;
  std::string language;
  std::string extensions;
};

const Strings& strings_of(Api api) {
  static const auto* const all =
      new std::array{Strings(Api::compat), Strings(Api::core), Strings(Api::es), Strings(Api::es1)};
  return (*all)[static_cast<size_t>(api)];
}

const char* string_named(Context& ctx, GLenum name) {
  static const auto* const renderer = new std::string(ctx.screen.name());
  switch (name) {
    case GL_VENDOR: return "lanepipe";
    case GL_RENDERER: return renderer->c_str();
    case GL_VERSION: return strings_of(ctx.api).version.c_str();
    case GL_SHADING_LANGUAGE_VERSION:
      if (!ctx.is_es1()) return strings_of(ctx.api).language.c_str();
      break;
    case GL_EXTENSIONS:
      if (!ctx.is_core()) return strings_of(ctx.api).extensions.c_str();
      break;
    case GL_PROGRAM_ERROR_STRING_ARB:
      if (ctx.is_compat()) return ctx.assembly.error_string.c_str();
      break;
  }
  return ctx.fail_enum("string name", name);
}

/// State of the active texture unit, which an index can name for another (GL 4.6 section 22.1,
/// EXT_direct_state_access).
bool belongs_to_unit(const Context& ctx, GLenum pname) {
  switch (pname) {
    case GL_TEXTURE_BINDING_1D:
    case GL_TEXTURE_BINDING_1D_ARRAY:
    case GL_TEXTURE_BINDING_2D:
    case GL_TEXTURE_BINDING_2D_ARRAY:
    case GL_TEXTURE_BINDING_2D_MULTISAMPLE:
    case GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY:
    case GL_TEXTURE_BINDING_3D:
    case GL_TEXTURE_BINDING_BUFFER:
    case GL_TEXTURE_BINDING_CUBE_MAP:
    case GL_TEXTURE_BINDING_CUBE_MAP_ARRAY:
    case GL_TEXTURE_BINDING_RECTANGLE:
    case GL_SAMPLER_BINDING: return !ctx.is_es();
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
    case GL_TEXTURE_BUFFER_FORMAT_ARB:
    case GL_TEXTURE_1D:
    case GL_TEXTURE_2D:
    case GL_TEXTURE_3D:
    case GL_TEXTURE_CUBE_MAP:
    case GL_TEXTURE_RECTANGLE:
    case GL_TEXTURE_GEN_S:
    case GL_TEXTURE_GEN_T:
    case GL_TEXTURE_GEN_R:
    case GL_TEXTURE_GEN_Q:
    case GL_TEXTURE_MATRIX:
    case GL_TRANSPOSE_TEXTURE_MATRIX:
    case GL_TEXTURE_STACK_DEPTH:
    case GL_CURRENT_MATRIX_ARB:
    case GL_TRANSPOSE_CURRENT_MATRIX_ARB:
    case GL_CURRENT_MATRIX_STACK_DEPTH_ARB:
    case GL_CURRENT_TEXTURE_COORDS:
    case GL_CURRENT_RASTER_TEXTURE_COORDS: return ctx.is_compat();
    default: return false;
  }
}

/// Runs `command` with the index that the rows are to see: none, if the index selects a texture unit.
template <typename Command>
void at_index(Context& ctx, GLenum pname, int64_t index, const Command& command) {
  if (index == no_index) return command(index);
  if (belongs_to_unit(ctx, pname)) {
    if (!check_index(ctx, index, limits::combined_texture_units)) return;
    const Substitution<unsigned> unit(ctx.textures.active_unit, index);
    command(no_index);
  } else if (ctx.is_compat() && belongs_to_texcoord_array(pname)) {
    if (const auto unit = select_client_unit(ctx, index, GL_INVALID_VALUE)) command(no_index);
  } else {
    command(index);
  }
}

}  // namespace

void get_values(Context& ctx, GLenum pname, int64_t index, Results& out) {
  at_index(ctx, pname, index, [&](int64_t row_index) {
    if (get_state(ctx, pname, row_index, out)) return;
    bool on = false;
    const GLenum earlier_error = std::exchange(ctx.pending_error, GL_NO_ERROR);
    if (!get_enable(ctx, pname, row_index, on)) ctx.invalid_enum("parameter name", pname);
    if (ctx.pending_error == GL_NO_ERROR) out.put(on);
    if (earlier_error != GL_NO_ERROR) ctx.pending_error = earlier_error;
  });
}

bool is_enabled_at(Context& ctx, GLenum cap, int64_t index) {
  bool on = false;
  at_index(ctx, cap, index, [&](int64_t row_index) {
    if (!get_enable(ctx, cap, row_index, on)) ctx.invalid_enum("capability", cap);
  });
  return on;
}

void set_enabled_at(Context& ctx, GLenum cap, int64_t index, bool on) {
  at_index(ctx, cap, index, [&](int64_t row_index) {
    if (!set_enable(ctx, cap, row_index, on)) ctx.invalid_enum("capability", cap);
  });
}

bool is_enabled(Context& ctx, GLenum cap) { return is_enabled_at(ctx, cap, no_index); }

void set_enabled(Context& ctx, GLenum cap, bool on) { set_enabled_at(ctx, cap, no_index, on); }

void api::get_pointerv(Context& ctx, GLenum pname, void** params) {
  const void* pointer = nullptr;
  if (!get_pointer(ctx, pname, no_index, pointer)) return ctx.invalid_enum("pointer name", pname);
  if (params) *params = const_cast<void*>(pointer);
}

const GLubyte* api::get_string(Context& ctx, GLenum name) {
  return reinterpret_cast<const GLubyte*>(string_named(ctx, name));
}

const GLubyte* api::get_stringi(Context& ctx, GLenum name, GLuint index) {
  const auto pick = [&](std::span<const char* const> strings) {
    return check_index(ctx, index, std::ssize(strings)) ? reinterpret_cast<const GLubyte*>(strings[index]) : nullptr;
  };
  if (name == GL_SHADING_LANGUAGE_VERSION && !ctx.is_es()) return pick(language_versions(ctx));
  if (name == GL_SPIR_V_EXTENSIONS && !ctx.is_es()) return pick(glsl::spirv::extensions);
  if (name != GL_EXTENSIONS) return ctx.fail_enum("indexed string name", name);
  GLuint position = 0;
  for (const ExtensionInfo& info : extension_table()) {
    if (ctx.has(info.extension) && position++ == index)
      return reinterpret_cast<const GLubyte*>(registry_text + info.name);
  }
  return ctx.fail(GL_INVALID_VALUE, "index {} is not below {}", index, position);
}

std::span<const char* const> language_versions(const Context& ctx) {
  // The empty string stands for 1.10, which needs no #version. Core contexts stop before the compatibility profiles.
  static constexpr std::array versions{"460",
                                       "450",
                                       "440",
                                       "430",
                                       "420",
                                       "410",
                                       "400",
                                       "330",
                                       "150",
                                       "140",
                                       "130",
                                       "120",
                                       "110",
                                       "",
                                       "320 es",
                                       "310 es",
                                       "300 es",
                                       "100",
                                       "460 compatibility",
                                       "450 compatibility",
                                       "440 compatibility",
                                       "430 compatibility",
                                       "420 compatibility",
                                       "410 compatibility",
                                       "400 compatibility",
                                       "330 compatibility",
                                       "150 compatibility"};
  constexpr size_t compatibility_profiles = 9;
  return std::span(versions).first(versions.size() - (ctx.is_compat() ? 0 : compatibility_profiles));
}

GLint context_flags(const Context& ctx) {
  return (ctx.request.forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
         (ctx.request.debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
         (ctx.request.no_error ? GL_CONTEXT_FLAG_NO_ERROR_BIT : 0) |
         (ctx.request.robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0);
}

GLint count_extensions(const Context& ctx) {
  const auto advertised = [&](const ExtensionInfo& info) { return ctx.has(info.extension); };
  return static_cast<GLint>(std::ranges::count_if(extension_table(), advertised));
}

}  // namespace lp::gl
