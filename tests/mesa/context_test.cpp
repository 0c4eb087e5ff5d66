#include <algorithm>
#include <array>
#include <cfenv>
#include <climits>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "support/gl_test.h"

namespace lp::test {
namespace {

std::string get_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

using Errors = CompatTest;

TEST_F(Errors, TheFirstIsKeptAndTheCallChangesNothing) {
  glDepthFunc(GL_TEXTURE_2D);
  glLineWidth(-1);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  EXPECT_GL_ERROR(GL_NO_ERROR);
  EXPECT_EQ(get_integer(GL_DEPTH_FUNC), GL_LESS);
}

TEST_F(Errors, ACommandOfAnotherExtensionIsAnError) {
  glBufferPageCommitmentARB(GL_ARRAY_BUFFER, 0, 0, GL_TRUE);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Errors, AnImpossibleAllocationLeavesTheBufferAsItWas) {
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  glBufferData(GL_ARRAY_BUFFER, 16, nullptr, GL_STATIC_DRAW);
  glBufferData(GL_ARRAY_BUFFER, GLsizeiptr{1} << 62, nullptr, GL_STATIC_DRAW);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY);
  GLint bytes = 0;
  glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &bytes);
  EXPECT_EQ(bytes, 16);
}

using CoreProfile = CoreTest;

TEST(FloatMode, IsNeitherFeltNorChanged) {
  const GlContext context;
  const auto rotation = [](int rounding) {
    std::fesetround(rounding);
    glLoadIdentity();
    glRotatef(10, 1, 2, 3);
    const volatile float three = 3;
    const volatile float third = 1 / three;
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(third < 1 / three, rounding == FE_DOWNWARD);
    return get_floats<16>(GL_MODELVIEW_MATRIX);
  };
  EXPECT_EQ(rotation(FE_DOWNWARD), rotation(FE_TONEAREST));
}

