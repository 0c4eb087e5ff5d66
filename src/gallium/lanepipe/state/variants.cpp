#include "gallium/lanepipe/state/variants.h"

#include "gallium/lanepipe/statistics.h"
#include "util/hash.h"

namespace lp::driver {
namespace {

size_t bytes_held(const Variant& variant) {
  constexpr size_t bookkeeping = 1024;
  return bookkeeping + (variant.routine ? variant.routine->code_size() : 0) +
         (variant.shader ? variant.shader->source().instructions.size() * sizeof(tgsi::Instruction) : 0);
}

}  // namespace

size_t VariantCache::Hash::operator()(std::string_view key) const { return hash_bytes(key.data(), key.size()); }

bool VariantCache::select(std::shared_ptr<const Variant>& current, const VariantKey& key, FunctionRef<Variant()> make) {
  if (current && current->key == key.bytes()) return false;
  if (const auto found = by_key_.find(key.bytes()); found != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    current = entries_.front();
    return true;
  }
  const Stopwatch stopwatch(Counter::compile_time);
  count(Counter::variants);
  auto variant = std::make_shared<Variant>(make());
  variant->key = key.bytes();
  insert(variant);
  current = std::move(variant);
  return true;
}

void VariantCache::insert(std::shared_ptr<const Variant> variant) {
  bytes_ += bytes_held(*variant);
  entries_.push_front(std::move(variant));
  by_key_.emplace(entries_.front()->key, entries_.begin());
  while (bytes_ > budget_ && entries_.size() > 1) {
    bytes_ -= bytes_held(*entries_.back());
    by_key_.erase(entries_.back()->key);
    entries_.pop_back();
  }
}

}  // namespace lp::driver
