#include "plan/plan_cache.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "base/assert.hpp"
#include "base/hash.hpp"
#include "events/packed_event.hpp"
#include "planner/legality.hpp"

namespace strata::detail::inline plan {
namespace {

constexpr std::size_t page_bytes = std::size_t{16} << 10;

std::size_t aligned(std::size_t size) {
  return (size + plan_alignment - 1) / plan_alignment * plan_alignment;
}

// Fixed, so that the table is never rehashed in the middle of a frame.
std::size_t bucket_count(const ProgramData& program) {
  return std::bit_floor(std::max<std::size_t>(
      1, std::min(program.options().cache_bytes / 1024, program.chart->states.size() * 64)));
}

std::size_t hash(ConstConfiguration configuration) {
  Digest digest;
  for (const Index state : configuration) digest.word(state);
  return static_cast<std::size_t>(digest.value());
}

bool invokes(const ChartData& chart, ConstConfiguration configuration) {
  return !chart.invokes.empty() &&
         std::any_of(configuration.begin(), configuration.begin() + chart.lane_count,
                     [&](Index state) {
                       return state != no_index && !chart.states[state].invokes.empty();
                     });
}

}  // namespace

PlanCache::PlanCache(const ProgramData& program)
    : program_(program), buckets_(bucket_count(program), program.memory), pages_(program.memory) {
  const std::size_t size = 4 * node_bytes();
  pages_.push_back({static_cast<std::byte*>(program.memory->allocate(size, plan_alignment)), size});
  free_ = {pages_.back().data, size};
  unstarted = make_node(MachineStatus::unstarted);
  stopped = make_node(MachineStatus::stopped);
  finished = make_node(MachineStatus::finished);
  Node* const running = make_node(MachineStatus::running);
  running->has_eventless = !program.chart->eventless_lanes.empty();

  uncached = running;
}

PlanCache::~PlanCache() {
  for (const Page& page : pages_)
    pages_.get_allocator().deallocate_bytes(page.data, page.bytes, plan_alignment);
}

const Node* PlanCache::find(const std::atomic<const Node*>& bucket,
                            ConstConfiguration configuration) const {
  const Node* node = bucket.load(std::memory_order_acquire);
  while (node != nullptr &&
         !std::equal(configuration.begin(), configuration.end(), node->configuration.begin()))
    node = node->next_in_bucket;
  return node;
}

const Node* PlanCache::find(ConstConfiguration configuration) const {
  return find(buckets_[hash(configuration) & (buckets_.size() - 1)], configuration);
}

const Node* PlanCache::intern(ConstConfiguration configuration) {
  std::atomic<const Node*>& bucket = buckets_[hash(configuration) & (buckets_.size() - 1)];
  if (const Node* known = find(bucket, configuration); known != nullptr || full()) return known;

  const std::lock_guard lock(mutex_);
  if (const Node* known = find(bucket, configuration)) return known;
  STRATA_ASSERT(is_legal(*program_.chart, configuration));
  StackArena arena(program_.memory);
  std::pmr::vector<Index> alarms(arena.get());
  program_.for_each_alarm(configuration, [&](Index word) { alarms.push_back(word); });
  std::size_t needed = node_bytes() + alarms.size() * sizeof(Index) + configuration.size_bytes() +
                       2 * plan_alignment;
  for (const HookKind kind : {HookKind::step, HookKind::update})
    program_.for_each_hook(configuration, kind, [&](const Hook& hook) {
      needed += sizeof hook;
      return true;
    });
  if (!reserve(needed)) return nullptr;

  const ChartData& chart = *program_.chart;
  Node* const node = make_node(MachineStatus::running);
  node->number = node_count_++;
  node->configuration = copy(configuration, Use::seldom);
  node->step_hooks = copy_hooks(configuration, HookKind::step);
  node->update_hooks = copy_hooks(configuration, HookKind::update);
  node->has_eventless = program_.any_has(&LinkedState::has_eventless, configuration);
  node->has_polled = program_.any_has(&LinkedState::has_polled, configuration);
  node->alarms = copy(std::span<const Index>(alarms));
  node->watches_time = program_.any_has(&LinkedState::watches_time, configuration);
  node->is_plain = !program_.options().check_invariants && !invokes(chart, configuration);
  if (!node->has_eventless) node->nothing = &idle_;
  node->next_in_bucket = bucket.load(std::memory_order_relaxed);
  bucket.store(node, std::memory_order_release);
  return node;
}

void PlanCache::remember(Edge& edge, std::span<const Reply> replies, const Plan* plan) {
  STRATA_ASSERT(plan == nullptr || plan->next->interned());
  if (full()) return;
  const std::lock_guard lock(mutex_);
  Edge* at = &edge;
  const Fork* parent = nullptr;
  Answer answer = Answer::no;
  for (const Reply& reply : replies) {
    if (at->load(std::memory_order_relaxed) == nullptr) {
      if (!reserve(sizeof(Fork))) return;
      const auto depth = static_cast<std::size_t>(&reply - replies.data()) + 1;
      const DecisionKind kind =
          depth % forks_in_a_row == 0 ? DecisionKind::far_fork : DecisionKind::fork;
      at->store(new (allocate(sizeof(Fork))) Fork{{kind}, reply.question, {}, parent, answer},
                std::memory_order_release);
    }
    parent = static_cast<const Fork*>(at->load(std::memory_order_relaxed));
    STRATA_ASSERT(parent->kind >= DecisionKind::fork && parent->question == reply.question);
    answer = reply.answer;
    at = &parent->edges[static_cast<std::size_t>(answer)];
  }
  if (at->load(std::memory_order_relaxed) == nullptr)
    at->store(make_leaf(plan), std::memory_order_release);
}

void PlanCache::remember(const Node& node, GuardFilter filter) {
  const std::lock_guard lock(mutex_);
  if (node.guard_filter.load(std::memory_order_relaxed) != nullptr ||
      !reserve(sizeof filter + filter.code.size_bytes() + 2 * plan_alignment))
    return;
  void* const place = allocate(sizeof filter, Use::seldom);
  node.guard_filter.store(new (place)
                              GuardFilter{copy(filter.code, Use::seldom), filter.passes_all},
                          std::memory_order_release);
}

const Decision* PlanCache::make_leaf(const Plan* plan) {
  if (plan == nullptr) return &idle_;
  const Route& route = *plan->route;
  if (!reserve(sizeof(Leaf) + plan->calls.size_bytes() + sizeof(Route) + route.exits.size_bytes() +
               route.transitions.size_bytes() + route.entries.size_bytes() + 3 * plan_alignment))
    return nullptr;
  const Route* const kept = new (allocate(sizeof(Route), Use::seldom))
      Route{copy(route.exits, Use::seldom), copy(route.transitions, Use::seldom),
            copy(route.entries, Use::seldom)};
  void* const place = allocate(sizeof(Leaf));
  return new (place)
      Leaf{{DecisionKind::plan},
           {copy(plan->calls), plan->next, kept, plan->first_stamp, plan->end_stamp}};
}

std::size_t PlanCache::node_bytes() const {
  return aligned(sizeof(Node) + program_.chart->events.size() * sizeof(Edge));
}

Node* PlanCache::make_node(MachineStatus status) {
  const auto filtered =
      static_cast<Index>(status == MachineStatus::running ? program_.plain_events.size() : 0);
  Node* const node = new (allocate(node_bytes()))
      Node{.filter = {.ids = program_.plain_events.data(), .count = filtered},
           .status = status,
           .nothing = &unreached_};
  std::uninitialized_value_construct_n(&node->event_edge(0), program_.chart->events.size());
  return node;
}

std::span<const Hook> PlanCache::copy_hooks(ConstConfiguration configuration, HookKind kind) {
  const auto* const first = reinterpret_cast<const Hook*>(free_.data());
  std::size_t count = 0;
  program_.for_each_hook(configuration, kind, [&](const Hook& hook) {
    new (allocate(sizeof hook)) Hook(hook);
    ++count;
    return true;
  });
  return {first, count};
}

// Makes room in one page, so that the calls of `allocate` that follow cannot fail.
bool PlanCache::reserve(std::size_t needed) {
  needed = aligned(needed);
  if (needed <= free_.size()) return true;
  const std::size_t left = program_.options().cache_bytes - bytes();
  if (needed > left) {
    full_.store(true, std::memory_order_relaxed);
    return false;
  }
  const std::size_t size =
      std::min(left, std::max(needed, page_bytes)) / plan_alignment * plan_alignment;
  pages_.push_back(
      {static_cast<std::byte*>(program_.memory->allocate(size, plan_alignment)), size});
  free_ = {pages_.back().data, size};
  bytes_.store(bytes() + size, std::memory_order_relaxed);
  return true;
}

void* PlanCache::allocate(std::size_t size, Use use) {
  STRATA_ASSERT(aligned(size) <= free_.size());
  const std::size_t left = free_.size() - aligned(size);
  void* const place = use == Use::often ? free_.data() : free_.data() + left;
  free_ = use == Use::often ? free_.last(left) : free_.first(left);
  return place;
}

template <class T>
std::span<const T> PlanCache::copy(std::span<const T> items, Use use) {
  T* const first = static_cast<T*>(allocate(items.size_bytes(), use));
  std::uninitialized_copy(items.begin(), items.end(), first);
  return {first, items.size()};
}

}  // namespace strata::detail::inline plan
