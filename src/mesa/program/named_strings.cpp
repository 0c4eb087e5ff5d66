// What shaders can include: ARB_shading_language_include.

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "mesa/hooks.h"
#include "mesa/program/objects.h"
#include "mesa/program/text.h"
#include "mesa/program_api.h"

namespace lp::gl {

struct NamedStrings {
  std::mutex mutex;
  std::map<std::string, std::string, std::less<>> by_path;
};

namespace {

NamedStrings& named_strings(Context& ctx) {
  ShareGroup& group = *ctx.shared;
  static constinit std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!group.named_strings) group.named_strings = std::make_shared<NamedStrings>();
  return *group.named_strings;
}

std::string_view given_text(const GLchar* text, GLint length) {
  if (!text) return {};
  return length < 0 ? std::string_view(text) : std::string_view(text, static_cast<size_t>(length));
}

/// The path without its `.` and `..`; nothing if it is not an absolute one. Only a folder may be the root.
std::optional<std::string> normal_path(std::string_view path, bool is_folder = false) {
  const auto is_allowed = [](char c) {
    return c >= ' ' && c <= '~' && std::string_view("\"\\'`@$<>").find(c) == std::string_view::npos;
  };
  if (!path.starts_with('/') || path.find("//") != path.npos || !std::ranges::all_of(path, is_allowed))
    return std::nullopt;
  if (path.ends_with('/') && !(is_folder && path.size() == 1)) return std::nullopt;
  std::string normal;
  while (path.size() > 1) {
    const std::string_view step = path.substr(0, path.find('/', 1));
    path.remove_prefix(step.size());
    if (step == "/..") {
      normal.resize(normal.empty() ? 0 : normal.rfind('/'));
    } else if (step != "/.") {
      normal += step;
    }
  }
  return normal.empty() ? "/" : normal;
}

std::optional<std::string> checked_path(Context& ctx, std::string_view given, bool is_folder = false) {
  std::optional<std::string> path = normal_path(given, is_folder);
  if (!path) ctx.invalid_value("'{}' is not an absolute path", given);
  return path;
}

std::optional<std::string> find_text(Context& ctx, std::string_view path) {
  NamedStrings& strings = named_strings(ctx);
  const std::lock_guard lock(strings.mutex);
  const auto found = strings.by_path.find(path);
  return found == strings.by_path.end() ? std::nullopt : std::optional(found->second);
}

/// Nothing after an error.
std::optional<std::string> existing_text(Context& ctx, GLint length, const GLchar* name) {
  const std::optional<std::string> path = checked_path(ctx, given_text(name, length));
  std::optional<std::string> text = path ? find_text(ctx, *path) : std::nullopt;
  if (path && !text) ctx.invalid_operation("there is no string named '{}'", *path);
  return text;
}

}  // namespace

void gather_includes(Context& ctx, glsl::Source& source) {
  {
    NamedStrings& strings = named_strings(ctx);
    const std::lock_guard lock(strings.mutex);
    if (strings.by_path.empty()) return;
  }
  glsl::gather_includes(source, [&](std::string_view path) { return find_text(ctx, path); });
}

void api::named_string_arb(Context& ctx, GLenum type, GLint name_length, const GLchar* name, GLint length,
                           const GLchar* text) {
  if (type != GL_SHADER_INCLUDE_ARB) return ctx.invalid_value("{} is not a type of named string", Enum{type});
  if (!text) return ctx.invalid_value("string is null");
  const std::optional<std::string> path = checked_path(ctx, given_text(name, name_length));
  if (!path) return;
  NamedStrings& strings = named_strings(ctx);
  const std::lock_guard lock(strings.mutex);
  strings.by_path[*path] = given_text(text, length);
}

void api::delete_named_string_arb(Context& ctx, GLint name_length, const GLchar* name) {
  const std::optional<std::string> path = checked_path(ctx, given_text(name, name_length));
  if (!path) return;
  NamedStrings& strings = named_strings(ctx);
  std::unique_lock lock(strings.mutex);
  const bool existed = strings.by_path.erase(*path) > 0;
  lock.unlock();  // An error may call the application.
  if (!existed) ctx.invalid_operation("there is no string named '{}'", *path);
}

GLboolean api::is_named_string_arb(Context& ctx, GLint name_length, const GLchar* name) {
  const std::optional<std::string> path = normal_path(given_text(name, name_length));
  return path && find_text(ctx, *path);
}

void api::get_named_string_arb(Context& ctx, GLint name_length, const GLchar* name, GLsizei capacity, GLint* length,
                               GLchar* out) {
  if (capacity < 0) return ctx.invalid_value("bufSize is negative");
  if (const auto text = existing_text(ctx, name_length, name)) return_text(*text, capacity, length, out);
}

void api::get_named_stringiv_arb(Context& ctx, GLint name_length, const GLchar* name, GLenum pname, GLint* params) {
  const std::optional<std::string> text = existing_text(ctx, name_length, name);
  if (!text) return;
  if (pname != GL_NAMED_STRING_LENGTH_ARB && pname != GL_NAMED_STRING_TYPE_ARB) {
    return ctx.invalid_enum("parameter of a named string", pname);
  }
  *params = pname == GL_NAMED_STRING_TYPE_ARB ? GL_SHADER_INCLUDE_ARB : static_cast<GLint>(text->size() + 1);
}

void api::compile_shader_include_arb(Context& ctx, GLuint shader, GLsizei count, const GLchar* const* paths,
                                     const GLint* lengths) {
  if (count < 0 || (count > 0 && !paths)) return ctx.invalid_value("there are not {} paths", count);
  std::vector<std::string> search_paths;
  for (GLsizei i = 0; i < count; ++i) {
    std::optional<std::string> path = checked_path(ctx, given_text(paths[i], lengths ? lengths[i] : -1), true);
    if (!path) return;
    search_paths.push_back(std::move(*path));
  }
  const auto object = find_shader_or_program(ctx, GL_SHADER, shader);
  if (!object) return ctx.invalid_operation("{} is not a shader", shader);
  compile(ctx, static_cast<ShaderObject&>(*object), std::move(search_paths));
}

}  // namespace lp::gl
