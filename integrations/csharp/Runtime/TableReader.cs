// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>Turns the runtime's pointers to tables into spans over the file's array, or the decoded one.</summary>
  sealed class TableReader {
    static class SizeOf<T> {
      public static readonly int Bytes = Marshal.SizeOf<T>();
    }

    readonly Block[] blocks;
    readonly Dictionary<IntPtr, byte[]> tightened = new Dictionary<IntPtr, byte[]>();  // by where the table starts

    public TableReader(params Block[] ofBundle) { blocks = ofBundle; }

    public ReadOnlySpan<T> Rows<T>(NativeTable table) where T : struct {
      if (table.Count == 0) return default(ReadOnlySpan<T>);
      Block block = blocks[0].Holds(table.Rows) ? blocks[0] : blocks[1];
      int size = SizeOf<T>.Bytes;
      var bytes = new ReadOnlySpan<byte>(block.Bytes, (int)block.IndexOf(table.Rows), (int)table.Count * size);
      if (table.Stride != size) bytes = Tightened(block, table, size);
      return MemoryMarshal.Cast<byte, T>(bytes);
    }

    // A span has no stride, so a table whose rows lie further apart, as a later Rubble's may, is copied once.
    byte[] Tightened(Block block, NativeTable table, int size) {
      lock (tightened) {
        if (tightened.TryGetValue(table.Rows, out byte[] rows)) return rows;
        rows = new byte[table.Count * size];
        for (int row = 0, start = (int)block.IndexOf(table.Rows); row < table.Count; ++row)
          Buffer.BlockCopy(block.Bytes, start + row * (int)table.Stride, rows, row * size, size);
        return tightened[table.Rows] = rows;
      }
    }
  }
}
