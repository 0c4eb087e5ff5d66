#include <lanepipe/compiler.h>

#include <thread>

#include "support/gl_test.h"

namespace lp::test {
namespace {

#define EXPECT_OK(call) EXPECT_EQ(call, LANEPIPE_OK)

template <typename Handle, lanepipe_result (*Destroy)(Handle)>
struct Owned {
  template <typename Create, typename... Args>
  explicit Owned(Create create, Args... arguments) {
    EXPECT_OK(create(arguments..., &handle));
  }
  Owned(const Owned&) = delete;
  ~Owned() { EXPECT_OK(Destroy(handle)); }
  operator Handle() const { return handle; }

  Handle handle = nullptr;
};

struct Compiler : Owned<lanepipe_compiler, lanepipe_compiler_destroy> {
  explicit Compiler(lanepipe_stage stage) : Owned(lanepipe_compiler_create, stage) {
    EXPECT_OK(lanepipe_compiler_set_language(handle, LANEPIPE_PROFILE_CORE, 330));
  }
  Compiler(lanepipe_stage stage, const char* text) : Compiler(stage) { EXPECT_OK(compile(text)); }
  lanepipe_result compile(const char* text) const { return lanepipe_compiler_compile(handle, &text, nullptr, 1); }
};

struct Bindings : Owned<lanepipe_bindings, lanepipe_bindings_destroy> {
  Bindings() : Owned(lanepipe_bindings_create) {}
  Bindings(const char* name, uint32_t slot) : Bindings() { EXPECT_OK(lanepipe_bindings_set(handle, name, slot)); }
};

struct UniformMap : Owned<lanepipe_uniform_map, lanepipe_uniform_map_destroy> {
  UniformMap() : Owned(lanepipe_uniform_map_create) {}
};

struct Linker : Owned<lanepipe_linker, lanepipe_linker_destroy> {
  Linker() : Owned(lanepipe_linker_create) {}

