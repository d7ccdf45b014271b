// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>Turns the runtime's pointers to tables into spans over the block's array.</summary>
  sealed class TableReader {
    static class SizeOf<T> {
      public static readonly int Bytes = Marshal.SizeOf<T>();
    }

    readonly Block block;
    readonly Dictionary<int, byte[]> packed = new Dictionary<int, byte[]>();  // by where the table starts

    public TableReader(Block bundle) { block = bundle; }

    public ReadOnlySpan<T> Rows<T>(NativeTable table) where T : struct {
      if (table.Count == 0) return default(ReadOnlySpan<T>);
      int start = (int)block.IndexOf(table.Rows), count = (int)table.Count, size = SizeOf<T>.Bytes;
      ReadOnlySpan<byte> bytes = new ReadOnlySpan<byte>(block.Bytes, start, count * size);
      if (table.Stride != size) bytes = Packed(start, count, (int)table.Stride, size);
      return MemoryMarshal.Cast<byte, T>(bytes);
    }

    // A span has no stride, so a table whose rows lie further apart, as a later Rubble's may, is copied once.
    byte[] Packed(int start, int count, int stride, int size) {
      lock (packed) {
        if (packed.TryGetValue(start, out byte[] rows)) return rows;
        rows = new byte[count * size];
        for (int row = 0; row < count; ++row)
          Buffer.BlockCopy(block.Bytes, start + row * stride, rows, row * size, size);
        return packed[start] = rows;
      }
    }
  }
}
