#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "glsl/store/build.h"
#include "mesa/context/context.h"

namespace lp::gl {

class LinkedProgram;

/// Shaders and programs have one space of names. Unlike other objects, they keep their names after they are deleted,
/// for as long as they are attached or in use.
struct ShaderOrProgram : Object {
  ShaderOrProgram(GLuint name, const std::shared_ptr<ShareGroup>& group, GLenum kind)
      : Object(name), kind(kind), group_(group) {}

  void hold() { ++holds_; }
  /// The last release frees the name. The caller must own a pointer to the object.
  void release();
  /// Likewise.
  void request_deletion();
  bool is_deleted() const { return deleted_; }

  const GLenum kind;  ///< GL_SHADER or GL_PROGRAM.
  std::string info_log;

 private:
  std::weak_ptr<ShareGroup> group_;
  std::atomic<uint32_t> holds_ = 1;  ///< One is the application's, until it deletes the object.
  std::atomic<bool> deleted_ = false;
};

/// A pointer that keeps the name of a shader or program, as well as the object.
template <typename T>
class Held {
 public:
  Held() = default;
  explicit Held(std::shared_ptr<T> object) : object_(std::move(object)) {
    if (object_) object_->hold();
  }
  Held(Held&&) noexcept = default;
  Held& operator=(Held&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Held() {
    if (object_) object_->release();
  }

  T* get() const { return object_.get(); }
  T* operator->() const { return object_.get(); }
  GLuint name() const { return name_of(object_); }

 private:
  std::shared_ptr<T> object_;
};

struct ShaderObject : ShaderOrProgram {
  ShaderObject(GLuint name, const std::shared_ptr<ShareGroup>& group, GLenum type, glsl::Stage stage)
      : ShaderOrProgram(name, group, GL_SHADER), type(type), stage(stage) {}

  bool is_compiled() const { return unit && unit->is_compiled(); }

  const GLenum type;
  const glsl::Stage stage;
  std::shared_ptr<const std::vector<std::string>> sources;  ///< Null if there are none.
  std::shared_ptr<const std::string> spirv;                 ///< The module that it has in place of sources.
  std::shared_ptr<const glsl::Unit> unit;                   ///< Of the last compile. Its log stands in for `info_log`.
};

struct ProgramObject : ShaderOrProgram {
  ProgramObject(GLuint name, const std::shared_ptr<ShareGroup>& group) : ShaderOrProgram(name, group, GL_PROGRAM) {}

  std::vector<Held<ShaderObject>> attached;
  glsl::Bindings bindings;                    ///< For the next link.
  std::shared_ptr<LinkedProgram> linked;      ///< Null unless the last link succeeded.
  std::shared_ptr<LinkedProgram> executable;  ///< Of the last link that did. It runs where the program is in use.
  bool validated = false;
  bool binary_retrievable_hint = false;
  bool next_binary_retrievable_hint = false;  ///< It takes effect at the next link that succeeds.
};

// These raise the error, and return null, if the name is not that of such an object.
std::shared_ptr<ShaderOrProgram> lookup_object(Context& ctx, GLuint name);
std::shared_ptr<ShaderObject> lookup_shader(Context& ctx, GLuint name);
std::shared_ptr<ProgramObject> lookup_program(Context& ctx, GLuint name);
std::shared_ptr<LinkedProgram> lookup_linked(Context& ctx, GLuint name);
std::shared_ptr<ProgramObject> lookup_relinkable(Context& ctx, GLuint name);

/// What the compiler and linker may accept in this context.
glsl::Support glsl_support(const Context& ctx);

/// Compiles a shader's sources.
void compile(Context& ctx, ShaderObject& shader, std::vector<std::string> search_paths = {});
/// Adds the named strings that a source includes to it.
void gather_includes(Context& ctx, glsl::Source& source);

/// Gives a program the result of a link, even one that failed, and runs it if the program is in use.
void install_build(Context& ctx, ProgramObject& program, glsl::Build build);

}  // namespace lp::gl
