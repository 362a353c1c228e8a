#include "save/durable.hpp"

#include <fcntl.h>

#include <cerrno>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace strata::detail::inline save {

std::error_code flush_to_disk(const std::filesystem::path& path) {
#ifdef _WIN32
  const int file = _wopen(path.c_str(), _O_WRONLY);
  const int error = file >= 0 && _commit(file) == 0 ? 0 : errno;
  if (file >= 0) _close(file);
#else
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = file >= 0 && fsync(file) == 0 ? 0 : errno;
  if (file >= 0) ::close(file);
#endif
  return {error, std::generic_category()};
}

}  // namespace strata::detail::inline save
