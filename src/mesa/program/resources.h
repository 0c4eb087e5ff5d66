#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mesa/program/objects.h"

namespace lp::gl {

/// What a program's last link found active: nothing, if it failed.
const glsl::Program& reflection_of(const ProgramObject& program);

/// As in GL_FLOAT_VEC3, for a basic or opaque type.
GLenum type_enum(const glsl::Type* type);

/// The active resources of one interface of a program: OpenGL 4.6, 7.3.1. All queries about them come here.
class Resources {
 public:
  enum class Kind : uint8_t {
    uniform,
    buffer_variable,
    input,
    output,
    uniform_block,
    storage_block,
    counter_buffer,
    feedback_varying,
    feedback_buffer,
    subroutine,
    subroutine_uniform,
  };

  /// Nothing after an error.
  static std::optional<Resources> of(Context& ctx, GLuint program, GLenum interface);
  /// `stage` is for the last two kinds.
  Resources(const ProgramObject& program, Kind kind, glsl::Stage stage = {});

  size_t size() const;
  /// Where the resource with an index is in the list, which differs only for subroutines. Nothing after an error.
  std::optional<size_t> position(Context& ctx, GLuint index) const;
  GLuint index(std::string_view name) const;

  bool has_names() const { return kind != Kind::counter_buffer && kind != Kind::feedback_buffer; }
  /// With the "[0]" of an array.
  std::string name(size_t at) const;
  /// The room that the longest name needs.
  GLint longest_name() const;

  /// Whether a property is one of this kind of resource. Nothing if it is not a property at all.
  std::optional<bool> has_property(GLenum property) const;
  /// Appends the values of a property that it has.
  void get(size_t at, GLenum property, std::vector<GLint>& values) const;
  /// Of a property that has just one.
  GLint get(size_t at, GLenum property) const;

  /// Of "name" or "name[index]"; -1 if it has none. With GL_LOCATION_INDEX, the source of blending.
  GLint location(std::string_view name, GLenum property = GL_LOCATION) const;

  /// Null unless it is a variable with a type and an array size.
  const glsl::Resource* variable(size_t at) const;

  const Kind kind;

 private:
  std::optional<size_t> find(std::string_view bare_name) const;
  std::string_view bare_name(size_t at) const;
  const glsl::BufferBlock* block(size_t at) const;
  uint32_t feedback_binding(size_t at) const;
  GLint block_property(size_t at, GLenum property) const;
  GLint feedback_property(size_t at, GLenum property) const;

  std::shared_ptr<const LinkedProgram> linked_;  ///< Null if the link failed.
  const glsl::Program& program_;
  const glsl::LinkedStage* stage_;
};

/// Answers a query for the name of a resource. Returns its position; nothing after an error.
std::optional<size_t> get_resource_name(Context& ctx, const Resources& list, GLuint index, GLsizei capacity,
                                        GLsizei* length, GLchar* name);

}  // namespace lp::gl
