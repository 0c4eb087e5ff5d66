// A random shader gives the same bits on every back end, optimised or not, in any stage, and in a vector or alone.

#include <algorithm>
#include <set>

#include "differential/operations.h"
#include "differential/random_shader.h"

namespace lp::test {
namespace {

enum class Form {
  workgroups,  ///< Two, with barriers, and with a vector that is partly empty.
  alone,       ///< One dispatch for each invocation, so that every value is uniform and no branch needs a mask.
  vertices,
  fragments,
};

constexpr int group = invocations / 2;

std::string source(Form form, const std::string& body) {
  const std::string through_memory = R"(
    shared uint slots[GROUP];
    uint exchange(uint salt) {
      slots[id % GROUP] = id * salt;
      barrier();
      uint found = slots[(id + salt / 2u) % GROUP];
      barrier();
      return found;
    })";
  const std::string by_formula =
      "uint exchange(uint salt) { return (id - id % GROUP + (id + salt / 2u) % GROUP) * salt; }";
  constexpr const char* endings[] = {
      "layout(local_size_x = GROUP) in; void main() { id = gl_GlobalInvocationID.x; run(); }",
      "layout(local_size_x = 1) in; layout(location = 0) uniform uint chosen; void main() { id = chosen; run(); }",
      "void main() { id = gl_VertexID; run(); }",
      "void main() { id = uint(gl_FragCoord.x) * 2u + uint(gl_FragCoord.y); run(); }"};
  return shader_header + "const uint GROUP = " + std::to_string(group) + "; uint id;\n" +
         (form == Form::workgroups ? through_memory : by_formula) + body + endings[static_cast<int>(form)];
}

void launch(Form form, const std::string& text) {
  if (form == Form::vertices) {
    glUseProgram(link_program({{GL_VERTEX_SHADER, text}}));
    glEnable(GL_RASTERIZER_DISCARD);
    return glDrawArrays(GL_POINTS, 0, invocations);
  }
  if (form == Form::fragments) {
    use_program("#version 460\nin vec4 position; void main() { gl_Position = position; }", text);
    glViewport(0, 0, group, 2);
    return draw_rect();
  }
  glUseProgram(link_program({{GL_COMPUTE_SHADER, text}}));
  if (form == Form::workgroups) return glDispatchCompute(2, 1, 1);
  for (GLuint id = 0; id < invocations; ++id) {
    glUniform1ui(0, id);
    glDispatchCompute(1, 1, 1);
  }
}

Words results_of(unsigned seed, const std::string& body, Form form, const Setting& setting) {
  return run_with(setting, [&] {
    Random random(seed);
    Words inputs(input_words);
    std::ranges::generate(inputs, [&] { return random.word(); });
    bind_storage(0, inputs);
    bind_storage(1, Words(size_t{invocations} * record_bytes / 4));
    const Words room(size_t{invocations + 1} * result_words);
    const GLuint results = bind_storage(2, room);
    launch(form, source(form, body));
    return read_buffer(results, room.size());
  });
}

TEST(RandomShaders, GiveTheSameBitsHoweverTheyRun) {
  const std::vector<Setting> settings{"LANEPIPE_ISA=avx512", "LANEPIPE_ISA=avx2", "LANEPIPE_DEBUG=no_opt"};
  for (const unsigned seed : seeds(4)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const std::string body = random_shader(seed);
    const Words expected = results_of(seed, body, Form::workgroups, "LANEPIPE_ISA=portable");
    EXPECT_GT(std::set(expected.begin(), expected.end()).size(), size_t{invocations}) << "too little was computed";
    const auto compare = [&](Form form, const Setting& setting) {
      EXPECT_TRUE(are_same(expected, results_of(seed, body, form, setting)))
          << "in form " << static_cast<int>(form) << " with " << setting << "; LANEPIPE_DEBUG=glsl prints the shader";
    };
    for (const Setting& setting : settings) compare(Form::workgroups, setting);
    compare(Form::alone, settings[seed % settings.size()]);
    compare(seed % 2 ? Form::vertices : Form::fragments, seed % 4 < 2 ? "LANEPIPE_DEBUG=validate" : settings[1]);
  }
}

}  // namespace
}  // namespace lp::test
