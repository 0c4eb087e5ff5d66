// Random draws give the same pixels with any one shortcut off, and random meshes cover each sample once.

#include <algorithm>
#include <set>

#include "differential/trials.h"

namespace lp::test {
namespace {

constexpr const char* vertex_shader = R"(#version 460 compatibility
  out Corner { vec4 tint, place; };
  void main() {
    gl_Position = gl_Vertex + vec4(0.1 * float(gl_InstanceID), 0, 0, 0);
    tint = gl_Color;
    place = gl_Vertex;
  })";

constexpr const char* evaluation_shader = R"(#version 460
  layout(triangles, fractional_even_spacing) in;
  in Corner { vec4 tint, place; } corners[];
  out Corner { vec4 tint, place; };
  void main() {
    gl_Position = place = mat3x4(corners[0].place, corners[1].place, corners[2].place) * sqrt(gl_TessCoord);
    tint = corners[gl_PrimitiveID % 3].tint;
  })";

constexpr const char* geometry_shader = R"(#version 460
  layout(triangles_adjacency, invocations = 2) in;
  layout(triangle_strip, max_vertices = 5) out;
  in Corner { vec4 tint, place; } corners[];
  out Corner { vec4 tint, place; };
  void main() {
    for (int i = gl_InvocationID + gl_PrimitiveIDIn % 3; i < 5; ++i) {
      gl_Position = place = corners[i + gl_InvocationID].place;
      tint = corners[i].tint;
      EmitVertex();
    }
  })";

const std::string fragment_start = R"(#version 460
  layout(binding = 0) uniform sampler2D image;
  layout(binding = 1) uniform sampler2DShadow shadow;
  buffer Total { uint total; };
  in Corner { vec4 tint, place; };
  out vec4 color;
  void main() {)";

constexpr std::array fragment_bodies{
    "color = tint;",
    "color = tint * texture(image, place.xy);",
    "color = texture(image, gl_FragCoord.xy / vec2(textureSize(image, 0)));",
    "color = texture(image, place.xy * 0.1) + textureOffset(image, place.xy * 0.1, ivec2(1, -2)) - tint;",
    "color = texelFetch(image, ivec2(gl_FragCoord.yx), 0) * textureGather(image, place.xy, 1);",
    "color = textureLod(image, place.zx, 3.0 * tint.r); if (color.g < 0.3) discard;",
    "color = tint * (0.3 + texture(shadow, place.xyz * 0.3 + 0.5));",
    "color = vec4(fwidth(place.xy), gl_SamplePosition) + tint * 0.5;",
    "color = tint; gl_FragDepth = tint.b;",
    "color = tint; atomicAdd(total, uint(gl_FragCoord.x));",
};

constexpr const char* compute_shader = R"(#version 460
  layout(local_size_x = 5, local_size_y = 3) in;
  layout(binding = 0) uniform sampler2D image;
  writeonly uniform image2D target;
  void main() { imageStore(target, ivec2(gl_GlobalInvocationID) * 2, texture(image, vec2(gl_GlobalInvocationID) / 9.0)); })";

void set(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

struct Target {
  Target(GLenum color_format, GLenum depth_format, int width, int height, int samples)
      : format(color_format), width(width), height(height) {
    glCreateFramebuffers(1, &framebuffer);
    if (color_format) color = attach(GL_COLOR_ATTACHMENT0, color_format, samples);
    depth = attach(depth_format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT,
                   depth_format, samples);
  }

  GLuint attach(GLenum attachment, GLenum internal_format, int samples) const {
    GLuint texture = 0;
    glCreateTextures(samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &texture);
    if (samples) {
      glTextureStorage2DMultisample(texture, samples, internal_format, width, height, GL_TRUE);
    } else {
      glTextureStorage2D(texture, attachment == GL_COLOR_ATTACHMENT0 ? 4 : 1, internal_format, width, height);
    }
    glNamedFramebufferTexture(framebuffer, attachment, texture, 0);
    return texture;
  }

  void bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
  }

  GLenum format;
  int width;
  int height;
  GLuint framebuffer = 0;
  GLuint color = 0;
  GLuint depth = 0;
};