  lanepipe_result link(const std::vector<lanepipe_compiler>& compilers,
                       const std::vector<lanepipe_library>& libraries = {}) const {
    return lanepipe_linker_link(handle, compilers.data(), compilers.size(), libraries.data(), libraries.size());
  }
  /// -1 if it has none.
  int location(lanepipe_interface which, const char* name) const {
    const Bindings list;
    uint32_t slot = ~0U;
    EXPECT_OK(lanepipe_linker_get_bindings(handle, which, list));
    lanepipe_bindings_find(list, name, &slot);
    return static_cast<int>(slot);
  }
  bool log_has(const char* words) const {
    const char* log = "";
    EXPECT_OK(lanepipe_linker_get_log(handle, &log));
    return std::string_view(log).find(words) != std::string_view::npos;
  }
};

constexpr lanepipe_stage vertex = LANEPIPE_STAGE_VERTEX, fragment = LANEPIPE_STAGE_FRAGMENT;

TEST(Handles, WrongOnesGiveAnErrorCode) {
  lanepipe_compiler gone = nullptr;
  EXPECT_EQ(lanepipe_compiler_destroy(gone), LANEPIPE_BAD_HANDLE);
  EXPECT_OK(lanepipe_compiler_create(vertex, &gone));
  EXPECT_OK(lanepipe_compiler_destroy(gone));
  const Compiler newer(vertex);
  const Linker linker;
  EXPECT_EQ(lanepipe_compiler_destroy(gone), LANEPIPE_BAD_HANDLE);
  EXPECT_EQ(lanepipe_compiler_destroy(reinterpret_cast<lanepipe_compiler>(linker.handle)), LANEPIPE_BAD_HANDLE);
  EXPECT_EQ(lanepipe_compiler_set_strict(reinterpret_cast<lanepipe_compiler>(&gone), 1), LANEPIPE_BAD_HANDLE);
  EXPECT_EQ(linker.link({gone}), LANEPIPE_BAD_HANDLE);
}

TEST(Handles, WrongArgumentsAndOrderGiveErrorCodes) {
  const Compiler compiler(vertex);
  const Linker linker;
  lanepipe_compiler unmade = nullptr;
  const char* text = nullptr;
  EXPECT_EQ(lanepipe_compiler_create(6, &unmade), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_compiler_create(vertex, nullptr), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(compiler.compile(nullptr), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_compiler_set_language(compiler, LANEPIPE_PROFILE_ES, 330), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_compiler_set_extension(compiler, "GL_none", 1), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_compiler_set_limit(compiler, "gl_MaxDrawBuffers", 9), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_compiler_define(compiler, "A", "1\n#error"), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_linker_set_bindings(linker, LANEPIPE_ATTRIBUTES, Bindings("a", 16)), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(linker.link({compiler}), LANEPIPE_NOT_READY);
  EXPECT_EQ(lanepipe_linker_get_tgsi(linker, vertex, &text), LANEPIPE_NOT_READY);
}

TEST(Compiler, CanBeReusedAndPlacesItsMessages) {
  const Compiler compiler(vertex, "void main() {}");
  int linkable = 1;
  const lanepipe_message* message = nullptr;
  EXPECT_EQ(compiler.compile("void main() {\r\n  gl_Position = nowhere;\r\n}"), LANEPIPE_FAILED);
  EXPECT_OK(lanepipe_compiler_is_linkable(compiler, &linkable));
  EXPECT_FALSE(linkable);
  ASSERT_EQ(lanepipe_compiler_get_message(compiler, 0, &message), LANEPIPE_OK);
  EXPECT_EQ(message->line, 2U);
  EXPECT_EQ(message->column, 17U);
  EXPECT_STREQ(message->source_line, "  gl_Position = nowhere;");
  EXPECT_OK(compiler.compile("void main() {}"));
  EXPECT_EQ(lanepipe_compiler_get_message(compiler, 0, &message), LANEPIPE_NOT_FOUND);
}

TEST(Compiler, FollowsItsSettings) {
  const Compiler compiler(fragment);
  const char* text = "#extension GL_ARB_texture_multisample : require\nfloat a[LESS(gl_MaxDrawBuffers)];";
  EXPECT_OK(lanepipe_compiler_define(compiler, "LESS(x)", "x - 4"));
  EXPECT_OK(compiler.compile(text));
  EXPECT_OK(lanepipe_compiler_set_extension(compiler, "all", 0));
  EXPECT_EQ(compiler.compile(text), LANEPIPE_FAILED);
  EXPECT_OK(lanepipe_compiler_set_extension(compiler, "GL_ARB_texture_multisample", 1));
  EXPECT_OK(compiler.compile(text));
  EXPECT_OK(lanepipe_compiler_set_limit(compiler, "gl_MaxDrawBuffers", 4));
  EXPECT_EQ(compiler.compile(text), LANEPIPE_FAILED);
}

TEST(Linker, HonoursBoundFixedAndExcludedSlots) {
  const Compiler shader(vertex, "in vec4 bound, held, free; void main() { gl_Position = bound + held + free; }");
  const Linker linker;
  const Bindings own("bound", 7);
  const Bindings fixed("held", 2);
  const uint32_t excluded[] = {0, 3};
  EXPECT_OK(lanepipe_bindings_set(own, "held", 9));
  EXPECT_OK(lanepipe_bindings_set(fixed, "absent", 1));
  EXPECT_OK(lanepipe_linker_set_bindings(linker, LANEPIPE_ATTRIBUTES, own));
  EXPECT_OK(lanepipe_linker_set_fixed_attributes(linker, fixed));
  EXPECT_OK(lanepipe_linker_set_excluded_attributes(linker, excluded, 2));
  EXPECT_OK(linker.link({shader}));
  EXPECT_EQ(linker.location(LANEPIPE_ATTRIBUTES, "bound"), 7);
  EXPECT_EQ(linker.location(LANEPIPE_ATTRIBUTES, "held"), 2);
  EXPECT_EQ(linker.location(LANEPIPE_ATTRIBUTES, "free"), 4);

  for (const auto& [slot, words] : {std::pair(3U, "excluded"), std::pair(1U, "fixed for 'absent'")}) {
    EXPECT_OK(lanepipe_linker_set_bindings(linker, LANEPIPE_ATTRIBUTES, Bindings("bound", slot)));
    EXPECT_EQ(linker.link({shader}), LANEPIPE_FAILED);
    EXPECT_TRUE(linker.log_has(words));
  }
}

TEST(Linker, ThreadsShareALibraryAndAUniformMap) {
  const Owned<lanepipe_library, lanepipe_library_destroy> library(
      lanepipe_library_create, Compiler(vertex, "uniform vec4 base; vec4 shift() { return base; }").handle);
  const UniformMap map;
  std::array<std::array<int, 2>, 4> locations{};
  std::vector<std::thread> threads;
  for (size_t i = 0; i < locations.size(); ++i) {
    threads.emplace_back([&, i] {
      const std::string name = "own" + std::to_string(i);
      const std::string text =
          "uniform vec4 " + name + "; vec4 shift(); void main() { gl_Position = shift() + " + name + "; }";
      const Linker linker;
      EXPECT_OK(lanepipe_linker_set_uniform_map(linker, map));
      EXPECT_OK(linker.link({Compiler(vertex, text.c_str())}, {library}));
      locations[i] = {linker.location(LANEPIPE_UNIFORMS, "base"), linker.location(LANEPIPE_UNIFORMS, name.c_str())};
    });
  }
  for (std::thread& thread : threads) thread.join();
  unsigned used = 0;
  for (const auto& [base, own] : locations) {
    EXPECT_EQ(base, locations[0][0]);
    used |= 1U << base | 1U << own;
  }
  EXPECT_EQ(used, 0b11111U);
}

TEST(Linker, AnArrayGrowsInAMapOnlyIfThereIsRoom) {
  const UniformMap map;
  const Linker linker;
  uint32_t location = 0;
  EXPECT_OK(lanepipe_uniform_map_set(map, "u", 4, 1));
  EXPECT_OK(lanepipe_uniform_map_set(map, "next", 6, 1));
  EXPECT_EQ(lanepipe_uniform_map_set(map, "other", 3, 2), LANEPIPE_BAD_ARGUMENT);
  EXPECT_OK(lanepipe_linker_set_uniform_map(linker, map));
  EXPECT_OK(linker.link({Compiler(vertex, "uniform vec4 u[2]; void main() { gl_Position = u[0]; }")}));
  EXPECT_EQ(linker.link({Compiler(vertex, "uniform vec4 v, u[3]; void main() { gl_Position = v + u[0]; }")}),
            LANEPIPE_FAILED);
  EXPECT_TRUE(linker.log_has("room for only 2"));
  EXPECT_EQ(lanepipe_uniform_map_find(map, "v", &location), LANEPIPE_NOT_FOUND);
}

TEST(Library, HasNoMain) {
  lanepipe_library library = nullptr;
  EXPECT_EQ(lanepipe_library_create(Compiler(vertex, "void main() {}"), &library), LANEPIPE_BAD_ARGUMENT);
  EXPECT_EQ(lanepipe_library_create(Compiler(vertex), &library), LANEPIPE_NOT_READY);
}

using ObjectCode = CoreTest;

TEST_F(ObjectCode, DrawsThroughGl) {
  const UniformMap map;
  const Linker linker;
  EXPECT_OK(lanepipe_uniform_map_set(map, "tint", 12, 1));
  EXPECT_OK(lanepipe_linker_set_uniform_map(linker, map));
  EXPECT_OK(linker.link({Compiler(vertex, "in vec4 position; void main() { gl_Position = position; }"),
                         Compiler(fragment, "uniform vec4 tint; out vec4 color; void main() { color = tint; }")}));
  const void* code = nullptr;
  size_t bytes = 0;
  EXPECT_OK(lanepipe_linker_get_object_code(linker, &code, &bytes));

  const GLuint program = glCreateProgram();
  glProgramBinary(program, LANEPIPE_PROGRAM_BINARY_FORMAT, code, static_cast<GLsizei>(bytes));
  glUseProgram(program);
  glUniform4fv(12, 1, green.data());
  draw_rect();
  EXPECT_TRUE(all_pixels_are(green));
  glUniform4fv(11, 1, green.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST(Linkers, DescribeComputeShadersWithIncludes) {
  const Compiler shader(LANEPIPE_STAGE_COMPUTE);
  const char* text = R"(#version 460
    #extension GL_ARB_shading_language_include : require
    #include "data.glsl"
    layout(local_size_x = 1) in; layout(location = 5) uniform uint first; uniform uint second;
    void main() { words[first] = second; })";
  EXPECT_EQ(shader.compile(text), LANEPIPE_FAILED);
  EXPECT_OK(lanepipe_compiler_set_include(shader, "/data.glsl", "layout(binding = 3) buffer Data { uint words[]; };"));
  EXPECT_OK(shader.compile(text));
  const UniformMap map;
  const Linker linker;
  EXPECT_OK(lanepipe_linker_set_uniform_map(linker, map));
  EXPECT_OK(linker.link({shader}));
  EXPECT_EQ(linker.location(LANEPIPE_UNIFORMS, "first"), 5);
  EXPECT_EQ(linker.location(LANEPIPE_UNIFORMS, "second"), 6);
  const lanepipe_resource* block = nullptr;
  ASSERT_EQ(lanepipe_linker_get_resource(linker, LANEPIPE_STORAGE_BLOCKS, 0, &block), LANEPIPE_OK);
  EXPECT_EQ(block->binding, 3);
}

}  // namespace
}  // namespace lp::test
