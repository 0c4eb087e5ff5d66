// Seeded random scenes, whose hashes hold for every CPU, back end and number of threads. Meson runs it under several.
// A change that alters a hash changes users' pixels: see docs/guarantees.md.

#include <algorithm>
#include <random>
#include <set>
#include <span>
#include <string>

#include "support/gl_test.h"

namespace lp::test {
namespace {

constexpr int width = 72;
constexpr int height = 68;

constexpr const char* vertex_shader = R"(#version 150 compatibility
  out Corner { vec4 color; noperspective vec3 place; } corner;
  void main() {
    gl_Position = gl_Vertex;
    gl_PointSize = 1.0 + 9.0 * gl_Color.r;
    corner.color = gl_Color;
    corner.place = 3.0 * sin(gl_Vertex.xyz + gl_Color.rgb);
  })";

constexpr const char* geometry_shader = R"(#version 150
  layout(triangles) in;
  layout(triangle_strip, max_vertices = 9) out;
  in Corner { vec4 color; noperspective vec3 place; } corners[];
  out Corner { vec4 color; noperspective vec3 place; } corner;
  void main() {
    for (int i = 0; i < 3 + gl_PrimitiveIDIn % 7; ++i) {
      gl_Position = gl_in[i % 3].gl_Position + 0.02 * float(i);
      corner.color = corners[i % 3].color;
      corner.place = corners[i % 3].place;
      EmitVertex();
    }
  })";

constexpr std::array fragment_bodies{
    "color = corner.color;",
    "color = corner.color * texture(image, corner.place.xy);",
    "color = textureProj(image, vec3(corner.place.xy, 1.1 + corner.color.a), 1.5) + vec4(fwidth(corner.place), 0);",
    "color = texture(image, corner.place.zx * 0.1); if (color.r < 0.4) discard;",
    "color = corner.color; for (float x = corner.place.x; x < 3.0; x += 0.9) color = fract(exp(color.gbar) + atan(x));",
    "color = pow(abs(corner.color) + 0.01, vec4(2.2)) * inversesqrt(1.0 + dot(corner.place, corner.place));"
    "gl_FragDepth = color.g;",
};

constexpr const char* control_shader = R"(#version 460
  layout(vertices = 4) out;
  in Corner { vec4 color; noperspective vec3 place; } corners[];
  out vec4 colors[];
  void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    colors[gl_InvocationID] = corners[gl_InvocationID].color;
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = 1.0 + 5.0 * colors[3 - gl_InvocationID].r;
    if (gl_InvocationID < 2) gl_TessLevelInner[gl_InvocationID] = 6.0 * colors[gl_InvocationID + 1].g;
  })";

constexpr const char* evaluation_body = R"(
  in vec4 colors[];
  out Corner { vec4 color; noperspective vec3 place; } corner;
  void main() {
    vec2 t = gl_TessCoord.xy;
    gl_Position = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, t.x),
                      mix(gl_in[2].gl_Position, gl_in[3].gl_Position, t.x), t.y) + 0.05 * sin(9.0 * t.yxyx);
    corner.color = mix(colors[0], colors[3], t.x * t.y);
    corner.place = 3.0 * gl_TessCoord;
  })";

/// Blurs the texture through shared memory into an image, and counts its colours.
constexpr const char* compute_shader = R"(#version 460
  layout(local_size_x = 9, local_size_y = 5) in;
  uniform sampler2D image;
  layout(rgba16f) writeonly uniform image2D blurred;
  layout(r32ui, binding = 1) uniform uimage2D counts;
  shared vec4 texels[45];
  void main() {
    uint own = gl_LocalInvocationIndex;
    texels[own] = textureLod(image, vec2(gl_GlobalInvocationID) / 50.0, 0.7);
    barrier();
    vec4 sum = vec4(0);
    for (uint i = own % 4u; i < 5u; ++i) sum += texels[(own + 7u * i) % 45u] / 3.0;
    imageStore(blurred, ivec2(gl_GlobalInvocationID), sum);
    imageAtomicAdd(counts, ivec2(sum.rg * 20.0), own);
  })";

