// The strings that describe a context: GL 4.6 section 22.2.
#include <array>
#include <span>
#include <string>
#include <vector>

#include "glsl/spirv/read.h"
#include "mesa/api/lookup.h"
#include "mesa/context/get.h"
#include "mesa/context_api.h"
#include "mesa/legacy/assembly/state.h"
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
      if (!(info.apis & api_bit(api))) continue;
      extension_names.push_back(registry_text + info.name);
      extensions.append(extension_names.back()).push_back(' ');
    }
  }

  std::string version;
  std::string language;
  std::string extensions;
  std::vector<const char*> extension_names;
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

const char* string_at(Context& ctx, GLenum name, GLuint index) {
  const auto pick = [&](std::span<const char* const> strings) {
    return check_index(ctx, index, std::ssize(strings)) ? strings[index] : nullptr;
  };
  if (name == GL_EXTENSIONS) return pick(extension_names(ctx));
  if (name == GL_SHADING_LANGUAGE_VERSION && !ctx.is_es()) return pick(language_versions(ctx));
  if (name == GL_SPIR_V_EXTENSIONS && !ctx.is_es()) return pick(glsl::spirv::extensions);
  return ctx.fail_enum("indexed string name", name);
}

}  // namespace

std::span<const char* const> extension_names(const Context& ctx) { return strings_of(ctx.api).extension_names; }

std::span<const char* const> language_versions(const Context& ctx) {
  // The first must be the latest version of the context's own profile. The empty one stands for 1.10 with no #version.
  // clang-format off
  static constexpr std::array versions{
      "460 compatibility", "450 compatibility", "440 compatibility", "430 compatibility", "420 compatibility",
      "410 compatibility", "400 compatibility", "330 compatibility", "150 compatibility",
      "460 core", "450 core", "440 core", "430 core", "420 core", "410 core", "400 core", "330 core", "150 core",
      "140", "130", "120", "110", "",
      "320 es", "310 es", "300 es", "100"};
  // clang-format on
  constexpr size_t compatibility_profiles = 9;
  return std::span(versions).subspan(ctx.is_compat() ? 0 : compatibility_profiles);
}

const GLubyte* api::get_string(Context& ctx, GLenum name) {
  return reinterpret_cast<const GLubyte*>(string_named(ctx, name));
}

const GLubyte* api::get_stringi(Context& ctx, GLenum name, GLuint index) {
  return reinterpret_cast<const GLubyte*>(string_at(ctx, name, index));
}

}  // namespace lp::gl