TEST_F(CoreProfile, LacksWhatWasRemoved) {
  glShadeModel(GL_FLAT);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glBindVertexArray(0);
  glVertexAttribDivisor(0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glEnable(GL_ALPHA_TEST);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  get_integer(GL_MAX_LIGHTS);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  EXPECT_EQ(glGetString(GL_EXTENSIONS), nullptr);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

using EsProfile = EsTest;

TEST_F(EsProfile, LacksWhatOnlyDesktopHas) {
  EXPECT_EQ(get_string(GL_VERSION).rfind("OpenGL ES 3.2", 0), 0U);
  glEnable(GL_LINE_SMOOTH);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

using Queries = CompatTest;

TEST_F(Queries, BothListsOfExtensionsAgree) {
  std::istringstream words(get_string(GL_EXTENSIONS));
  std::set<std::string> seen;
  for (std::string word; words >> word;) {
    EXPECT_EQ(word, reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, seen.size())));
    EXPECT_TRUE(seen.insert(word).second) << word;
    EXPECT_EQ(word, *seen.rbegin()) << "programs that search the string need a name before those that extend it";
  }
  EXPECT_EQ(static_cast<GLint>(seen.size()), get_integer(GL_NUM_EXTENSIONS));
}

TEST_F(Queries, EveryListedLanguageVersionCompiles) {
  const GLint count = get_integer(GL_NUM_SHADING_LANGUAGE_VERSIONS);
  EXPECT_GE(count, 17);
  for (GLint i = 0; i < count; ++i) {
    const std::string version = reinterpret_cast<const char*>(glGetStringi(GL_SHADING_LANGUAGE_VERSION, i));
    SCOPED_TRACE(version);
    compile_shader({GL_VERTEX_SHADER, (version.empty() ? "" : "#version " + version) + "\nvoid main() {}"});
  }
}

TEST(LanguageVersions, StartWithTheLatestOfTheContextsProfile) {
  for (const Profile profile : {Profile::compat, Profile::core}) {
    const GlContext context({profile});
    EXPECT_STREQ(reinterpret_cast<const char*>(glGetStringi(GL_SHADING_LANGUAGE_VERSION, 0)),
                 profile == Profile::core ? "460 core" : "460 compatibility");
  }
}

TEST_F(Queries, OfCoordinatesThatAUnitLacksWriteNothing) {
  const GLuint unit = get_integer(GL_MAX_TEXTURE_COORDS);
  for (const GLenum name : {GL_CURRENT_TEXTURE_COORDS, GL_CURRENT_RASTER_TEXTURE_COORDS, GL_TEXTURE_STACK_DEPTH}) {
    Color values = green;
    glGetFloati_v(name, unit, values.data());
    EXPECT_GL_ERROR(GL_INVALID_OPERATION);
    EXPECT_EQ(values, green) << name;
  }
}

TEST_F(Errors, ASmallNumberIsNoSyncObject) {
  GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glDeleteSync(reinterpret_cast<GLsync>(1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_TRUE(glIsSync(sync));
}

TEST_F(Queries, ConvertToTheTypeAskedFor) {
  glLineWidth(2.5F);
  EXPECT_EQ(get_integer(GL_LINE_WIDTH), 3);
  std::array<GLint, 2> range{};
  glGetIntegerv(GL_DEPTH_RANGE, range.data());
  EXPECT_EQ(range, (std::array{0, INT_MAX}));
  EXPECT_EQ(get_floats<1>(GL_DITHER)[0], 1);
  EXPECT_EQ(get_integer(GL_STENCIL_WRITEMASK), -1);
  EXPECT_EQ(get_integer(GL_MAX_ELEMENT_INDEX), INT_MAX);
}

TEST_F(Queries, ClampToUnsignedAndCountTheBytesOfWideResults) {
  const GLuint program = use_program("uniform vec2 u; void main() { gl_Position = u.xyxy; }", "void main() {}");
  const GLint location = glGetUniformLocation(program, "u");
  glUniform2f(location, -3, 5);
  std::array<GLuint, 2> narrow{};
  glGetUniformuiv(program, location, narrow.data());
  EXPECT_EQ(narrow, (std::array{0U, 5U}));
  std::array<GLuint64, 2> wide{7, 7};
  glGetnUniformui64vARB(program, location, sizeof wide - 1, wide.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(wide[1], 7U);
  glGetnUniformui64vARB(program, location, sizeof wide, wide.data());
  EXPECT_EQ(wide, (std::array<GLuint64, 2>{0, 5}));
}

TEST_F(Queries, AWrongIndexWritesNothingWhileAnErrorIsPending) {
  glLineWidth(-1);
  GLint value = 7;
  glGetIntegeri_v(GL_BLEND, 1000, &value);
  EXPECT_EQ(value, 7);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

TEST_F(Queries, IndexedStateIsSetOneByOneOrAllAtOnce) {
  glEnable(GL_BLEND);
  glDisablei(GL_BLEND, 2);
  EXPECT_TRUE(glIsEnabledi(GL_BLEND, 1));
  EXPECT_FALSE(glIsEnabledi(GL_BLEND, 2));
  glEnablei(GL_BLEND, get_integer(GL_MAX_DRAW_BUFFERS));
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glEnablei(GL_DITHER, 0);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

TEST(ShareGroups, ThreadsNeverGetTheSameName) {
  const GlContext root;
  std::array<std::vector<GLuint>, 4> names;
  std::vector<std::thread> threads;
  for (std::vector<GLuint>& own : names) {
    threads.emplace_back([&] {
      const GlContext context({.share = root.handle()});
      own.resize(500);
      for (GLuint& name : own) glGenBuffers(1, &name);
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::set<GLuint> all;
  for (const std::vector<GLuint>& own : names) all.insert(own.begin(), own.end());
  EXPECT_EQ(all.size(), 2000U);
}

struct DebugOutput : GlTest {
  DebugOutput() : GlTest({.debug = true}) {}

  static std::string next_message() {
    std::array<char, 256> text{};
    glGetDebugMessageLog(1, text.size(), nullptr, nullptr, nullptr, nullptr, nullptr, text.data());
    return text.data();
  }
  static void say(GLuint id, const char* text) {
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, id, GL_DEBUG_SEVERITY_HIGH, -1, text);
  }
};

TEST_F(DebugOutput, AnErrorSaysWhatWasWrong) {
  glDepthFunc(GL_TEXTURE_2D);
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
  EXPECT_EQ(next_message(), "GL_INVALID_ENUM in glDepthFunc: GL_TEXTURE_2D is not a valid comparison");
}

TEST_F(DebugOutput, AGroupHasFiltersOfItsOwn) {
  const GLuint muted = 7;
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "group {}");
  glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, GL_DONT_CARE, 1, &muted, GL_FALSE);
  say(muted, "muted");
  say(8, "other");
  glPopDebugGroup();
  say(muted, "heard");
  for (const char* expected : {"group {}", "other", "group {}", "heard", ""}) EXPECT_EQ(next_message(), expected);
}

TEST_F(DebugOutput, LabelsAreCutToTheBuffer) {
  glBindBuffer(GL_ARRAY_BUFFER, 5);
  glObjectLabel(GL_BUFFER, 5, -1, "vertices");
  std::array<char, 5> label{};
  GLsizei length = 0;
  glGetObjectLabel(GL_BUFFER, 5, label.size(), &length, label.data());
  EXPECT_STREQ(label.data(), "vert");
  EXPECT_EQ(length, 4);
  glObjectLabel(GL_BUFFER, 6, -1, "nothing");
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

}  // namespace
}  // namespace lp::test
