#include <array>
#include <cstring>

#include "support/gl_test.h"

namespace lp::test {
namespace {

using Bytes = std::array<GLubyte, 4>;
using Words = std::array<GLuint, 4>;

template <typename Data>
GLuint create_buffer(const Data& data) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, sizeof data, &data, GL_STATIC_DRAW);
  return buffer;
}

template <typename Data>
Data contents(GLuint buffer) {
  Data data{};
  glGetNamedBufferSubData(buffer, 0, sizeof data, &data);
  return data;
}

GLint indexed_integer(GLenum name, GLuint index) {
  GLint value = -1;
  glGetIntegeri_v(name, index, &value);
  return value;
}

using Buffers = CoreTest;

TEST_F(Buffers, MappedRangesAndCopiesTouchOnlyTheirBytes) {
  const GLuint buffer = create_buffer(Bytes{1, 2, 3, 4});
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  std::memset(glMapBufferRange(GL_COPY_READ_BUFFER, 1, 1, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT), 9, 1);
  glUnmapBuffer(GL_COPY_READ_BUFFER);
  EXPECT_EQ(contents<Bytes>(buffer), (Bytes{1, 9, 3, 4}));
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, 0, 2, 2);
  EXPECT_EQ(contents<Bytes>(buffer), (Bytes{1, 9, 1, 9}));
}

TEST_F(Buffers, RangesThatOverflowOrOverlapAreRefused) {
  const GLuint buffer = create_buffer(Bytes{1, 2, 3, 4});
  glNamedBufferSubData(buffer, PTRDIFF_MAX, PTRDIFF_MAX, Bytes{}.data());
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glCopyNamedBufferSubData(buffer, buffer, 0, 1, 2);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  EXPECT_EQ(contents<Bytes>(buffer), (Bytes{1, 2, 3, 4}));
}

