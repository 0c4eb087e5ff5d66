#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace lp {

/// Values in files, which any number of threads and processes of one user may share. Whatever goes wrong with the
/// files is only a miss.
class DiskCache {
 public:
  static constexpr size_t default_bytes = size_t{256} << 20;
  /// Each is a folder with an equal share of the bytes, so that making room looks at few files.
  static constexpr unsigned buckets = 64;

  /// The folder is made when the first value is stored.
  explicit DiskCache(std::string folder, size_t bytes = default_bytes)
      : folder_(std::move(folder)), bucket_bytes_(bytes / buckets) {}

  /// The one that options() names; null if there is none.
  static const DiskCache* configured();

  std::optional<std::string> find(std::string_view key) const;
  /// Evicts what has gone unused for longest, if need be.
  void store(std::string_view key, std::string_view value) const;

 private:
  std::string folder_;
  size_t bucket_bytes_;
};

}  // namespace lp
