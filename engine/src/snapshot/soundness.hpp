// Checks that the times and the whole numbers in the blocks of a snapshot are in range.
#pragma once

#include <bit>

#include "base/integers.hpp"
#include "program/program_data.hpp"
#include "snapshot/words.hpp"

namespace strata::detail::inline snapshot {

/// One word of several blocks, still in the snapshot.
struct Column {
  Word64 operator[](std::size_t block) const { return element<Word64>(first, varies ? block : 0); }

  const std::byte* first = nullptr;
  bool varies = false;  // otherwise all have the same
};

/// `column(word)` gives each word of `count` blocks. A fault sets the top bit of a term, so that no
/// loop over times has a branch.
template <class Columns>
bool are_sound_blocks(const ProgramData& program, const Columns& column, std::size_t count,
                      std::int64_t time) {
  const auto now = static_cast<Word64>(time);
  Word64 faults = 0;
  const auto check = [&](Column first, Column second, const auto& fault_in) {
    const std::size_t distinct = first.varies || second.varies ? count : 1;
    for (std::size_t at = 0; at < distinct; ++at) faults |= fault_in(first[at], second[at]);
  };
  for (std::size_t lane = 0; lane + 1 < program.chart->lane_count; ++lane)
    check(column(lane), column(lane),
          [&](Word64 entered, Word64 /*same*/) { return entered | (now - entered); });
  for (std::size_t word = program.layout.first_alarm; word < program.layout.end_alarm; word += 2)
    check(column(word), column(word + 1), [&](Word64 deadline, Word64 total) {
      return deadline | total | total << 1 | (now + total - deadline);
    });
  for (const VariableSlot& slot : program.whole_numbers) {
    const std::size_t word = slot.offset / word_bytes;
    const bool is_int = slot.type == Type::integer;
    check(column(word), column(is_int ? word + 1 : word), [&](Word64 nearest, Word64 bits) {
      PackedNumber number{};
      number.nearest = std::bit_cast<double>(nearest);
      number.bits = static_cast<std::int64_t>(bits);
      const bool is_sound = is_int ? is_exact_integer(number.value(slot.type)) &&
                                         is_wide(number.nearest) == (bits != 0)
                                   : number.nearest == 0 || number.nearest == 1;
      return is_sound ? 0 : ~Word64{0};
    });
  }
  return faults >> 63 == 0;
}

}  // namespace strata::detail::inline snapshot
