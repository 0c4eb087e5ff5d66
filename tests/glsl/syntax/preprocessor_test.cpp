#include <fmt/core.h>

#include "glsl/compiling.h"

namespace lp::glsl::test {
namespace {

using namespace std::string_view_literals;

Numbers after(std::string_view directives, std::string_view expression) {
  return last_constant(fmt::format("{}\nconst int value = {};", directives, expression));
}

TEST(Preprocessor, ExpandsMacros) {
  EXPECT_EQ(after("#define TWICE(x) (2 * x)", "TWICE(TWICE(3))"), Numbers{12});
  EXPECT_EQ(after("#define FIRST(a, b) a\n#define PICK FIRST", "PICK((1 + 2),\n 9)"), Numbers{3});
  EXPECT_EQ(after("#define JOIN(a, b) a##b\n#define AB 7", "JOIN(1, 2) + JOIN(A, B) + JOIN(, 1)"), Numbers{20});
  EXPECT_EQ(after("const int x = 1;\n#define x (x + 1)", "x"), Numbers{2});
  EXPECT_EQ(after("const int f = 5;\n#define f(a) a", "f + f(1)"), Numbers{6});
  EXPECT_EQ(after("#define A 1\n#undef A\n#define A 2 \\\n + 3", "A"), Numbers{5});
}

TEST(Preprocessor, ABodyIsOnTheLastLineOfItsCall) {
  EXPECT_EQ(after("#define HERE __LINE__\n#define F(a) 10 * HERE + a", "F(__LINE__\n\n)"), Numbers{53});
}

TEST(Preprocessor, ChoosesGroups) {
  EXPECT_EQ(after("#if 1 + 2 * 3 == 7 && !defined(X) && (0 && 1 / 0) == 0\n#define V 1\n#endif", "V"), Numbers{1});
  EXPECT_EQ(after("#if 0\n#if $\n#bad\n#endif\n#elif UNKNOWN\n#elif 2\n#define V 3\n#else\n#error\n#endif", "V"),
            Numbers{3});
}

TEST(Preprocessor, FindsCommentsInGroupsThatItSkips) {
  EXPECT_EQ(after("#if 0\na / b /*\n#else\n*/ c // /*\n  #elif 1\n#define V 4\n#endif", "V + __LINE__"), Numbers{12});
}

TEST(Preprocessor, CountsTheLinesOfComments) {
  EXPECT_EQ(after("/*/ *\n \\\n\0 **//**/"sv, "/*\n*/__LINE__"), Numbers{5});
  EXPECT_EQ(after("#define V 0x1e+1", "V"), Numbers{31});
  expect_mistakes(Stage::vertex, "",
                  {{"/* a\n b */ float x = @1e+y;", "not a number"}, {"int a; @/*/\n", "never ends"}});
}

TEST(Preprocessor, KeepsManyMacrosApart) {
  std::string directives;
  for (size_t i = 1; i <= 500; ++i) directives += fmt::format("#define {}{} {}\n", std::string(i % 20 + 1, 'M'), i, i);
  EXPECT_EQ(after(directives, "MM1 + MMMMMMMMMMMMMMMMMMMM259 + M500"), Numbers{760});
}

TEST(Parser, GroupsAssignmentsAndChoicesFromTheRight) {
  EXPECT_EQ(after("", "false ? 1 : true || false ? -2 * -3 : 4"), Numbers{6});
  EXPECT_TRUE(accepts(Stage::vertex, "void main() { int a, b; a = b = a > b ? a = 1 : b += 2; }"));
  expect_mistakes(Stage::vertex, "", {{"void main() { int a; a @+ a = 1; }", "only a variable"}});
}

TEST(Preprocessor, PredefinesMacros) {
  EXPECT_EQ(after("", "__VERSION__ + GL_ARB_draw_buffers"), Numbers{111});
  EXPECT_EQ(after("#version 300 es", "__VERSION__ + GL_ES"), Numbers{301});
  EXPECT_EQ(after("#version 150\n#line 10 3", "__LINE__ * 10 + __FILE__"), Numbers{113});
  EXPECT_EQ(after("#version 330\n#line 10 3", "__LINE__ * 10 + __FILE__"), Numbers{103});
}

TEST(Preprocessor, ReadsTextAsEditorsSaveIt) {
  EXPECT_EQ(after("\xEF\xBB\xBF#version 120\r\n// Gr\xF6\xDF\r/* \xE5\x85\x89 */", "__LINE__"), Numbers{4});
  EXPECT_EQ(last_constant("const int value = 3; // end\0"sv), Numbers{3});
}

TEST(Preprocessor, CountsLinesInEachString) {
  const std::string_view sources[] = {"#version 120\r", "\nflo", "at a;\n\n  float b = c;"};
  EXPECT_EQ(compile(Stage::vertex, sources, {}).log(), "2:3(13): error: `c` is not declared\n");
}

TEST(Preprocessor, ReportsMistakes) {
  expect_mistakes(Stage::vertex, "",
                  {
                      {"float a;\n@#version 120", "must come before"},
                      {"@#version 125", "does not support GLSL 1.25"},
                      {"@#version 300", "`#version 300 es`"},
                      {"@#error no luck", "#error no luck"},
                      {"@#import <a>", "not a directive"},
                      {"#@if 1", "no `#endif`"},
                      {"#if 1\n#else\n#@elif 1\n#endif", "after `#else`"},
                      {"#if 1 @/ 0\n#endif", "division by zero"},
                      {"#define A 1\n#define @A 2", "another definition"},
                      {"#define @GL_MINE", "reserved"},
                      {"#define TEXT(a) @#a", "no strings"},
                      {"#define F(a) a\nfloat x = @F(1, 2);", "takes 1 arguments"},
                      {"#define BAD missing\nfloat x = @BAD;", "`missing` is not declared"},
                      {"#extension @GL_FOO_bar : require", "not supported"},
                      {"void f() {\n@#pragma debug(on)\n}", "within a function"},
                      {"@/* open", "never ends"},
                  });
}

TEST(Parser, ReadsNumbers) {
  EXPECT_EQ(constant("ivec4", "ivec4(010, 0x1F, 0xFFFFFFFF, 2147483648)"), (Numbers{8, 31, -1, -2147483648.0}));
  EXPECT_EQ(constant("vec4", "vec4(1e2, .5f, 2., 1e-99)"), (Numbers{100, 0.5, 2, 0}));
}

TEST(Parser, KnowsTheKeywordsOfEachVersion) {
  EXPECT_TRUE(accepts(Stage::vertex, "#version 120\nfloat flat, uint, layout, sample, buffer;"));
  expect_mistakes(Stage::vertex, "#version 120",
                  {
                      {"float @goto;", "reserved word"},
                      {"@flat varying float x;", "`flat` needs GLSL 1.30"},
                      {"@uint x;", "`uint` needs GLSL 1.30"},
                      {"float x = @09;", "not a number"},
                      {"float x = 1.0\n@float y;", "syntax error"},
                      {"float @$x;", "stray `$`"},
                  });
}

TEST(Leniency, EndsWhenStrict) {
  for (const std::string_view source : {
           "float a;\n#extension GL_ARB_draw_buffers : enable",
           "#line 4 \"sky.glsl\"",
           "#if 1\n#endif DONE",
           "#undef GL_MINE",
           "float a = 1.0f;",
           "#version 100\nfloat a = 1.0f;",
           "#version 120\nuniform int n; void main() { int m = min(n, 4); }",
           "#version 100\nuniform int n; void main() { int m = min(n, 4); }",
           "#version 300 es\nuniform sampler2D s; void main() { texture2DLod(s, vec2(0), 0.0); }",
           "#version 330\nuniform Light { vec4 color; } Light; void main() { gl_Position = Light.color; }",
       }) {
    EXPECT_TRUE(accepts(Stage::vertex, source));
    EXPECT_FALSE(accepts(Stage::vertex, source, {.strict = true})) << source;
  }
}

TEST(Preprocessor, IncludesNamedStrings) {
  const auto find = [](std::string_view path) -> std::optional<std::string> {
    if (path == "/lib/a.h") return "#include \"b.h\"\n#define A B";
    if (path == "/lib/b.h") return "#define B 1";
    if (path == "/search/b.h") return "#define B 2";
    if (path == "/self.h") return "#include \"self.h\"";
    return std::nullopt;
  };
  const std::string folders[] = {"/search"};
  const Includes includes{find, folders};
  const auto compile_with = [&](const std::string& text) {
    const std::string source = "#extension GL_ARB_shading_language_include : require\n" + text;
    const std::string_view view = source;
    return compile(Stage::vertex, {&view, 1}, {}, &includes);
  };
  const auto value_of = [&](const std::string& text) {
    const CompileResult result = compile_with(text);
    return result.shader ? numbers_of(*result.shader->globals.back()->initializer) : Numbers{};
  };
  EXPECT_EQ(value_of("#include </search/../lib/./a.h>\nconst int x = A;"), Numbers{1});
  EXPECT_EQ(value_of("#include \"b.h\"\nconst int x = B;"), Numbers{2});
  EXPECT_NE(compile_with("#include <a.h>").log().find("no named string <a.h>"), std::string::npos);
  EXPECT_NE(compile_with("#include </self.h>").log().find("nest more than 64"), std::string::npos);
}

}  // namespace
}  // namespace lp::glsl::test