constexpr const char* image_fragment = R"(
  layout(rgba16f) readonly uniform image2D blurred;
  layout(r32ui, binding = 1) readonly uniform uimage2D counts;
  void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy + corner.place.xy);
    color = imageLoad(blurred, texel) * corner.color + float(imageLoad(counts, texel / 3).r % 64u) / 128.0;
  })";

/// The low bits of doubles and of 64-bit integers become the colour.
constexpr const char* wide_fragment = R"(
  void main() {
    dvec3 z = corner.place;
    for (int i = 0; i < 6 && length(z) < 9.0; ++i) z = dmat3(z.zxy, corner.color.rgb, fract(z)) * z / 1.7lf + sqrt(abs(z));
    uint64_t mixed = doubleBitsToUint64(z.x) * 0x9e3779b97f4a7c15ul / uint64_t(3.0 + abs(z.y) * 1e6);
    color = unpackUnorm4x8(uint(mixed) ^ unpackDouble2x32(z.z).x);
  })";

constexpr const char* blended_fragment = R"(
  layout(blend_support_all_equations) out;
  void main() { color = vec4(corner.color.rgb * corner.color.a, corner.color.a); })";

/// What a scene is about.
enum class Subject { classic, tessellation, images, wide_numbers, advanced_blending };

/// It takes only the generator's own numbers, which the C++ standard fixes, and in an order that it fixes too.
class Scene {
 public:
  explicit Scene(unsigned seed) : random_(seed) {}

