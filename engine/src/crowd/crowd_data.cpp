#include "crowd/crowd_data.hpp"

#include "run/logging.hpp"

namespace strata::detail::inline crowd {

CrowdData::~CrowdData() {
  for (Chunk* chunk : chunks) chunks.get_allocator().delete_object(chunk);
}

void CrowdData::grow(std::size_t chunk_count) {
  while (chunks.size() < chunk_count) {
    chunks.push_back(chunks.get_allocator().new_object<Chunk>(*program, chunks.size() * chunk_size,
                                                              chunks.empty() ? 0 : chunks[0]->now));
    if (chunks.size() > 1) chunks[chunks.size() - 2]->next = chunks.back();
  }
}

Outcome CrowdData::refuse(std::string_view code, std::string_view why) const {
  return detail::refuse({.program = program.get()}, code, why);
}

}  // namespace strata::detail::inline crowd
