#include "differential/trials.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace lp::test {
namespace {

int failure_count() { return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count(); }

/// An exception ends the process, and does not go on to run the parent's tests.
[[noreturn]] void run_child(Setting setting, const std::function<Words()>& trial, FILE* results) noexcept {
  alarm(120);
  setenv("LANEPIPE_CACHE", "off", 1);
  putenv(setting.data());
  const int failures = failure_count();
  const GlContext context;
  const Words words = trial();
  EXPECT_GL_ERROR(GL_NO_ERROR);
  for (const uint32_t word : words) std::fwrite(&word, sizeof word, 1, results);
  std::fflush(nullptr);
  _exit(failure_count() != failures);
}

}  // namespace

std::vector<unsigned> seeds(unsigned usual) {
  const char* trials = std::getenv("TRIALS");
  std::vector<unsigned> result(trials ? std::atol(trials) : usual);
  std::iota(result.begin(), result.end(), GTEST_FLAG_GET(random_seed));
  return result;
}

Words run_with(const Setting& setting, const std::function<Words()>& trial) {
  const std::unique_ptr<FILE, int (*)(FILE*)> results(std::tmpfile(), std::fclose);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) run_child(setting, trial, results.get());
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0) << "with " << setting;
  Words words;
  std::rewind(results.get());
  for (uint32_t word = 0; status == 0 && std::fread(&word, sizeof word, 1, results.get()) == 1;) words.push_back(word);
  return words;
}

testing::AssertionResult are_same(const Words& expected, const Words& found) {
  if (found.empty() || found.size() != expected.size()) return testing::AssertionFailure() << "words are missing";
  const auto [left, right] = std::ranges::mismatch(expected, found);
  if (left == expected.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "word " << left - expected.begin() << " is " << *right << ", not " << *left;
}

GLuint bind_storage(GLuint index, const Words& contents) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(4 * contents.size()), contents.data(), GL_DYNAMIC_READ);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
  return buffer;
}

Words read_buffer(GLuint buffer, size_t count) {
  Words words(count);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(4 * count), words.data());
  return words;
}

}  // namespace lp::test