TEST_F(Buffers, DeletionUnbindsAndFreesTheName) {
  const GLuint buffer = create_buffer(Bytes{});
  glBindBufferBase(GL_UNIFORM_BUFFER, 3, buffer);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, buffer);
  glBindVertexBuffer(5, buffer, 0, 4);
  glDeleteBuffers(1, &buffer);
  EXPECT_EQ(indexed_integer(GL_UNIFORM_BUFFER_BINDING, 3), 0);
  EXPECT_EQ(indexed_integer(GL_SHADER_STORAGE_BUFFER_BINDING, 4), 0);
  EXPECT_EQ(indexed_integer(GL_VERTEX_BINDING_BUFFER, 5), 0);
  glBindBuffer(GL_UNIFORM_BUFFER, buffer);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Buffers, ImmutableStorageAllowsOnlyWhatItsFlagsSay) {
  const GLuint buffer = create_buffer(Bytes{});
  glNamedBufferStorage(buffer, 4, Bytes{1, 2, 3, 4}.data(), GL_MAP_READ_BIT);
  glNamedBufferSubData(buffer, 0, 4, Bytes{}.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glNamedBufferData(buffer, 4, Bytes{}.data(), GL_STATIC_DRAW);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(glMapNamedBuffer(buffer, GL_READ_WRITE), nullptr);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(contents<Bytes>(buffer), (Bytes{1, 2, 3, 4}));
}

TEST_F(Buffers, AClearConvertsItsValueAndFillsOnlyItsRange) {
  using Many = std::array<Bytes, 3000>;
  const GLuint buffer = create_buffer(Many{});
  glClearNamedBufferSubData(buffer, GL_RGBA8, 4, sizeof(Many) - 8, GL_BGRA, GL_FLOAT, blue.data());
  Many wanted;
  wanted.fill({255, 0, 0, 255});
  wanted.front() = wanted.back() = {};
  EXPECT_TRUE(contents<Many>(buffer) == wanted);
  glClearNamedBufferSubData(buffer, GL_RGB32UI, 0, 12, GL_RGB_INTEGER, GL_UNSIGNED_BYTE, Bytes{1, 2, 3}.data());
  EXPECT_EQ(contents<Words>(buffer), (Words{1, 2, 3, 0xff0000ff}));
  glClearNamedBufferSubData(buffer, GL_RGBA8, 2, 4, GL_RGBA, GL_FLOAT, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

TEST_F(Buffers, OneWrongNameLeavesTheOtherBindingsToBeMade) {
  const std::array<GLuint, 3> names{create_buffer(Bytes{}), 999, create_buffer(Bytes{})};
  glBindBuffersBase(GL_ATOMIC_COUNTER_BUFFER, 1, names.size(), names.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(indexed_integer(GL_ATOMIC_COUNTER_BUFFER_BINDING, 2), 0);
  EXPECT_EQ(indexed_integer(GL_ATOMIC_COUNTER_BUFFER_BINDING, 3), names[2]);
  EXPECT_EQ(get_integer(GL_ATOMIC_COUNTER_BUFFER_BINDING), 0);
  glBindBuffersBase(GL_ATOMIC_COUNTER_BUFFER, UINT32_MAX, 2, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

// OpenSubdiv, and so Blender, relies on this.
TEST_F(Buffers, TheCoreProfileHasTheExtCommandsButForFixedFunction) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glNamedBufferDataEXT(buffer, 4, Bytes{1, 2, 3, 4}.data(), GL_STATIC_DRAW);
  EXPECT_EQ(contents<Bytes>(buffer), (Bytes{1, 2, 3, 4}));
  glMatrixLoadIdentityEXT(GL_MODELVIEW);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

using DirectAccess = CompatTest;

TEST_F(DirectAccess, OnlyTheExtCommandsMakeAnObjectOnFirstUse) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glNamedBufferData(buffer, 4, nullptr, GL_STATIC_DRAW);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glNamedBufferDataEXT(buffer, 4, Bytes{1, 2, 3, 4}.data(), GL_STATIC_DRAW);
  EXPECT_EQ(contents<Bytes>(buffer), (Bytes{1, 2, 3, 4}));
}

TEST_F(DirectAccess, SoDoThoseThatTheRegistryCallsAliases) {
  std::array<GLuint, 2> names{};
  glGenBuffers(2, names.data());
  glNamedBufferStorageEXT(names[0], 4, nullptr, 0);
  glNamedBufferSubDataEXT(names[1], 0, 0, nullptr);
  for (const GLuint name : names) EXPECT_TRUE(glIsBuffer(name));
}

TEST_F(DirectAccess, LeavesBindingsAndSelectorsAlone) {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glVertexArrayMultiTexCoordOffsetEXT(array, create_buffer(Words{}), GL_TEXTURE2, 3, GL_SHORT, 8, 0);
  GLint components = 0;
  glGetVertexArrayIntegeri_vEXT(array, 2, GL_TEXTURE_COORD_ARRAY_SIZE, &components);
  EXPECT_EQ(components, 3);
  glEnablei(GL_TEXTURE_2D, 1);
  EXPECT_TRUE(glIsEnabledi(GL_TEXTURE_2D, 1));
  EXPECT_FALSE(glIsEnabled(GL_TEXTURE_2D));
  EXPECT_EQ(get_integer(GL_VERTEX_ARRAY_BINDING), 0);
  EXPECT_EQ(get_integer(GL_ARRAY_BUFFER_BINDING), 0);
  EXPECT_EQ(get_integer(GL_CLIENT_ACTIVE_TEXTURE), GL_TEXTURE0);
}

/// Each workgroup counts itself, and writes the size of the dispatch.
struct Dispatches : CoreTest {
  Dispatches() {
    glUseProgram(link_program({{GL_COMPUTE_SHADER, R"(#version 430
      layout(local_size_x = 1) in;
      layout(binding = 2) buffer Result { uvec3 groups; };
      layout(binding = 1) uniform atomic_uint count;
      void main() { groups = gl_NumWorkGroups; atomicCounterIncrement(count); })"}}));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, result);
    glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 1, result, 12, 4);
  }

  const GLuint result = create_buffer(Words{});
};

TEST_F(Dispatches, MayTakeTheirSizeFromAnEarlierOne) {
  glDispatchCompute(2, 3, 4);
  glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_ATOMIC_COUNTER_BARRIER_BIT);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, result);
  glDispatchComputeIndirect(0);
  EXPECT_EQ(contents<Words>(result), (Words{2, 3, 4, 48}));
}

TEST_F(Dispatches, ThatAreTooLargeOrOutOfRangeRunNothing) {
  glDispatchCompute(1, 1, UINT32_MAX);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, create_buffer(Words{UINT32_MAX, 1, 1, 1}));
  glDispatchComputeIndirect(0);
  EXPECT_GL_ERROR(GL_NO_ERROR);
  glDispatchComputeIndirect(8);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(contents<Words>(result), Words{});
}

TEST_F(Dispatches, FollowABufferThatIsGivenNewStorage) {
  glDispatchCompute(1, 1, 1);
  glNamedBufferData(result, 2 * sizeof(Words), std::array<Words, 2>{}.data(), GL_STATIC_DRAW);
  glDispatchCompute(5, 1, 1);
  EXPECT_EQ(contents<Words>(result), (Words{5, 1, 1, 5}));
}

TEST_F(Dispatches, AreCountedIntoAQueryBuffer) {
  GLuint query = 0;
  glCreateQueries(GL_COMPUTE_SHADER_INVOCATIONS, 1, &query);
  glBeginQuery(GL_COMPUTE_SHADER_INVOCATIONS, query);
  glDispatchCompute(7, 1, 1);
  glEndQuery(GL_COMPUTE_SHADER_INVOCATIONS);
  const GLuint counts = create_buffer(Words{9, 9, 9, 9});
  glGetQueryBufferObjectui64v(query, counts, GL_QUERY_RESULT_NO_WAIT, 4);
  glGetQueryBufferObjectui64v(query, counts, GL_QUERY_RESULT, 12);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  EXPECT_EQ(contents<Words>(counts), (Words{9, 7, 0, 9}));
}

}  // namespace
}  // namespace lp::test
