// Threads make, use and destroy contexts, objects and shader variants, and the memory in use must not grow.
// SOAK_SECONDS says for how long.

#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "support/gl_test.h"

namespace lp::test {
namespace {

constexpr int thread_count = 6;

/// Every number makes other shaders, so no cache ever has them.
void use_objects(int number) {
  const std::string header = "#version 460\nconst uint number = " + std::to_string(number) + "u;\n";
  const GLuint compute = link_program({{GL_COMPUTE_SHADER, header + R"(
    layout(local_size_x = 4, local_size_y = 4) in;
    layout(rgba8) writeonly uniform image2D image;
    void main() { barrier(); imageStore(image, ivec2(gl_LocalInvocationID), vec4(0, number + 1u, 0, 1)); })"}});
  const GLuint paint = use_program(header + "in vec4 position; void main() { gl_Position = position; }", header + R"(
    uniform sampler2D image;
    out vec4 color;
    void main() { color = texture(image, vec2(0.5, number)); })");

  std::array<GLuint, 2> textures{};
  glCreateTextures(GL_TEXTURE_2D, 2, textures.data());
  glTextureStorage2D(textures[0], 1, GL_RGBA8, 4, 4);
  glTextureStorage2D(textures[1], 1, number % 2 ? GL_RGBA8 : GL_RGBA16F, 100 + number % 300, 400);
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, textures[1], 0);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, 100, 100);

  glUseProgram(compute);
  glBindImageTexture(0, textures[0], 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
  glUseProgram(paint);
  glBindTextureUnit(0, textures[0]);
  for (const GLint filter : {GL_NEAREST, GL_LINEAR}) {
    glTextureParameteri(textures[0], GL_TEXTURE_MAG_FILTER, filter);
    draw_rect();
  }
  EXPECT_TRUE(pixel_is(70, 70, green));

  // These go while their draw is still queued.
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE_AND_EXECUTE);
  glRectf(-1, -1, 0, 0);
  glEndList();
  glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glDeleteLists(list, 1);
  glDeleteFramebuffers(1, &framebuffer);
  glDeleteTextures(2, textures.data());
  glDeleteProgram(compute);
  glDeleteProgram(paint);
}

/// Half of the contexts share their objects with `lasting`, which keeps any that deleting leaves behind.
void run_round(int round, const GlContext& lasting) {
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([=, &lasting] {
      const GlContext context({.share = thread % 2 ? lasting.handle() : EGL_NO_CONTEXT});
      for (int use = 0; use < 2; ++use) use_objects((round * thread_count + thread) * 2 + use);
      EXPECT_GL_ERROR(GL_NO_ERROR);
    });
  }
}

/// In KB.
struct Usage {
  long heap;
  long resident;  ///< Images and code are mapped, so only this sees them.
};

Usage measure() {
  malloc_trim(0);
  long mapped = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  const struct mallinfo2 heap = mallinfo2();
  return {static_cast<long>(heap.uordblks + heap.hblkhd) / 1024, resident * (getpagesize() / 1024)};
}

TEST(Soak, MemoryStaysFlat) {
  setenv("LANEPIPE_CACHE", "off", 1);
  setenv("LANEPIPE_THREADS", "4", 0);
  const char* seconds = std::getenv("SOAK_SECONDS");
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds ? std::atol(seconds) : 0);
  const GlContext lasting;
  int round = 0;
  while (round < 5) run_round(round++, lasting);
  const Usage warm = measure();
  while (round < 30 || std::chrono::steady_clock::now() < end) run_round(round++, lasting);
  const Usage last = measure();
  std::printf("%d contexts: heap from %ld to %ld KB, resident from %ld to %ld KB\n", round * thread_count, warm.heap,
              last.heap, warm.resident, last.resident);
  // A sanitizer holds freed memory back, and finds leaks by itself.
#ifndef LP_SANITIZED
  EXPECT_LT(last.heap, warm.heap + 1024);
  EXPECT_LT(last.resident, warm.resident + 8192);
#endif
}

}  // namespace
}  // namespace lp::test