/// Two textures that are drawn from each other, a multisampled image, and a shadow map.
class Draws {
 public:
  explicit Draws(unsigned seed) : random_(seed) {
    const GLenum format = random_.one_of({GL_RGBA8, GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_RGB10_A2, GL_RGBA32F});
    const GLenum depth = random_.one_of({GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8});
    const int width = random_.one_of({64, 71, 128, 133});
    const int height = random_.one_of({16, 64, 67});
    targets_ = {{format, depth, width, height, 0},
                {GL_RGBA8, depth, height, width, 0},
                {format, depth, width, height, random_.one_of({2, 4, 8})}};
    glTextureParameteri(shadow_.depth, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(shadow_.depth, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  }

  Words run() {
    const GLuint total = bind_storage(0, {0});
    for (int pass = 0; pass < 6; ++pass) {
      if (pass % 3 == 0) draw_shadows();
      draw_pass(pass < 2 ? pass : random_.below(targets_.size()));
      read_back(targets_[random_.below(2)], GL_RGBA, GL_FLOAT, 4);
    }
    for (const Target& target : {targets_[0], targets_[1]}) {
      read_back(target, GL_RGBA, GL_FLOAT, 4);
      read_back(target, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 2);
    }
    results_.push_back(read_buffer(total, 1)[0]);
    return results_;
  }

 private:
  struct Vertex {
    Color position;
    Color color;
  };

  Color any_color() {
    return {random_.between(0, 1), random_.between(0, 1), random_.between(0, 1), random_.between(0, 1)};
  }

  void read_back(const Target& target, GLenum format, GLenum type, size_t words) {
    const size_t start = results_.size();
    results_.resize(start + words * target.width * target.height);
    target.bind();
    glReadPixels(0, 0, target.width, target.height, format, type, &results_[start]);
  }

  void draw_shadows() {
    glBindTextureUnit(1, 0);
    glUseProgram(0);
    shadow_.bind();
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_indexed(GL_TRIANGLES, vertices(12, 0.2F));
    glBindTextureUnit(1, shadow_.depth);
  }

  void draw_pass(int which) {
    const Target& target = targets_[which];
    const Target& source = targets_[which == 1 ? 0 : 1];
    target.bind();
    glBindTextureUnit(0, source.color);
    if (random_.one_in(2)) glGenerateTextureMipmap(source.color);
    if (!random_.one_in(4)) clear();
    for (int draw = 0; draw < 5; ++draw) {
      if (draw == 0 || random_.one_in(2)) choose_state(source.color);
      if (random_.one_in(8)) clear();
      if (random_.one_in(6) && which < 2) write_directly(target, source);
      draw_something(choose_program());
    }
    if (which < 2) return;
    glBlitNamedFramebuffer(target.framebuffer, targets_[0].framebuffer, 0, 0, target.width, target.height, 0, 0,
                           target.width, target.height, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
  }

  void clear() {
    const Color color = any_color();
    glClearColor(color[0], color[1], color[2], color[3]);
    glClearDepth(random_.one_of({1.0, 1.0, 0.6}));
    glClearStencil(random_.below(3));
    glClear(random_.one_of({GL_COLOR_BUFFER_BIT, GL_COLOR_BUFFER_BIT, 0}) | GL_DEPTH_BUFFER_BIT |
            (random_.one_in(2) ? GL_STENCIL_BUFFER_BIT : 0));
  }

  void write_directly(const Target& target, const Target& source) {
    const int x = random_.below(8);
    if (target.format == GL_RGBA8 && random_.one_in(2)) {
      if (!compute_) compute_ = link_program({{GL_COMPUTE_SHADER, compute_shader}});
      glUseProgram(compute_);
      glBindImageTexture(0, target.color, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
      glDispatchCompute(x, 4, 1);
      glMemoryBarrier(GL_ALL_BARRIER_BITS);
    } else if (random_.one_in(2)) {
      glClearTexSubImage(target.color, 0, x, 3, 0, 7, 11, 1, GL_RGBA, GL_FLOAT, any_color().data());
    } else {
      glBlitNamedFramebuffer(source.framebuffer, target.framebuffer, x, 0, 15, 16, 0, x, 70, 40, GL_COLOR_BUFFER_BIT,
                             GL_LINEAR);
    }
  }

  void choose_state(GLuint texture) {
    set(GL_DEPTH_TEST, !random_.one_in(3));
    for (const GLenum capability : {GL_BLEND, GL_FRAMEBUFFER_SRGB, GL_TEXTURE_2D}) set(capability, random_.one_in(3));
    for (const GLenum capability : {GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_CULL_FACE, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                    GL_ALPHA_TEST, GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP, GL_LINE_STIPPLE})
      set(capability, random_.one_in(7));
    glDepthFunc(random_.one_of({GL_LESS, GL_LESS, GL_LEQUAL, GL_GREATER, GL_ALWAYS}));
    glDepthMask(!random_.one_in(5));
    glColorMask(GL_TRUE, !random_.one_in(6), GL_TRUE, GL_TRUE);
    glBlendFunc(GL_SRC_ALPHA, random_.one_of({GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_SRC_COLOR}));
    glAlphaFunc(GL_GREATER, 0.3F);
    glLogicOp(GL_XOR);
    glLineStipple(1, 0x3f1b);
    glStencilFunc(GL_NOTEQUAL, 2, 3);
    glStencilOp(GL_INCR, GL_DECR_WRAP, GL_INCR);
    glShadeModel(random_.one_of({GL_SMOOTH, GL_SMOOTH, GL_FLAT}));
    glPolygonMode(GL_BACK, random_.one_in(8) ? GL_LINE : GL_FILL);
    glScissor(random_.below(9), 3, 70, 61);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                        random_.one_of({GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}));
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, random_.one_of({GL_NEAREST, GL_LINEAR}));
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTextureParameteri(texture, axis,
                          random_.one_of({GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER}));
  }

  /// Returns a mode that suits it.
  GLenum choose_program() {
    const GLenum mode =
        random_.one_of({GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_QUADS, GL_QUAD_STRIP,
                        GL_POLYGON, GL_LINE_LOOP, GL_LINES, GL_POINTS, GL_PATCHES, GL_TRIANGLE_STRIP_ADJACENCY});
    const ShaderSource vertex{GL_VERTEX_SHADER, vertex_shader};
    const ShaderSource fragment{GL_FRAGMENT_SHADER, fragment_start + random_.among(fragment_bodies) + "}"};
    if (mode == GL_PATCHES) {
      glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, Color{random_.between(1, 5), 2, 3}.data());
      glUseProgram(link_program({vertex, {GL_TESS_EVALUATION_SHADER, evaluation_shader}, fragment}));
    } else if (mode == GL_TRIANGLE_STRIP_ADJACENCY) {
      glUseProgram(link_program({vertex, {GL_GEOMETRY_SHADER, geometry_shader}, fragment}));
    } else {
      glUseProgram(random_.one_in(6) ? 0 : link_program({vertex, fragment}));
    }
    return mode;
  }

  /// A random walk. Some of its steps cross the near plane.
  std::vector<Vertex> vertices(int count, float step) {
    std::vector<Vertex> result(count);
    Color at{};
    for (Vertex& vertex : result) {
      const float w = random_.between(0.5F, 2);
      for (size_t axis = 0; axis < 3; ++axis) {
        at[axis] = std::clamp(at[axis] + random_.between(-step, step), -1.2F, 1.2F);
        vertex.position[axis] = at[axis] * w;
      }
      vertex.position[3] = w;
      vertex.color = any_color();
    }
    return result;
  }

  void draw_something(GLenum mode) {
    const bool is_fine = mode != GL_TRIANGLE_FAN && random_.one_in(2);
    const std::vector<Vertex> walk = is_fine ? vertices(300, 0.15F) : vertices(9, 1.5F);
    const bool counts = random_.one_in(5);
    if (counts) glBeginQuery(GL_SAMPLES_PASSED, 1);
    switch (random_.below(3)) {
      case 0: draw_indexed(mode, walk); break;
      case 1: draw_in_pieces(mode, walk); break;
      default:
        glNewList(1, GL_COMPILE);
        draw_in_pieces(mode, walk);
        glEndList();
        glCallList(1);
    }
    if (!counts) return;
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(1, GL_QUERY_RESULT, &results_.emplace_back());
  }

  void draw_indexed(GLenum mode, const std::vector<Vertex>& walk) {
    constexpr GLushort restart = 0xffff;
    std::vector<GLushort> indices(2 * walk.size());
    const size_t uses = random_.one_of({2, 2, 6});
    for (size_t i = 0; i < indices.size(); ++i)
      indices[i] = random_.one_in(40) ? restart : std::min(i / uses + random_.below(4), walk.size() - 1);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glVertexPointer(4, GL_FLOAT, sizeof(Vertex), walk[0].position.data());
    glColorPointer(4, GL_FLOAT, sizeof(Vertex), walk[0].color.data());
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glDrawElementsInstanced(mode, static_cast<GLsizei>(indices.size()), GL_UNSIGNED_SHORT, indices.data(),
                            1 + random_.below(2));
  }

  void draw_in_pieces(GLenum mode, const std::vector<Vertex>& walk) {
    glBegin(mode);
    for (const Vertex& vertex : walk) {
      if (random_.one_in(7)) {
        glEnd();
        glBegin(mode <= GL_POLYGON && random_.one_in(5) ? GL_TRIANGLE_STRIP : mode);
      }
      glColor4fv(vertex.color.data());
      glTexCoord2fv(vertex.position.data());
      glVertex4fv(vertex.position.data());
    }
    glEnd();
  }

  Random random_;
  std::vector<Target> targets_;
  Target shadow_{GL_NONE, GL_DEPTH_COMPONENT24, 1024, 1024, 0};
  GLuint compute_ = 0;
  Words results_;
};

TEST(RandomDraws, GiveTheSamePixelsWithAnyShortcutOff) {
  for (const unsigned seed : seeds(2)) {
    const auto draw = [&] { return Draws(seed).run(); };
    const Words expected = run_with("LANEPIPE_THREADS=1", draw);
    EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 100U) << "seed " << seed << " draws too little";
    for (const std::string setting :
         {"DEBUG=no_opt", "DEBUG=no_fast_clear", "DEBUG=no_fast_sample", "DEBUG=no_backlog", "DEBUG=no_hidden",
          "DEBUG=no_reuse", "DEBUG=no_merge", "ISA=avx2", "ISA=portable", "THREADS=7"}) {
      EXPECT_TRUE(are_same(expected, run_with("LANEPIPE_" + setting, draw))) << "seed " << seed << " with " << setting;
    }
  }
}

