// The cost of a draw call after each kind of state change. The triangle is culled, so no pixel work is counted.
#include <benchmark/benchmark.h>

#include <array>

#include "support/gl_test.h"

namespace lp::test {
namespace {

constexpr std::array<float, 6> back_facing{0, 0, 0, 1, 1, 0};
constexpr int draws_in_frame = 1024;

/// Two of each object, for changes to alternate between.
struct Scene {
  Scene() {
    glEnable(GL_CULL_FACE);
    glGenVertexArrays(2, arrays.data());
    for (GLuint i = 0; i < 2; ++i) {
      programs[i] = use_program("attribute vec4 position; uniform vec4 u; void main() { gl_Position = position + u; }",
                                "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)); }");
      glBindTexture(GL_TEXTURE_2D, 1 + i);
      glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
      glBindVertexArray(arrays[i]);
      glBindBuffer(GL_ARRAY_BUFFER, 1 + i);
      glBufferData(GL_ARRAY_BUFFER, sizeof back_facing, back_facing.data(), GL_STATIC_DRAW);
      glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
      glEnableVertexAttribArray(0);
    }
  }

  GlContext context;
  std::array<GLuint, 2> programs{};
  std::array<GLuint, 2> arrays{};
};

template <typename Draw>
void run_frames(benchmark::State& state, const Draw& draw) {
  while (state.KeepRunningBatch(draws_in_frame)) {
    for (GLuint i = 0; i < draws_in_frame; ++i) draw(i % 2);
    glFinish();
  }
  if (glGetError() != GL_NO_ERROR) state.SkipWithError("a call failed");
}

void draw(benchmark::State& state, void (*change)(const Scene&, GLuint)) {
  const Scene scene;
  run_frames(state, [&](GLuint choice) {
    change(scene, choice);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  });
}
BENCHMARK_CAPTURE(draw, nothing, [](const Scene&, GLuint) {});
BENCHMARK_CAPTURE(draw, uniform, [](const Scene&, GLuint i) { glUniform4f(0, static_cast<float>(i), 0, 0, 0); });
BENCHMARK_CAPTURE(draw, vertex_array, [](const Scene& scene, GLuint i) { glBindVertexArray(scene.arrays[i]); });
BENCHMARK_CAPTURE(draw, buffer_data, [](const Scene&, GLuint) {
  glBufferData(GL_ARRAY_BUFFER, sizeof back_facing, back_facing.data(), GL_STREAM_DRAW);
});
BENCHMARK_CAPTURE(draw, texture, [](const Scene&, GLuint i) { glBindTexture(GL_TEXTURE_2D, 1 + i); });
BENCHMARK_CAPTURE(draw, depth_test, [](const Scene&, GLuint i) { (i ? glEnable : glDisable)(GL_DEPTH_TEST); });
BENCHMARK_CAPTURE(draw, program, [](const Scene& scene, GLuint i) { glUseProgram(scene.programs[i]); });

/// As a simulator draws each of its bodies.
void lit_list(benchmark::State& state) {
  const GlContext context;
  for (const GLenum capability : {GL_CULL_FACE, GL_LIGHTING, GL_LIGHT0, GL_LIGHT1, GL_COLOR_MATERIAL, GL_NORMALIZE}) {
    glEnable(capability);
  }
  glVertexPointer(2, GL_FLOAT, 0, back_facing.data());
  glEnableClientState(GL_VERTEX_ARRAY);
  glNewList(1, GL_COMPILE);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glEndList();
  run_frames(state, [](GLuint i) {
    const Color& color = i ? red : green;
    glColor4fv(color.data());
    glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, color.data());
    glPushMatrix();
    glTranslatef(0, 0, color[0]);
    glScalef(0.5F, 0.5F, 0.5F);
    glCallList(1);
    glPopMatrix();
  });
}
BENCHMARK(lit_list);

/// Nine calls, as CAD programs make for each face.
void immediate_triangle(benchmark::State& state) {
  const GlContext context;
  for (const GLenum capability : {GL_CULL_FACE, GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL}) glEnable(capability);
  run_frames(state, [](GLuint i) {
    glColor4fv((i ? red : green).data());
    glBegin(GL_TRIANGLES);
    for (size_t corner = 0; corner < back_facing.size(); corner += 2) {
      glNormal3d(back_facing[corner], 0, 1);
      glVertex2fv(&back_facing[corner]);
    }
    glEnd();
  });
}
BENCHMARK(immediate_triangle);

}  // namespace
}  // namespace lp::test

BENCHMARK_MAIN();
