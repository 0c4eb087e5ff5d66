#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>

#include "gallium/pipe/screen.h"
#include "mesa/context/dirty.h"
#include "mesa/context/error.h"
#include "mesa/context/limits.h"
#include "mesa/context/names.h"
#include "mesa/frontend.h"
#include "mesa/gl.h"
#include "mesa/registry.h"

namespace lp::gl {

#define LP_AREA(Type, name) struct Type;
#include "mesa/context/areas.def"
#undef LP_AREA

struct Buffer;
struct Texture;
struct Sampler;
struct Renderbuffer;
struct Framebuffer;
struct ShaderOrProgram;
struct AssemblyProgram;
struct DisplayList;
struct Sync;
struct NamedStrings;

/// The objects that contexts share. They may be destroyed while no context is current.
struct ShareGroup {
  NameTable<Buffer> buffers;
  NameTable<Texture> textures;
  NameTable<Sampler> samplers;
  NameTable<Renderbuffer> renderbuffers;
  NameTable<ShaderOrProgram> shaders_and_programs;
  NameTable<AssemblyProgram> assembly_programs;
  NameTable<DisplayList> lists;
  NameTable<Sync> syncs;
  std::shared_ptr<NamedStrings> named_strings;  ///< For shader includes; made on first use.
};

/// Why a call cannot simply run. An entry point has some of these bits, and so has the context's mode; the call takes
/// the slow way if they meet.
enum Gate : uint8_t {
  gate_unsupported = 1,  ///< Always in the mode.
  gate_begin_end = 2,    ///< Between glBegin and glEnd, as they are executed.
  gate_batched = 4,      ///< Immediate-mode vertices wait to be drawn.
  gate_compiling = 8,    ///< Between glNewList and glEndList, and not replaying a list.
  gate_lost = 16,        ///< After a reset.
};

class Context {
 public:
  Context(pipe::Screen& screen, const ContextRequest& request);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  bool is_compat() const { return api == Api::compat; }
  bool is_core() const { return api == Api::core; }
  /// Of any version.
  bool is_es() const { return api >= Api::es; }
  bool is_es1() const { return api == Api::es1; }
  bool has_fixed_function() const { return is_compat() || is_es1(); }
  bool has(Extension extension) const { return extensions_[static_cast<size_t>(extension)]; }
  /// Whether the registry gives this value a name, for whatever use, in the context's version or extensions.
  bool knows(GLenum value) const;

  /// Stores a value, and marks `changes` if it is a new one.
  template <typename T>
  void set(T& state, const std::type_identity_t<T>& value, DirtySet changes) {
    if (state == value) return;
    state = value;
    dirty |= changes;
  }

  /// Raises an error. The message has {fmt}'s syntax, starts in lower case, and leaves out the entry point's name.
  template <typename... Args>
  [[gnu::cold, gnu::noinline]] Failure fail(GLenum error, const char* message, Args... args) {
    raise(error, message, fmt::make_format_args(args...));
    return {};
  }
  // The same, for `return ctx.invalid_value(...)` in a function that returns nothing.
  template <typename... Args>
  void error(GLenum error, const char* message, Args... args) {
    fail(error, message, args...);
  }
  template <typename... Args>
  void invalid_value(const char* message, Args... args) {
    fail(GL_INVALID_VALUE, message, args...);
  }
  template <typename... Args>
  void invalid_operation(const char* message, Args... args) {
    fail(GL_INVALID_OPERATION, message, args...);
  }
  /// Says "GL_X is not a valid `what`".
  [[gnu::cold]] void invalid_enum(const char* what, GLenum value);
  [[gnu::cold]] Failure fail_enum(const char* what, GLenum value);

  uint8_t mode = gate_unsupported;  ///< Gate bits.
  Entry entry{};                    ///< The call that is running.
  DirtySet dirty = DirtySet::all();
  GLenum pending_error = GL_NO_ERROR;
  GLenum pending_reset = GL_NO_ERROR;

  const Api api;
  const unsigned version;  ///< 33 for 3.3.
  const ContextRequest request;
  pipe::Screen& screen;
  const std::unique_ptr<pipe::Context> pipe;
  const std::shared_ptr<ShareGroup> shared;
  std::shared_ptr<Drawable> draw_drawable;
  std::shared_ptr<Drawable> read_drawable;
  bool has_had_drawable = false;
  std::array<uint8_t, entry_count> gates{};  ///< Gate bits, by Entry.

 private:
  struct Areas;

  void raise(GLenum error, const char* message, fmt::format_args args);

  std::bitset<extension_count> extensions_;
  std::unique_ptr<Areas> areas_;

 public:
#define LP_AREA(Type, name) Type& name;
#include "mesa/context/areas.def"
#undef LP_AREA
};

/// The calling thread's context, or null.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Context* current_context;

}  // namespace lp::gl
