// CPU time and peak memory from source to the first pixel, for shaders of several shapes and sizes. It fails if the
// largest of a shape costs much more for each byte than the smallest. An argument replaces the smallest size, in KB.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "support/gl_test.h"
#include "support/large_shader.h"

namespace lp::test {
namespace {

/// Quadratic growth would give 10. Falling out of the CPU's caches gives up to 2.
constexpr double most_growth = 3;

/// In a part, `@` stands for its number.
struct Shape {
  const char* name;
  const char* global;
  const char* statement;
};

constexpr Shape shapes[] = {
    {"straight", "", "sum = fract(sum.yzwx * lights[@ % 16] + vec4(normal, @.5)) - sum * view.x;\n"},
    {"branches", "", "if (sum.x < lights[@ % 16].y) sum = sqrt(sum.yzwx + @.5); else sum.xy /= view.yz + sum.zw;\n"},
    {"loops", "",
     "for (float x = sum.x; x < lights[@ % 16].y; x += 0.5) { sum += x * @.5; if (sum.y > 9.0) break; }\n"},
    {"variables", "vec4 kept@ = lights[@ % 16] * view.x;\n", "sum = sum.yzwx * kept@ + kept@.wzyx * @.5;\n"},
    {"storage", "",
     "wide[@ & 7] += double(sum.y) * @.5lf; sum = fract(sum.yzwx) + float(word ^ @u) * lights[@ % 16];\n"},
    {"macros", "#define STEP@(x) ((x).yzwx * lights[@ % 16] + @.5)\n", "sum = STEP@(sum);\n"},
};

std::string text_of(const Shape& shape, size_t bytes) {
  std::string globals = R"(#version 460
    in vec3 normal, view; uniform vec4 lights[16]; buffer Memory { uint word; double wide[8]; }; out vec4 color;
  )";
  std::string statements = "void main() { vec4 sum = vec4(normal, 1);\n";
  for (int part = 0; globals.size() + statements.size() < bytes; ++part) {
    const auto add = [&](std::string& text, std::string_view pattern) {
      for (const char letter : pattern) text += letter == '@' ? std::to_string(part) : std::string(1, letter);
    };
    add(globals, shape.global);
    add(statements, shape.statement);
  }
  return globals + statements + "color = sum; }";
}

struct Cost {
  double milliseconds;
  double megabytes;
};

/// Of a new process that draws with it.
Cost cost_of(const std::string& fragment) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    setenv("LANEPIPE_CACHE", "off", 1);
    setenv("LANEPIPE_THREADS", "1", 1);
    const GlContext context({.width = 1, .height = 1});
    use_program(
        "#version 330\nin vec4 position; out vec3 normal, view;\n"
        "void main() { gl_Position = position; normal = position.xyz; view = position.zyx; }",
        fragment);
    draw_rect();
    read_pixel(0, 0);
    _exit(glGetError() != GL_NO_ERROR || testing::Test::HasFailure());
  }
  int status = -1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (status != 0) throw std::runtime_error("the shader does not draw");
  const auto milliseconds = [](timeval time) {
    return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1000;
  };
  return {milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024};
}

template <typename Text>
bool grows_linearly(const char* name, size_t smallest, Text text_of_size) {
  const Cost base = cost_of(text_of_size(0));
  std::vector<Cost> costs;
  std::printf("%-10s", name);
  for (const size_t bytes : {smallest, 3 * smallest, 10 * smallest}) {
    const Cost cost = cost_of(text_of_size(bytes));
    costs.push_back({cost.milliseconds - base.milliseconds, cost.megabytes - base.megabytes});
    std::printf(" %5zu KB: %5.0f ms %4.0f MB ", bytes / 1000, costs.back().milliseconds, costs.back().megabytes);
  }
  const double time = costs.back().milliseconds / costs.front().milliseconds / 10;
  const double memory = costs.back().megabytes / costs.front().megabytes / 10;
  std::printf(" per byte: time %.2fx, memory %.2fx\n", time, memory);
  return time < most_growth && memory < most_growth;
}

}  // namespace
}  // namespace lp::test

int main(int count, char** arguments) try {
  using namespace lp::test;
  const size_t smallest = 1000 * (count > 1 ? std::stoul(arguments[1]) : 100);
  bool linear = grows_linearly("lighting", smallest,
                               [](size_t bytes) { return large_shader_text(static_cast<int>(bytes / 440)); });
  for (const Shape& shape : shapes)
    linear &= grows_linearly(shape.name, smallest, [&](size_t bytes) { return text_of(shape, bytes); });
  return linear ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
