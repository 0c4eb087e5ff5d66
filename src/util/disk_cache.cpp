#include "util/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "util/bits.h"
#include "util/bytes.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/options.h"

namespace lp {
namespace {

constexpr size_t disk_block = 4096;
constexpr std::string_view suffix = ".lanepipe";

/// One hash of the key names the file, and another seeds its checksum: a wrong value needs both to collide.
struct Address {
  Address(const std::string& folder, std::string_view key) : seed(hash_bytes(key.data(), key.size(), 1)) {
    const uint64_t hash = hash_bytes(key.data(), key.size());
    bucket = fmt::format("{}/{:02x}", folder, hash % DiskCache::buckets);
    name = fmt::format("{:016x}{}", hash, suffix);
  }

  uint64_t seed;
  std::string bucket;
  std::string name;
};

/// Whether the file is open, and only this user can have written it.
bool is_private(int descriptor, struct stat& status) {
  return fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void make_folders(const std::string& path) {
  for (size_t end = 0; end != path.npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

using Folder = std::unique_ptr<DIR, int (*)(DIR*)>;

Folder open_bucket(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0) make_folders(path);
  Folder folder(opendir(path.c_str()), closedir);
  struct stat status {};
  if (folder && !is_private(dirfd(folder.get()), status)) folder.reset();
  return folder;
}

/// Files that writers left half done are among those that go.
void shrink(DIR* bucket, size_t bytes) {
  struct Entry {
    std::pair<time_t, long> used;
    size_t size;
    std::string name;
  };
  std::vector<Entry> entries;
  while (const dirent* entry = readdir(bucket)) {
    struct stat status {};
    if (std::string_view(entry->d_name).ends_with(suffix) && fstatat(dirfd(bucket), entry->d_name, &status, 0) == 0) {
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         align_up(static_cast<size_t>(status.st_size), disk_block),
                         entry->d_name});
    }
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  size_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > bytes) unlinkat(dirfd(bucket), entry.name.c_str(), 0);
  }
}

/// Writing past the process's limit would raise SIGXFSZ.
bool may_write(size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

}  // namespace

const DiskCache* DiskCache::configured() {
  // Never destroyed: other threads may still compile while the process exits.
  static const DiskCache* const instance = options().cache.empty() ? nullptr : new DiskCache(options().cache);
  return instance;
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  const Address address(folder_, key);
  const File file(open((address.bucket + "/" + address.name).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  if (!is_private(file.get(), status) || static_cast<size_t>(status.st_size) > bucket_bytes_) return std::nullopt;
  std::string bytes(static_cast<size_t>(status.st_size), '\0');
  if (read(file.get(), bytes.data(), bytes.size()) != status.st_size) return std::nullopt;
  try {
    ByteReader reader(bytes);
    reader.unseal(address.seed);
    bytes.resize(reader.rest().size());
  } catch (const Malformed&) {
    return std::nullopt;
  }
  futimens(file.get(), nullptr);
  return bytes;
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  const Address address(folder_, key);
  ByteWriter writer;
  writer.raw(value);
  writer.seal(address.seed);
  const std::string_view bytes = writer.bytes();
  const size_t size = align_up(bytes.size(), disk_block);
  if (size > bucket_bytes_ || !may_write(bytes.size())) return;
  const Folder bucket = open_bucket(address.bucket);
  if (!bucket) return;
  shrink(bucket.get(), bucket_bytes_ - size);

  const int at = dirfd(bucket.get());
  const std::string draft = fmt::format("{}-{}", gettid(), address.name);
  const File file(openat(at, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  const bool is_whole = write(file.get(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (!is_whole || renameat(at, draft.c_str(), at, address.name.c_str()) != 0) unlinkat(at, draft.c_str(), 0);
}

}  // namespace lp