  std::vector<Color> draw(Subject subject, GLenum format, int samples) {
    const GLuint resolved = bind_target(format, 0);
    bind_target(format, samples);
    load_texture();
    glViewport(0, 0, width, height);
    clear_to({0.1F, 0.2F, 0.3F, 0.4F});
    switch (subject) {
      case Subject::classic: draw_classic(); break;
      case Subject::tessellation: draw_patches(); break;
      case Subject::images: draw_from_images(); break;
      case Subject::wide_numbers: draw_with(wide_fragment, 3); break;
      case Subject::advanced_blending: draw_blended(); break;
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    std::vector<Color> pixels(size_t{width} * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, pixels.data());
    return pixels;
  }

 private:
  float between(float low, float high) { return low + (high - low) * static_cast<float>(random_() % 4096) / 4096; }
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  void toggle(GLenum capability, unsigned one_in) { (random_() % one_in == 0 ? glEnable : glDisable)(capability); }

  static GLuint bind_target(GLenum format, int samples) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const GLenum attachment : {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT}) {
      GLuint image = 0;
      glGenRenderbuffers(1, &image);
      glBindRenderbuffer(GL_RENDERBUFFER, image);
      glRenderbufferStorageMultisample(
          GL_RENDERBUFFER, samples, attachment == GL_COLOR_ATTACHMENT0 ? format : GL_DEPTH24_STENCIL8, width, height);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, image);
    }
    return framebuffer;
  }

  void load_texture() {
    std::vector<uint32_t> texels(size_t{64} * 64);
    std::ranges::generate(texels, [&] { return static_cast<uint32_t>(random_()); });
    const int size = one_of({64, 37});
    glTexImage2D(GL_TEXTURE_2D, 0, one_of({GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F}), size, size, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
  }

  void choose_state() {
    for (const GLenum capability : {GL_DEPTH_TEST, GL_BLEND, GL_FRAMEBUFFER_SRGB, GL_PROGRAM_POINT_SIZE, GL_TEXTURE_2D,
                                    GL_LIGHT0, GL_COLOR_MATERIAL})
      toggle(capability, 2);
    for (const GLenum capability :
         {GL_STENCIL_TEST, GL_CULL_FACE, GL_LINE_SMOOTH, GL_POINT_SMOOTH, GL_LINE_STIPPLE, GL_FOG, GL_LIGHTING,
          GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_DEPTH_CLAMP})
      toggle(capability, 4);
    glBlendFunc(GL_SRC_ALPHA, one_of({GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR}));
    glStencilFunc(GL_NOTEQUAL, 2, 3);
    glStencilOp(GL_INCR, GL_KEEP, GL_INCR);
    glPolygonOffset(between(-2, 2), 3);
    glLineStipple(2, static_cast<GLushort>(random_()));
    glLineWidth(between(1, 4));
    glPolygonMode(GL_BACK, one_of({GL_FILL, GL_FILL, GL_LINE}));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    one_of({GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, one_of({GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER}));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, one_of({1, 1, 8}));
  }

  /// Returns a mode that suits it.
  GLenum choose_program() {
    const GLenum mode = one_of({GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_QUADS, GL_LINE_STRIP, GL_POINTS});
    const size_t body = random_() % (fragment_bodies.size() + 2);
    glUseProgram(0);
    if (body >= fragment_bodies.size()) return mode;
    const ShaderSource vertex{GL_VERTEX_SHADER, vertex_shader};
    const ShaderSource fragment{GL_FRAGMENT_SHADER, std::string(R"(#version 150
      uniform sampler2D image;
      in Corner { vec4 color; noperspective vec3 place; } corner;
      out vec4 color;
      void main() {)") + fragment_bodies[body] + "}"};
    glUseProgram(mode == GL_TRIANGLE_STRIP ? link_program({vertex, {GL_GEOMETRY_SHADER, geometry_shader}, fragment})
                                           : link_program({vertex, fragment}));
    return mode;
  }

  void draw_classic() {
    for (int draw = 0; draw < 8; ++draw) {
      choose_state();
      draw_primitives(choose_program());
    }
  }

  static ShaderSource fragment_shader(const char* body) {
    return {GL_FRAGMENT_SHADER, std::string(R"(#version 460
      #extension GL_ARB_gpu_shader_int64 : require
      #extension GL_KHR_blend_equation_advanced : require
      in Corner { vec4 color; noperspective vec3 place; } corner;
      out vec4 color;)") + body};
  }

  void draw_with(const char* fragment, int draws) {
    glUseProgram(link_program({{GL_VERTEX_SHADER, vertex_shader}, fragment_shader(fragment)}));
    for (int draw = 0; draw < draws; ++draw) draw_primitives(GL_TRIANGLE_STRIP);
  }

  void draw_patches() {
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    for (const std::string layout : {"quads, fractional_odd_spacing", "triangles, fractional_even_spacing, cw",
                                     "isolines", "triangles, point_mode"}) {
      glUseProgram(
          link_program({{GL_VERTEX_SHADER, vertex_shader},
                        {GL_TESS_CONTROL_SHADER, control_shader},
                        {GL_TESS_EVALUATION_SHADER, "#version 460\nlayout(" + layout + ") in;" + evaluation_body},
                        fragment_shader("void main() { color = corner.color + fract(corner.place.x); }")}));
      choose_state();
      glDisable(GL_PROGRAM_POINT_SIZE);
      draw_primitives(GL_PATCHES);
    }
  }

  void draw_from_images() {
    for (GLuint unit = 0; const GLenum format : {GL_RGBA16F, GL_R32UI}) {
      GLuint texture = 0;
      glCreateTextures(GL_TEXTURE_2D, 1, &texture);
      glTextureStorage2D(texture, 1, format, width, height);
      glBindImageTexture(unit++, texture, 0, GL_FALSE, 0, GL_READ_WRITE, format);
    }
    glUseProgram(link_program({{GL_COMPUTE_SHADER, compute_shader}}));
    glDispatchCompute(8, 14, 1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    draw_with(image_fragment, 3);
  }

  void draw_blended() {
    draw_with(blended_fragment, 1);
    glEnable(GL_BLEND);
    for (const GLenum equation :
         {GL_MULTIPLY_KHR, GL_SCREEN_KHR, GL_OVERLAY_KHR, GL_DARKEN_KHR, GL_LIGHTEN_KHR, GL_COLORDODGE_KHR,
          GL_COLORBURN_KHR, GL_HARDLIGHT_KHR, GL_SOFTLIGHT_KHR, GL_DIFFERENCE_KHR, GL_EXCLUSION_KHR, GL_HSL_HUE_KHR,
          GL_HSL_SATURATION_KHR, GL_HSL_COLOR_KHR, GL_HSL_LUMINOSITY_KHR}) {
      glBlendEquation(equation);
      draw_primitives(GL_TRIANGLES);
    }
  }

  /// A few large ones, some of which cross the near plane, or enough small ones for several batches.
  void draw_primitives(GLenum mode) {
    const bool large = random_() % 2 == 0;
    const float step = large ? 1.5F : 0.05F;
    Color centre{};
    glBegin(mode);
    for (int vertex = 0; vertex < (large ? 8 : 1600); ++vertex) {
      if (vertex % 60 == 0) centre = {between(-1, 1), between(-1, 1), between(-0.9F, 0.9F), 1};
      const float w = between(0.5F, 3);
      Color position{0, 0, 0, w};
      for (size_t axis = 0; axis < 3; ++axis) position[axis] = (centre[axis] + between(-step, step)) * w;
      const Color color{between(0, 1), between(0, 1), between(0, 1), between(0, 1)};
      glColor4fv(color.data());
      glNormal3fv(color.data());
      glTexCoord2fv(position.data());
      glVertex4fv(position.data());
    }
    glEnd();
  }

  std::mt19937 random_;
};

/// FNV-1a.
uint64_t hash_of(const std::vector<Color>& pixels) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const std::byte byte : std::as_bytes(std::span(pixels)))
    hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

struct Known {
  GLenum format;
  int samples;
  uint64_t hash;
  Subject subject = Subject::classic;
};

constexpr Known known[] = {
    {GL_RGBA8, 0, 0x0d3bb08f6812a12e},
    {GL_RGBA8, 4, 0x9df9918548120001},
    {GL_SRGB8_ALPHA8, 0, 0x756294bcff9c7b37},
    {GL_RGB10_A2, 2, 0x28ecdfd35b651382},
    {GL_RGBA16F, 8, 0xcf71e1c7837a6838},
    {GL_RGBA32F, 0, 0xade2f6d7ab16940e},
    {GL_RGBA32F, 4, 0xd193ec23d7d9a233},
    {GL_R11F_G11F_B10F, 0, 0xd13e48bf9d953521},
    {GL_RGBA32F, 0, 0x74b16bb90bf6081d, Subject::tessellation},
    {GL_RGBA8, 4, 0x272db8fe011587ec, Subject::tessellation},
    {GL_RGBA32F, 0, 0x6c59f284543a1a3a, Subject::images},
    {GL_RGBA8, 0, 0xe2eacbb3029c377d, Subject::wide_numbers},
    {GL_RGBA8, 0, 0x16ce48baca908a69, Subject::advanced_blending},
    {GL_RGBA16F, 2, 0xc11ed3bee9977b49, Subject::advanced_blending},
};

TEST(Pictures, AreTheSameEverywhere) {
  for (unsigned seed = 0; const Known& scene : known) {
    const GlContext context;
    const std::vector<Color> pixels = Scene(seed++).draw(scene.subject, scene.format, scene.samples);
    EXPECT_GL_ERROR(GL_NO_ERROR);
    EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 500U) << "too few colours to be the scene";
    EXPECT_EQ(hash_of(pixels), scene.hash) << std::hex << "0x" << hash_of(pixels) << " in place of 0x" << scene.hash;
  }
}

}  // namespace
}  // namespace lp::test
