// The time from glCreateProgram to GL_LINK_STATUS, without the disk cache, on a miss and on a hit.

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>

#include "support/gl_test.h"
#include "support/large_shader.h"
#include "support/temporary_folder.h"

namespace lp::test {
namespace {

constexpr int repeats = 30;

/// The least of the times, in milliseconds, for `repeats` different programs. They are the same ones in each call.
double time_programs(const std::string& fragment) {
  const GlContext context({.profile = Profile::core});
  const std::string vertex =
      "#version 330\nin vec4 position; out vec3 normal, view;\n"
      "void main() { gl_Position = position; normal = position.xyz; view = position.zyx * ";
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < repeats; ++i) {
    const std::string number = std::to_string(i);
    const auto start = std::chrono::steady_clock::now();
    const GLuint program =
        link_program({{GL_VERTEX_SHADER, vertex + number + "; }"}, {GL_FRAGMENT_SHADER, fragment + "// " + number}});
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    least = std::min(least, time.count());
    glDeleteProgram(program);
  }
  if (testing::Test::HasFailure()) throw std::runtime_error("the program does not link");
  return least;
}

/// The driver reads LANEPIPE_CACHE once, so each measurement has a process of its own.
double time_in_new_process(const std::string& cache, const std::string& fragment) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
  double time = 0;
  const pid_t child = fork();
  if (child == 0) {
    setenv("LANEPIPE_CACHE", cache.c_str(), 1);
    time = time_programs(fragment);
    _exit(write(ends[1], &time, sizeof time) == sizeof time ? 0 : 1);
  }
  close(ends[1]);
  const bool is_measured = read(ends[0], &time, sizeof time) == sizeof time;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  if (!is_measured) throw std::runtime_error("the measurement failed");
  return time;
}

void report(int functions) {
  const TemporaryFolder folder;
  const std::string fragment = large_shader_text(functions);
  const double uncached = time_in_new_process("off", fragment);
  const double miss = time_in_new_process(folder.path(), fragment);
  const double hit = time_in_new_process(folder.path(), fragment);
  std::printf("%7zu bytes: no cache %.2f ms, miss %.2f ms, hit %.2f ms, which is %.1f times as fast\n", fragment.size(),
              uncached, miss, hit, uncached / hit);
}

}  // namespace
}  // namespace lp::test

int main() try {
  for (const int functions : {12, 60, 250}) lp::test::report(functions);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