/// An edge's level depends on its ends alone, and so do the points on it, from whichever end they are counted.
GLuint tessellating_program(const std::string& spacing) {
  return link_program({{GL_VERTEX_SHADER, vertex_shader},
                       {GL_TESS_CONTROL_SHADER, R"(#version 460
    layout(vertices = 3) out;
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      float sum = gl_in[(gl_InvocationID + 1) % 3].gl_Position.w + gl_in[(gl_InvocationID + 2) % 3].gl_Position.w;
      gl_TessLevelOuter[gl_InvocationID] = 1.0 + 6.0 * fract(7.0 * sum);
      if (gl_InvocationID == 0) gl_TessLevelInner[0] = 1.0 + 4.0 * fract(3.0 * sum);
    })"},
                       {GL_TESS_EVALUATION_SHADER, "#version 460\nlayout(triangles, " + spacing + R"() in;
    precise gl_Position;
    void main() {
      gl_Position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position +
                    gl_TessCoord.z * gl_in[2].gl_Position;
    })"}});
}

/// A jittered grid in perspective, which overhangs the viewport, often by more than the guard band.
void draw_mesh(Random& random, GLenum mode) {
  const int cells = 2 + random.below(14);
  const float reach = random.one_of({1.5F, 2.0F, 9.0F, 3000.0F});
  const float jitter = random.one_of({0.0F, 0.2F});  // Without any, edges run through samples.
  std::vector<Color> points;
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      const float w = jitter == 0 ? 1 : random.between(0.5F, 2);
      const auto place = [&](int line) {
        return ((static_cast<float>(line) + random.between(-jitter, jitter)) * 2 / static_cast<float>(cells) - 1) *
               reach * w;
      };
      points.push_back({place(column), place(row), 0, w});
    }
  }
  glBegin(mode);
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int first = cell + cell / cells;
    const std::array corners{first, first + 1, first + cells + 2, first + cells + 1};
    const int turn = random.below(4);
    for (const int corner : {0, 1, 2, 2, 3, 0}) glVertex4fv(points[corners[(corner + turn) % 4]].data());
  }
  glEnd();
}

