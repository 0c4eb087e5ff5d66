#include "util/disk_cache.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "support/temporary_folder.h"

namespace lp {
namespace {

namespace fs = std::filesystem;

struct DiskCacheTest : testing::Test {
  static constexpr size_t bytes = DiskCache::buckets * 4 * 4096;

  static int wait_for(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }

  test::TemporaryFolder folder;
  DiskCache cache{folder.path() + "/a/b", bytes};
};

TEST_F(DiskCacheTest, FindsOnlyWhatWasStored) {
  EXPECT_FALSE(cache.find("key"));
  EXPECT_TRUE(fs::is_empty(folder.path()));
  cache.store("key", "old");
  cache.store("key", "value");
  cache.store("empty", "");
  EXPECT_EQ(cache.find("key"), "value");
  EXPECT_EQ(cache.find("empty"), "");
  EXPECT_FALSE(cache.find("other"));
}

TEST_F(DiskCacheTest, IsPrivate) {
  cache.store("key", "value");
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry.path();
  }
  fs::permissions(folder.files().at(0), fs::perms::others_write, fs::perm_options::add);
  EXPECT_FALSE(cache.find("key"));
}

TEST_F(DiskCacheTest, DamageIsAMissUntilTheNextStore) {
  for (const size_t size : {0, 3, 12, 40}) {
    cache.store("key", "value");
    EXPECT_EQ(cache.find("key"), "value");
    fs::resize_file(folder.files().at(0), size);
    EXPECT_FALSE(cache.find("key"));
  }
}

TEST_F(DiskCacheTest, StaysWithinItsSizeAndLeavesOtherFiles) {
  cache.store("first", "value");
  const fs::path other = folder.files().at(0).parent_path() / "notes.txt";
  std::ofstream(other) << "mine";
  for (int i = 0; i < 600; ++i) cache.store(std::to_string(i), std::string(5000, 'x'));
  cache.store("huge", std::string(bytes, 'x'));
  size_t total = 0;
  for (const fs::path& file : folder.files()) total += fs::file_size(file);
  EXPECT_LE(total, bytes);
  EXPECT_TRUE(cache.find("599"));
  EXPECT_FALSE(cache.find("first"));
  EXPECT_TRUE(fs::exists(other));
}

TEST_F(DiskCacheTest, AFolderThatCannotBeMadeIsAMiss) {
  std::ofstream(folder.path() + "/a") << "a file";
  cache.store("key", "value");
  EXPECT_FALSE(cache.find("key"));
}

TEST_F(DiskCacheTest, ALimitOnFileSizeIsAMiss) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit limit{0, 0};
    setrlimit(RLIMIT_FSIZE, &limit);
    cache.store("key", "value");
    _exit(0);
  }
  EXPECT_EQ(wait_for(child), 0);
  EXPECT_TRUE(folder.files().empty());
}

TEST_F(DiskCacheTest, ProcessesSeeOnlyWholeValues) {
  std::vector<pid_t> children;
  for (const char letter : {'a', 'b', 'c'}) {
    if (children.emplace_back(fork()) != 0) continue;
    for (int i = 0; i < 100; ++i) {
      cache.store("key", std::string(1000, letter));
      const std::optional<std::string> value = cache.find("key");
      if (value && *value != std::string(1000, value->front())) _exit(1);
    }
    _exit(0);
  }
  for (const pid_t child : children) EXPECT_EQ(wait_for(child), 0);
  EXPECT_TRUE(cache.find("key"));
  EXPECT_EQ(folder.files().size(), 1U);
}

}  // namespace
}  // namespace lp
