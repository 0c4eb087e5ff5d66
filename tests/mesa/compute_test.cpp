// Workgroups, and the order of shaders' stores among other work.

#include <array>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using Compute = CoreTest;
using Triple = std::array<unsigned, 3>;

const std::string head = "#version 450\nlayout(binding = 0) buffer Words { uint words[]; };\n";
const std::string vertex_shader = "#version 450\nin vec4 position; void main() { gl_Position = position; }";

GLuint bind_words(size_t count) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(4 * count), nullptr, GL_DYNAMIC_COPY);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  return buffer;
}

std::vector<GLuint> words_of(GLuint buffer, size_t count) {
  std::vector<GLuint> words(count);
  glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(4 * count), words.data());
  return words;
}

void use_compute(const Triple& size, const std::string& text) {
  const std::string layout = "layout(local_size_x = " + std::to_string(size[0]) +
                             ", local_size_y = " + std::to_string(size[1]) +
                             ", local_size_z = " + std::to_string(size[2]) + ") in;\n";
  glUseProgram(link_program({{GL_COMPUTE_SHADER, head + layout + text}}));
}

/// It is bound to image unit 0 and texture unit 0.
GLuint bind_image(int size) {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, size, size);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
  glBindTextureUnit(0, texture);
  return texture;
}

TEST_F(Compute, EachInvocationRunsOnceWithItsOwnNumbers) {
  const Triple groups{19, 3, 2};
  for (const Triple size :
       {Triple{1, 1, 1}, {3, 1, 1}, {2, 2, 2}, {5, 3, 2}, {8, 8, 1}, {12, 4, 2}, {48, 1, 3}, {31, 33, 1}}) {
    const unsigned per_group = size[0] * size[1] * size[2];
    std::vector<GLuint> expected(size_t{per_group} * groups[0] * groups[1] * groups[2]);
    std::iota(expected.begin(), expected.end(), 1);
    expected.push_back(0);
    const GLuint buffer = bind_words(expected.size());
    use_compute(size, R"(
      uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }
      void main() {
        uint first = flatten(gl_WorkGroupID, gl_NumWorkGroups) * flatten(uvec3(0, 0, gl_WorkGroupSize.z), gl_WorkGroupSize);
        atomicAdd(words[first + flatten(gl_LocalInvocationID, gl_WorkGroupSize)], first + gl_LocalInvocationIndex + 1u);
      })");
    glDispatchCompute(groups[0], groups[1], groups[2]);
    EXPECT_EQ(words_of(buffer, expected.size()), expected) << size[0] << 'x' << size[1] << 'x' << size[2];
  }
}

TEST_F(Compute, BarriersOrderSharedMemoryThatStartsAsZero) {
  const GLuint buffer = bind_words(40);
  use_compute({100, 1, 1}, R"(
    shared uint sums[128];
    void main() {
      uint me = gl_LocalInvocationIndex;
      sums[me] += me + gl_WorkGroupID.x;
      for (uint reach = 64u; reach != 0u; reach /= 2u) {
        barrier();
        if (me < reach) sums[me] += sums[me + reach];
      }
      if (me == 0u) words[gl_WorkGroupID.x] = sums[0];
    })");
  glDispatchCompute(40, 1, 1);
  for (GLuint expected = 4950; const GLuint sum : words_of(buffer, 40))
    EXPECT_EQ(sum, std::exchange(expected, expected + 100));
}

TEST_F(Compute, ImagesSeeClearsAndClearsReplaceStores) {
  const GLuint texture = bind_image(size);
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  use_compute({8, 8, 1}, R"(
    layout(rgba8) uniform image2D image;
    void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(image, at, imageLoad(image, at).brga); })");
  // The second clear is the same as the first, which a flag would take for no change.
  for (int round = 0; round < 2; ++round) {
    clear_to(red);
    glDispatchCompute(size / 8, size / 8, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    EXPECT_TRUE(all_pixels_are(green));
  }
}

TEST_F(Compute, ADispatchWaitsForDrawsThatReadWhatItWrites) {
  const GLuint texture = bind_image(size);
  glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, green.data());
  use_program(vertex_shader,
              "#version 450\nuniform sampler2D s; out vec4 c; void main() { c = texture(s, vec2(.5)); }");
  draw_rect();
  use_compute({1, 1, 1}, R"(
    writeonly uniform image2D image;
    void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(1, 0, 0, 1)); })");
  glDispatchCompute(size, size, 1);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Compute, FragmentsThatStoreAreNeverHiddenOrTestedFirst) {
  const GLuint buffer = bind_words(1);
  glEnable(GL_DEPTH_TEST);
  for (const bool early : {false, true}) {
    glClear(GL_DEPTH_BUFFER_BIT);
    const GLuint before = words_of(buffer, 1)[0];
    use_program(vertex_shader, head + (early ? "layout(early_fragment_tests) in;" : "") +
                                   "out vec4 c; void main() { atomicAdd(words[0], 1u); c = vec4(1); }");
    draw_rect(-1, -1, 1, 1, 0);
    draw_rect(-1, -1, 1, 1, 0.5F);
    use_program(vertex_shader, "#version 450\nout vec4 c; void main() { c = vec4(0, 1, 0, 1); }");
    draw_rect(-1, -1, 1, 1, -0.5F);
    EXPECT_EQ(words_of(buffer, 1)[0] - before, (early ? 1U : 2U) * size * size);
    EXPECT_TRUE(all_pixels_are(green));
  }
}

TEST_F(Compute, VerticesSeeWhatFragmentsStoredBeforeABarrier) {
  bind_words(1);
  use_program(vertex_shader, head + "void main() { atomicAdd(words[0], 1u); }");
  draw_rect();
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
  use_program(head + "in vec4 position; flat out uint n; void main() { n = words[0]; gl_Position = position; }",
              "#version 450\nflat in uint n; out vec4 c; void main() { c = vec4(n != 1024u, n == 1024u, 0, 1); }");
  draw_rect();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Compute, UniformBlocksFollowAPersistentMap) {
  use_program(vertex_shader,
              "#version 450\nuniform Block { vec4 tint; vec4 far[40]; }; uniform int i; out vec4 c;"
              "void main() { c = tint + far[i]; }");
  // The smaller buffer is too short for the block, and cannot be read where it is.
  for (const GLsizeiptr bytes : {16, 4096}) {
    constexpr GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, bytes, nullptr, flags);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    auto* const tint = static_cast<Color*>(glMapNamedBufferRange(buffer, 0, bytes, flags));
    for (const Color& color : {red, green}) {
      *tint = color;
      draw_rect();
      EXPECT_TRUE(all_pixels_are(color));
    }
  }
}

}  // namespace
}  // namespace lp::test