/// Each fragment counts in the stencil buffer, and then a query counts the samples that hold one.
void expect_single_cover(unsigned seed) {
  Random random(seed);
  const int samples = random.one_of({0, 0, 2, 4, 8});
  const Target target{GL_RGBA8, GL_DEPTH24_STENCIL8, 8 + random.below(150), 8 + random.below(80), samples};
  target.bind();
  glEnable(GL_STENCIL_TEST);
  for (const std::string spacing : {"", "", "equal_spacing", "fractional_even_spacing", "fractional_odd_spacing"}) {
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilFunc(GL_ALWAYS, 0, ~0U);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
    // Snapping may turn a sliver over, and then it lies on two others.
    glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, spacing.empty() ? GL_INCR_WRAP : GL_DECR_WRAP);
    glUseProgram(spacing.empty() ? 0 : tessellating_program(spacing));
    draw_mesh(random, spacing.empty() ? GL_TRIANGLES : GL_PATCHES);

    glUseProgram(0);
    glStencilFunc(GL_EQUAL, 1, ~0U);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glBeginQuery(GL_SAMPLES_PASSED, 1);
    glRectf(-1, -1, 1, 1);
    glEndQuery(GL_SAMPLES_PASSED);
    GLint once = 0;
    glGetQueryObjectiv(1, GL_QUERY_RESULT, &once);
    EXPECT_EQ(once, target.width * target.height * std::max(samples, 1)) << "seed " << seed << " " << spacing;
  }
}

TEST(RandomMeshes, CoverEachSampleOnce) {
  for (const unsigned seed : seeds(16)) {
    run_with(seed % 2 ? "LANEPIPE_ISA=avx2" : "LANEPIPE_ISA=avx512", [&] {
      expect_single_cover(seed);
      return Words{};
    });
  }
}

}  // namespace
}  // namespace lp::test
