#include <random>
#include <utility>

#include "glsl/clone.h"
#include "glsl/compiling.h"
#include "glsl/print.h"
#include "glsl/validate.h"
#include "glsl/visit.h"

namespace lp::glsl::test {
namespace {

/// Uses most of the language. Its tokens stand apart.
constexpr std::string_view sample = R"(#version 330
#define SCALE( x ) ( 2 * x )
struct Light { vec3 direction ; float gains [ 2 ] ; } ;
layout ( std140 ) uniform Scene { mat3 basis ; Light lights [ 2 ] ; } scene ;
uniform sampler2DShadow shadows ; flat in int mode ; in Surface { vec4 point ; } ; out vec4 color ;
const float table [ ] = float [ ] ( 1 , 2.5 , 4 ) ; float level = point . x ;
float shade ( Light light , inout int calls , out vec2 rest ) {
  calls ++ ; rest = modf ( point . xy , rest ) ;
  return dot ( inverse ( scene . basis ) * light . direction , point . xyz ) ;
}
void main ( ) {
  int calls = 0 ; vec2 rest [ 2 ] ;
  for ( int i = 0 ; i < SCALE ( 1 ) && level > 0 ; ++ i ) {
    switch ( mode >> i ) {
      case 0 : if ( calls > 1 ) continue ;
      case 1 : color . zx += shade ( scene . lights [ i ] , calls , rest [ i ] ) ; if ( i == 1 ) break ;
      default : color [ i ] = mode == 2 ? textureProj ( shadows , point ) : table [ calls ] ;
    }
  }
  do { level -= table . length ( ) ; } while ( bool ( level ) ) ;
  if ( color != vec4 ( mat2 ( level ) ) ) discard ;
}
)";

TEST(Ir, PrintsCloseToGlsl) {
  const CompileResult result =
      compile_text(Stage::vertex, "attribute vec2 a; void main() { gl_Position.yx = a * (1.0 + 1.0); }");
  EXPECT_NE(print(*result.shader).find("gl_Position.xy = multiply(a, 2.0).yxxx"), std::string::npos)
      << print(*result.shader);
}

TEST(Ir, CloneOutlivesItsOriginal) {
  Shader copy;
  std::string text;
  {
    const CompileResult result = compile_text(Stage::fragment, sample);
    ASSERT_TRUE(result.shader) << result.log();
    const Shader& original = *result.shader;
    text = print(original);
    copy.stage = original.stage;
    copy.language = original.language;
    Cloner cloner(copy.arena);
    for (const Variable* global : original.globals) copy.globals.push_back(cloner.clone(*global));
    copy.global_initializers = cloner.clone(original.global_initializers);
    for (const Function* function : original.functions) {
      cloner.clone_body(*function, *copy.functions.emplace_back(cloner.clone_signature(*function)));
    }
  }
  EXPECT_EQ(validate(copy), "");
  EXPECT_EQ(print(copy), text);
}

TEST(Ir, ValidatorNoticesAnyWrongType) {
  const CompileResult result = compile_text(Stage::fragment, sample);
  for_each_expr(result.shader->main()->body, [&](Expr*& expr) {
    const Type* right = std::exchange(expr->type, basic_type(BaseType::float64, 3, 4));
    EXPECT_NE(validate(*result.shader), "") << right->name;
    expr->type = right;
  });
}

TEST(Compile, DamagedSourceGivesValidIrOrAnError) {
  std::vector<std::string_view> words;
  for (size_t start = 0, end = 0; start < sample.size(); start = end) {
    end = sample.find_first_of(" \n", start) + 1;
    words.push_back(sample.substr(start, end - start));
  }
  std::mt19937 random(1);
  unsigned accepted = 0;
  for (unsigned round = 0; round < 3000; ++round) {
    std::vector<std::string_view> damaged = words;
    damaged[random() % words.size()] = words[random() % words.size()];
    const CompileResult result = compile(Stage::fragment, damaged, {});
    accepted += result.shader != nullptr;
    ASSERT_TRUE(result.shader ? validate(*result.shader).empty() : !result.messages.empty()) << "round " << round;
  }
  EXPECT_GT(accepted, 30U);
}

}  // namespace
}  // namespace lp::glsl::test
