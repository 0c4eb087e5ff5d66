// Naming, defining and running display lists: GL 4.6 (compatibility) section 21.4.
#include "mesa/legacy/list/commands.h"

#include <cstring>
#include <utility>

#include "mesa/api/dispatch.h"
#include "mesa/formats/pixel_format.h"
#include "mesa/legacy/immediate/immediate.h"
#include "mesa/legacy/list/compiler.h"
#include "mesa/legacy/list/state.h"
#include "mesa/list_api.h"
#include "mesa/texture/target.h"
#include "mesa/texture_api.h"

namespace lp::gl {
namespace {

/// Runs the steps of one list.
class Player {
 public:
  Player(Context& ctx, const DisplayList& list) : ctx_(ctx), list_(list) { ++ctx.lists.depth; }
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() { --ctx_.lists.depth; }

  void operator()(const step::Call& stored) const {
    const Call call{stored.entry, stored.body, stored.invoker, std::span(list_.words).subspan(stored.first_argument)};
    if (!stored.unpacks) return execute(ctx_, call);
    const TightUnpack tight(ctx_);
    execute(ctx_, call);
  }
  void operator()(const step::Draw& draw) const {
    if (ctx_.mode & gate_begin_end) return ctx_.invalid_operation("the list has a glBegin, and one is already open");
    if (ctx_.mode & gate_batched) flush_vertices(ctx_);
    draw_mesh(ctx_, *draw.mesh);
  }
  void operator()(const step::Attribute& attribute) const {
    immediate_attribute(ctx_, attribute.slot, attribute.value);
  }
  void operator()(const step::Begin& begin) const {
    ctx_.entry = Entry::glBegin;
    if (ctx_.mode & gate_begin_end) return ctx_.invalid_operation("not allowed between glBegin and glEnd");
    immediate_begin(ctx_, begin.mode);
  }
  void operator()(const step::End&) const {
    ctx_.entry = Entry::glEnd;
    immediate_end(ctx_);
  }
  void operator()(const step::Error& error) const {
    ctx_.entry = error.entry;
    ctx_.error(error.code, "the call was wrong when it was compiled into list {}", list_.name);
  }

 private:
  Context& ctx_;
  const DisplayList& list_;
};

template <typename T>
T load(const GLubyte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

GLuint list_offset(GLenum type, const GLubyte* bytes) {
  switch (type) {
    case GL_BYTE: return static_cast<GLuint>(load<GLbyte>(bytes));
    case GL_UNSIGNED_BYTE: return bytes[0];
    case GL_SHORT: return static_cast<GLuint>(load<GLshort>(bytes));
    case GL_UNSIGNED_SHORT: return load<GLushort>(bytes);
    case GL_FLOAT: {
      const auto value = load<GLfloat>(bytes);
      return value > -0x1p32F && value < 0x1p32F ? static_cast<GLuint>(static_cast<int64_t>(value)) : 0;
    }
    case GL_2_BYTES: return bytes[0] << 8 | bytes[1];
    case GL_3_BYTES: return bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    case GL_4_BYTES: return GLuint{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
    default: return load<GLuint>(bytes);
  }
}

}  // namespace

GLuint api::gen_lists(Context& ctx, GLsizei range) {
  if (range < 0) return ctx.fail(GL_INVALID_VALUE, "the range is negative");
  // The specification lets it find no names, without an error.
  return range == 0 || range > limits::list_range ? 0 : ctx.shared->lists.generate_block(range);
}

void api::delete_lists(Context& ctx, GLuint list, GLsizei range) {
  if (range < 0) return ctx.invalid_value("the range is negative");
  ctx.shared->lists.erase_block(list, range);
}

void api::new_list(Context& ctx, GLuint list, GLenum mode) {
  if (list == 0) return ctx.invalid_value("a list cannot have the name 0");
  if (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE) return ctx.invalid_enum("list mode", mode);
  if (ctx.lists.compiler) return ctx.invalid_operation("list {} has not been ended", ctx.lists.name);
  ctx.lists.compiler = std::make_shared<ListCompiler>(ctx, list);
  ctx.lists.name = list;
  ctx.lists.mode = mode;
  ctx.mode |= gate_compiling;
}

void api::end_list(Context& ctx) {
  const std::shared_ptr<ListCompiler> compiler = std::exchange(ctx.lists.compiler, nullptr);
  if (!compiler) return ctx.invalid_operation("there was no glNewList");
  const GLuint name = std::exchange(ctx.lists.name, 0);
  ctx.lists.mode = GL_NONE;
  ctx.mode &= ~gate_compiling;
  ctx.shared->lists.insert(name, compiler->finish());
}

void api::call_list(Context& ctx, GLuint name) {
  const std::shared_ptr<DisplayList> list = ctx.shared->lists.find(name);
  if (!list || ctx.lists.depth == limits::list_nesting) return;
  const Player player(ctx, *list);
  for (const Step& step : list->steps) std::visit(player, step);
}

void api::call_lists(Context& ctx, GLsizei count, GLenum type, const void* lists) {
  const int size = list_name_bytes(type);
  if (size == 0) return ctx.invalid_enum("type of list names", type);
  if (count < 0) return ctx.invalid_value("the count is negative");
  const GLuint base = ctx.lists.base;
  const auto* bytes = static_cast<const GLubyte*>(lists);
  for (GLsizei i = 0; bytes && i < count; ++i, bytes += size) call_list(ctx, base + list_offset(type, bytes));
}

void api::list_base(Context& ctx, GLuint base) { ctx.lists.base = base; }

void record_priorities(Context& ctx, GLsizei count, const GLuint* textures, const GLfloat* priorities) {
  using One = Signature<void, GLuint, GLfloat>;
  const One::Body body = [](Context& running, GLuint texture, GLfloat priority) {
    api::prioritize_textures(running, 1, &texture, &priority);
  };
  if (count < 0) return ctx.lists.compiler->store_error(GL_INVALID_VALUE);
  for (GLsizei i = 0; textures && priorities && i < count; ++i) {
    const std::array arguments{to_argument(textures[i]), to_argument(priorities[i])};
    ctx.lists.compiler->store({ctx.entry, reinterpret_cast<Call::Body>(body), &One::invoke, arguments});
  }
}

int list_name_bytes(GLenum type) {
  constexpr std::array sizes{1, 1, 2, 2, 4, 4, 4, 2, 3, 4};
  return type >= GL_BYTE && type <= GL_4_BYTES ? sizes[type - GL_BYTE] : 0;
}

int texel_bytes(GLenum format, GLenum type) {
  const PixelFormatResult pixels = describe_pixels(Api::compat, format, type);
  return pixels.error == GL_NO_ERROR ? pixels.format.layout.bytes : 0;
}

int value_count(GLenum pname) {
  switch (pname) {
    case GL_AMBIENT:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_COLOR:
    case GL_DIFFUSE:
    case GL_EMISSION:
    case GL_EYE_PLANE:
    case GL_FOG_COLOR:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_OBJECT_PLANE:
    case GL_PATCH_DEFAULT_OUTER_LEVEL:
    case GL_POSITION:
    case GL_SPECULAR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_ENV_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA: return 4;
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION:
    case GL_SPOT_DIRECTION: return 3;
    case GL_PATCH_DEFAULT_INNER_LEVEL: return 2;
    default: return 1;
  }
}

bool is_proxy(const Context& ctx, GLenum target) {
  const std::optional<ImageTarget> found = find_image_target(ctx, target);
  return found && found->proxy;
}

}  // namespace lp::gl
