#include "glsl/compiling.h"

namespace lp::glsl::test {
namespace {

using Lines = std::vector<unsigned>;

Lines lines_of_messages(std::string_view source, Stage stage = Stage::fragment) {
  Lines lines;
  for (const Message& message : compile_text(stage, source).messages) lines.push_back(message.location.line);
  return lines;
}

TEST(Syntax, EachMistakeIsReported) {
  EXPECT_EQ(lines_of_messages("uniform float a = ;\n"
                              "struct S { float b c;\n"
                              "  float d; } s;\n"
                              "void f() {\n"
                              "  if (a > ) { s.d = 1.0; }\n"
                              "  else { s.d = (2.0; }\n"
                              "  s.d = a }\n"
                              "void main() { f(,); }\n"),
            (Lines{1, 2, 5, 6, 7, 8}));
}

TEST(Syntax, OneMistakeGivesOneMessage) {
  for (const std::string_view source : {
           "float a = 1.0 +;\nvoid main() { a = a; }",
           "void main() { if (true false) discard;\n else discard;\n }",
           "void main() { for (int i = 0 0;\n i < 2;\n ++i) {\n discard; }\n }",
           "void main() { float a[2] = {1.0 1.0,\n 2.0};\n a[0] = 1.0; }",
           "void main() { vec2(1.0;\n 2.0);\n }",
           "void main() { do 1 1;\n while (true);\n }",
           "void main() discard;\n discard;\n discard; }",
           "void f() { if (true) { discard; } void g() {\n discard; }\n void main() { g(); }",
           "void main() { } discard;\n discard; }\n",
           "void f(int a; int b) {\n discard; }\n void main() { f(1, 2); }",
           "struct S { float a float b;\n float c; } s;\n void main() { s.a; }",
       }) {
    EXPECT_EQ(lines_of_messages(source), Lines{1}) << source;
  }
}

TEST(Syntax, Utf16IsNamed) { expect_mistakes(Stage::fragment, "", {{"@\xFF\xFEv", "UTF-16"}}); }

TEST(Extensions, WarnOfEachUse) {
  const std::string uses =
      "\nlayout(location = 0) in vec4 v;\n"
      "uniform sampler2DArray s;\n"
      "void main() { gl_InstanceIDARB;\n"
      "  floatBitsToInt(sin(v)); }";
  const std::string head = "#version 120\n#extension all : warn";
  EXPECT_EQ(lines_of_messages(head + "\nuniform sampler2DArray s;"), Lines{3});
  EXPECT_EQ(lines_of_messages("#version 130\n#extension all : warn" + uses, Stage::vertex), (Lines{3, 5, 6}));
  EXPECT_EQ(lines_of_messages(head + "\n#extension GL_EXT_texture_array : enable\nuniform sampler2DArray s;"), Lines{});
  EXPECT_EQ(compile_text(Stage::vertex, head + "\nvoid main() { gl_InstanceIDARB; }").log(),
            "0:3(15): warning: `gl_InstanceIDARB` uses the extension GL_ARB_draw_instanced\n");
}

}  // namespace
}  // namespace lp::glsl::test
