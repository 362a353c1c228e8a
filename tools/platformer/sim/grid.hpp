// The tiles of a level.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

#include "sim/geometry.hpp"

namespace platformer {

inline constexpr float tile_size = 32;

/// Each is the character that stands for it in a level file.
enum class Tile : char {
  empty = ' ',
  rock = '#',
  crate = 'X',
  glass = '%',
  belt = '<',
  gate = '|',  // while it is shut
  spikes = '^',
  coin = 'o',
  heart = '+',
  star = '*',
  checkpoint = '!',
  goal = 'F',
};

constexpr bool is_solid(Tile tile) {
  return tile == Tile::rock || tile == Tile::crate || tile == Tile::glass || tile == Tile::belt ||
         tile == Tile::gate;
}

struct Cell {
  int column = 0;
  int row = 0;

  constexpr Vec feet() const {
    return {(static_cast<float>(column) + 0.5F) * tile_size,
            static_cast<float>(row + 1) * tile_size};
  }
  constexpr Vec centre() const { return feet() - Vec{0, tile_size / 2}; }
  constexpr Box box() const { return standing_box(feet(), tile_size, tile_size); }
};

inline Cell cell_at(Vec point) {
  return {static_cast<int>(std::floor(point.x / tile_size)),
          static_cast<int>(std::floor(point.y / tile_size))};
}

/// Calls `visit(Cell)` for each cell that `box` covers, rather than merely touches.
template <class Visit>
void for_each_cell(const Box& box, Visit visit) {
  constexpr float margin = 1.0F / 16;
  const Cell first = cell_at({box.left + margin, box.top + margin});
  const Cell last = cell_at({box.right - margin, box.bottom - margin});
  for (int row = first.row; row <= last.row; ++row)
    for (int column = first.column; column <= last.column; ++column) visit(Cell{column, row});
}

struct Grid {
  int columns = 0;
  int rows = 0;
  std::string tiles;  // row after row

  Vec size() const {
    return Vec{static_cast<float>(columns), static_cast<float>(rows)} * tile_size;
  }
  bool has_column(int column) const { return column >= 0 && column < columns; }

  /// Rock lies to the left and right of the level, and its first and last rows go on for ever.
  Tile at(Cell cell) const {
    return has_column(cell.column) ? static_cast<Tile>(tiles[index(cell)]) : Tile::rock;
  }
  void set(Cell cell, Tile tile) { tiles[index(cell)] = static_cast<char>(tile); }
  void clear(Cell cell) { set(cell, Tile::empty); }

  bool blocks(const Box& box) const {
    bool solid = false;
    for_each_cell(box, [&](Cell cell) { solid = solid || is_solid(at(cell)); });
    return solid;
  }

 private:
  std::size_t index(Cell cell) const {
    const int place = std::clamp(cell.row, 0, rows - 1) * columns + cell.column;
    return static_cast<std::size_t>(place);
  }
};

}  // namespace platformer
