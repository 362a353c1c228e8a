#include "crowd/columns.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "chart/arithmetic.hpp"
#include "program/storage.hpp"

namespace strata::detail::inline crowd {
namespace {

using Truths = std::uint64_t;

constexpr std::size_t batch_size = 64;  // the bits of Truths
constexpr std::size_t abreast = 8;      // loops run over a multiple of this
static_assert(abreast <= Chunk::overrun);

using Column = std::array<double, batch_size>;

// Some members of a group, and the registers for them.
struct Batch {
  Batch(const Chunk& of, Moment at) : chunk(of), moment(at) {}

  const Chunk& chunk;
  Moment moment;
  const MemberSlot* slots;
  std::size_t size;
  Truths passed;
  std::array<Truths, most_truths> truths;
  alignas(16) std::array<Column, most_columns> columns;
};

template <class Give>
[[gnu::always_inline]] inline void fill(double* __restrict out, std::size_t size,
                                        const Give& give) {
  for (std::size_t first = 0; first < size; first += abreast)
    for (std::size_t lane = 0; lane < abreast; ++lane) out[first + lane] = give(first + lane);
}

template <class Holds>
[[gnu::always_inline]] inline Truths truths_of(std::size_t size, const Holds& holds) {
  Truths truths = 0;
  for (std::size_t end = size; end > 0; end -= abreast)
    for (std::size_t lane = 1; lane <= abreast; ++lane)
      truths = 2 * truths + static_cast<Truths>(holds(end - lane));
  return truths;
}

// Makes a function from a place in the batch to what that member has at `operand`.
template <class M>
auto reader(const Batch& batch, const Operand& operand) {
  const Chunk& chunk = batch.chunk;
  const bool in_block = operand.form == Form::block;
  const void* const base = in_block ? chunk.blocks : chunk.objects;
  return [first = static_cast<const std::byte*>(base) + operand.offset, slots = batch.slots,
          stride = in_block ? chunk.block_words * sizeof *chunk.blocks : chunk.object_bytes](
             std::size_t at) { return load_as<M>(first, slots[at] * stride); };
}

// Calls `work(now)` with a function from a place in the batch to that member's time.
template <class Work>
void with_times(const Batch& batch, const Work& work) {
  if (batch.chunk.clocks.empty())
    return work(
        [common = batch.chunk.time_of(0, batch.moment)](std::size_t /*at*/) { return common; });
  work([&](std::size_t at) { return batch.chunk.time_of(batch.slots[at], batch.moment); });
}

void load(Batch& batch, const Instruction& instruction) {
  const Operand& operand = instruction.left;
  if (instruction.op == Op::reached) {
    const auto deadline = reader<std::int64_t>(batch, operand);
    with_times(batch, [&](auto now) {
      batch.truths[instruction.target] =
          truths_of(batch.size, [&](std::size_t at) { return deadline(at) <= now(at); });
    });
    return;
  }
  double* const out = batch.columns[instruction.target].data();
  if (instruction.op == Op::elapsed) {
    const auto entered = reader<std::int64_t>(batch, operand);
    with_times(batch, [&](auto now) {
      fill(out, batch.size, [&](std::size_t at) {
        return Duration::from_nanoseconds(now(at) - entered(at)).seconds();
      });
    });
  } else if (operand.is_register()) {
    const Truths truths = batch.truths[operand.offset];
    fill(out, batch.size, [=](std::size_t at) { return static_cast<int>(truths >> at & 1); });
  } else if (operand.form == Form::constant) {
    std::fill_n(out, batch.size, instruction.constant);
  } else {
    with_type(operand.storage, [&]<class M>(M /*zero*/) {
      const auto number = reader<M>(batch, operand);
      fill(out, batch.size, [=](std::size_t at) { return static_cast<double>(number(at)); });
    });
  }
}

// Calls `work(a, b)` with a function for each operand, from a place in the batch to its number.
template <class Work>
[[gnu::always_inline]] inline auto with_operands(const Batch& batch, const Instruction& instruction,
                                                 const Work& work) {
  const auto constant = [number = instruction.constant](std::size_t /*at*/) { return number; };
  const auto column = [&](const Operand& operand) {
    return [numbers = batch.columns[operand.offset].data()](std::size_t at) { return numbers[at]; };
  };
  if (!instruction.left.is_register()) return work(constant, column(instruction.right));
  if (!instruction.right.is_register()) return work(column(instruction.left), constant);
  return work(column(instruction.left), column(instruction.right));
}

template <Op Known>
Truths compare_all(const Batch& batch, const Instruction& instruction) {
  const auto in_place = [&]<class M>(M /*zero*/) {
    const auto left = reader<M>(batch, instruction.left);
    const auto right = static_cast<M>(instruction.constant);
    return truths_of(batch.size, [=](std::size_t at) { return ordered(Known, left(at), right); });
  };
  switch (instruction.left.form) {
    case Form::block:
      return in_place(0.0);
    case Form::f32:
      return in_place(0.0F);
    case Form::i32:
      return in_place(std::int32_t{});
    case Form::boolean:
      return in_place(std::uint8_t{});
    default:
      return with_operands(batch, instruction, [&](auto a, auto b) {
        return truths_of(batch.size, [=](std::size_t at) { return ordered(Known, a(at), b(at)); });
      });
  }
}

template <Op Known>
void calculate_all(Batch& batch, const Instruction& instruction) {
  Truths& truths = batch.truths[instruction.target];
  if constexpr (is_comparison(Known)) {
    truths = compare_all<Known>(batch, instruction);
  } else if constexpr (is_logical(Known)) {
    const Truths a = batch.truths[instruction.left.offset];
    const Truths b = batch.truths[instruction.right.offset];
    truths = Known == Op::logical_not ? ~a : Known == Op::logical_and ? a & b : a | b;
  } else {
    with_operands(batch, instruction, [&](auto a, auto b) {
      fill(batch.columns[instruction.target].data(), batch.size,
           [=](std::size_t at) { return apply(Known, a(at), b(at)); });
    });
  }
}

// Passes the members for which doubles may have given another result than ints would.
void pass_wide(Batch& batch, const Instruction& instruction) {
  batch.passed |= with_operands(batch, instruction, [&](auto a, auto b) {
    if (is_comparison(instruction.op))
      return truths_of(batch.size,
                       [=](std::size_t at) { return is_wide(a(at)) && a(at) == b(at); });
    double* const out = batch.columns[instruction.target].data();
    return truths_of(batch.size, [=](std::size_t at) {
      out[at] += 0.0;  // ints have no -0
      return !(std::abs(a(at)) + std::abs(b(at)) + std::abs(out[at]) < 0x1p53);
    });
  });
}

void run_on_all(Batch& batch, const Instruction& instruction) {
  using ColumnStep = void (*)(Batch&, const Instruction&);
  static constexpr auto steps = []<std::size_t... At>(std::index_sequence<At...>) {
    const auto step_for = []<Op Known>() -> ColumnStep {
      if constexpr (Known < Op::logical_not || Known == Op::copy)
        return load;
      else
        return calculate_all<Known>;
    };
    return std::array{step_for.template operator()<static_cast<Op>(At)>()...};
  }
  (std::make_index_sequence<static_cast<std::size_t>(Op::script_value)>());
  steps[static_cast<std::size_t>(instruction.op)](batch, instruction);
  if (instruction.is_branch) batch.passed |= batch.truths[instruction.target];
  if (instruction.exact) pass_wide(batch, instruction);
}

}  // namespace

bool compares_in_place(const Operand& left, double right) {
  switch (left.form) {
    case Form::block:
      return true;
    case Form::f32:
      return to_f32(right) == right;
    case Form::i32:
      return is_i32(right);
    case Form::boolean:
      return right == 0 || right == 1;
    default:
      return false;
  }
}

void mark_passing(const GuardFilter& filter, const Chunk& chunk, const Group& group, Moment moment,
                  Lookahead& ahead, Marks& marks) {
  Batch batch(chunk, moment);
  for (std::size_t first = group.listed_from, end = first + group.listed; first < end;
       first += batch_size) {
    const std::size_t count = std::min(batch_size, end - first);
    batch.slots = &chunk.order[first];
    batch.size = (count + abreast - 1) / abreast * abreast;
    batch.passed = filter.passes_all ? ~Truths{0} : 0;
    for (const Instruction& instruction : filter.code) run_on_all(batch, instruction);
    const Truths passed = batch.passed & ~Truths{0} >> (batch_size - count);
    marks[first / batch_size] |= passed << first % batch_size;
    marks[first / batch_size + 1] |= passed >> 1 >> (batch_size - 1 - first % batch_size);
    ahead.ask_for(batch.size);
  }
}

}  // namespace strata::detail::inline crowd
