// Which tree node each row is in. Rows never move: every kernel here streams through them in
// order, and lists are made only of the nodes whose histograms are summed.
//
// A launch covers a window of consecutive node numbers, with a counter for each in shared memory.
#pragma once

#include "layout.cuh"

constexpr u32 LISTED_PER_THREAD = 8;

struct alignas(16) NodeSplit {
  u32 left;      // The left child; 0 if the node is not split.
  int position;  // The column's place among the narrow ones; -1 if its values are entries.
  u32 firstSlot;
  u32 bins;
  int lastLeftBin;
  u32 missingGoesLeft;
  int categories;  // Where the bit set of the categories that go right starts; -1 if numeric.
  u32 padding;
};

// The column's number of bins, or more, if the value is missing.
DEVICE u32 binOf(const Bins& bins, u32 row, const NodeSplit& column) {
  if (column.position >= 0) {
    u64 cell = u32(column.position) / SLICE * bins.rows + row;
    u32 place = u32(column.position) % SLICE;
    u32 bin = __ldg(bins.narrow + cell * SLICE + place);
    return bins.missing && (__ldg(bins.missing + cell) >> place & 1) ? column.bins : bin;
  }
  u64 from = firstEntry(bins, row);
  u64 end = firstEntry(bins, row + 1);
  for (u64 to = end; from < to;) {
    u64 middle = (from + to) / 2;
    if (__ldg(bins.entries + middle) < column.firstSlot) {
      from = middle + 1;
    } else {
      to = middle;
    }
  }
  return from < end ? __ldg(bins.entries + from) - column.firstSlot : column.bins;
}

DEVICE bool goesLeft(u32 bin, const NodeSplit& split, const u32* categories) {
  if (bin >= split.bins) {
    return split.missingGoesLeft;
  }
  if (split.categories < 0) {
    return int(bin) <= split.lastLeftBin;
  }
  return !(__ldg(categories + split.categories + bin / 32) >> bin % 32 & 1);
}

DEVICE u32* zeroedCounters(u32 count) {
  FOR_EACH_IN_BLOCK(i, count) { sharedWords[i] = 0; }
  __syncthreads();
  return sharedWords;
}

KERNEL reset_rows(u32 rows, u32* __restrict__ nodeOf) {
  FOR_EACH(row, rows) { nodeOf[row] = 0; }
}

// Moves rows down to the children of their nodes, and counts those that go left.
KERNEL partition_rows(Bins bins, u32 firstNode, u32 nodes, const NodeSplit* __restrict__ splits,
                      const u32* __restrict__ categories, u32* __restrict__ nodeOf, u32* leftRows) {
  u32* counts = zeroedCounters(nodes);
  FOR_EACH(row, u32(bins.rows)) {
    u32 index = nodeOf[row] - firstNode;
    if (index >= nodes) {
      continue;
    }
    NodeSplit split = splits[index];
    if (split.left != 0) {
      bool left = goesLeft(binOf(bins, row, split), split, categories);
      nodeOf[row] = split.left + (left ? 0 : 1);
      if (left) {
        atomicAdd(counts + index, 1u);
      }
    }
  }
  __syncthreads();
  FOR_EACH_IN_BLOCK(index, nodes) {
    if (counts[index] != 0) {
      atomicAdd(leftRows + index, counts[index]);
    }
  }
}

// Lists a node's rows from list[starts[node]] on, unless that start is -1. A block claims room for
// all its rows of a node at once. The order within a list is left to chance: no integer sum shows it.
KERNEL list_rows(u32 rows, u32 firstNode, u32 nodes, const int* __restrict__ starts, u32* listed,
                 const u32* __restrict__ nodeOf, u32* __restrict__ list) {
  u32* counts = zeroedCounters(nodes);
  u32 firstRow = blockIdx.x * blockDim.x * LISTED_PER_THREAD + threadIdx.x;
  u32 indices[LISTED_PER_THREAD];
  u32 places[LISTED_PER_THREAD];
#pragma unroll
  for (u32 i = 0; i < LISTED_PER_THREAD; i++) {
    u32 row = firstRow + i * blockDim.x;
    indices[i] = row < rows ? nodeOf[row] - firstNode : nodes;
  }
#pragma unroll
  for (u32 i = 0; i < LISTED_PER_THREAD; i++) {
    bool wanted = indices[i] < nodes && starts[indices[i]] >= 0;
    places[i] = wanted ? atomicAdd(counts + indices[i], 1u) : 0;
    indices[i] = wanted ? indices[i] : nodes;
  }
  __syncthreads();
  FOR_EACH_IN_BLOCK(index, nodes) {
    if (counts[index] != 0) {
      counts[index] = starts[index] + atomicAdd(listed + index, counts[index]);
    }
  }
  __syncthreads();
#pragma unroll
  for (u32 i = 0; i < LISTED_PER_THREAD; i++) {
    if (indices[i] < nodes) {
      list[counts[indices[i]] + places[i]] = firstRow + i * blockDim.x;
    }
  }
}

KERNEL add_to_margins(u32 rows, const u32* __restrict__ nodeOf, const float* __restrict__ valueOfNode,
                      float* __restrict__ margins) {
  FOR_EACH(row, rows) { margins[row] += valueOfNode[nodeOf[row]]; }
}
