#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gallium/jit/ir/ir.h"

namespace lp::jit {

/// The value that each variable has at the point being lowered, with the means to go back to an earlier point.
class Variables {
 public:
  struct Change {
    uint32_t variable;
    Id value;
  };
  /// A point to come back to.
  struct Mark {
    size_t log_size;
    uint32_t clock;
  };

  explicit Variables(uint32_t count) : entries_(count) {}

  uint32_t size() const { return entries_.size(); }
  Id operator[](uint32_t variable) const { return entries_[variable].value; }
  void declare(uint32_t variable, Id value) { entries_[variable] = {value, ++clock_}; }
  /// Declares a variable that the source does not have.
  uint32_t add(Id value) {
    entries_.push_back({value, ++clock_});
    return entries_.size() - 1;
  }
  void set(uint32_t variable, Id value) {
    log_.push_back({variable, entries_[variable].value});
    entries_[variable].value = value;
  }

  Mark mark() const { return {log_.size(), clock_}; }

  /// Goes back to `mark`, and returns the latest values of the older variables that were set since.
  std::vector<Change> rewind(Mark mark) {
    std::vector<Change> changes;
    changes.reserve(log_.size() - mark.log_size);
    ++visit_;
    for (; log_.size() > mark.log_size; log_.pop_back()) {
      Entry& entry = entries_[log_.back().variable];
      if (entry.declared <= mark.clock && entry.visit != visit_) changes.push_back({log_.back().variable, entry.value});
      entry.visit = visit_;
      entry.value = log_.back().value;
    }
    return changes;
  }

  void apply(std::span<const Change> changes) {
    for (const Change& change : changes) set(change.variable, change.value);
  }

 private:
  struct Entry {
    Id value = 0;
    uint32_t declared = 0;
    uint32_t visit = 0;
  };

  std::vector<Entry> entries_;
  std::vector<Change> log_;  ///< The values that were overwritten.
  uint32_t clock_ = 0;
  uint32_t visit_ = 0;
};

}  // namespace lp::jit
