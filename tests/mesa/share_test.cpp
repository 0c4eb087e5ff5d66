#include <array>
#include <thread>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using SharedObjects = CompatTest;

constexpr std::array<float, 8> square{-1, -1, 1, -1, -1, 1, 1, 1};

TEST_F(SharedObjects, ServeSeveralThreadsAtOnce) {
  const Pixel texel{0, 255, 0, 255};
  glBindTexture(GL_TEXTURE_2D, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel.data());
  const GLuint program = use_program("void main() { gl_Position = ftransform(); }",
                                     "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)); }");
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glBindTexture(GL_TEXTURE_2D, 1);
  glUseProgram(program);
  glRectf(-1, -1, 1, 1);
  glUseProgram(0);
  glEndList();
  glFinish();

  const auto work = [&] {
    const GlContext own({.share = context.handle()});
    for (int frame = 0; frame < 50; ++frame) {
      GLuint scratch = 0;
      glGenBuffers(1, &scratch);
      glBindBuffer(GL_ARRAY_BUFFER, scratch);
      glDeleteBuffers(1, &scratch);
      clear_to(red);
      glCallList(list);
      ASSERT_TRUE(all_pixels_are(green));
    }
  };
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) thread = std::jthread(work);
}

TEST_F(SharedObjects, ShowAnotherThreadsStorageAfterAFence) {
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  glBufferData(GL_ARRAY_BUFFER, 4, nullptr, GL_STATIC_DRAW);
  glVertexPointer(2, GL_FLOAT, 0, nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

  GLsync uploaded = nullptr;
  std::jthread([&] {
    const GlContext loader({.share = context.handle()});
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof square, square.data(), GL_STATIC_DRAW);
    uploaded = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  }).join();
  glWaitSync(uploaded, 0, GL_TIMEOUT_IGNORED);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  EXPECT_TRUE(all_pixels_are(white));
}

}  // namespace
}  // namespace lp::test
