// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>Gives the loader pinned arrays, so that a span over a decoded table outlasts its bundle.</summary>
  sealed class PinningAllocator : IDisposable {
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate IntPtr AllocateCall(IntPtr user, UIntPtr size);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void ReleaseCall(IntPtr user, IntPtr memory, UIntPtr size);
    static readonly AllocateCall allocate = Allocate;
    static readonly ReleaseCall release = Release;

    /// <summary>Those that have not been given back.</summary>
    public readonly List<Block> Blocks = new List<Block>();
    public NativeAllocator Callbacks;

    public PinningAllocator() {
      Callbacks = new NativeAllocator {
        Allocate = Marshal.GetFunctionPointerForDelegate(allocate),
        Release = Marshal.GetFunctionPointerForDelegate(release), User = GCHandle.ToIntPtr(GCHandle.Alloc(this))
      };
    }

    /// <summary>A block lasts on while a handle needs it.</summary>
    public void Dispose() {
      foreach (Block block in Blocks) block.Dispose();
      GCHandle.FromIntPtr(Callbacks.User).Free();
    }

    static List<Block> BlocksOf(IntPtr user) => ((PinningAllocator)GCHandle.FromIntPtr(user).Target).Blocks;

    [MonoPInvokeCallback(typeof(AllocateCall))]
    static IntPtr Allocate(IntPtr user, UIntPtr size) {
      try {
        var block = new Block(checked((int)size.ToUInt64()));
        BlocksOf(user).Add(block);
        return block.Start;
      } catch (Exception failure) when (failure is OutOfMemoryException || failure is OverflowException) {
        return IntPtr.Zero;
      }
    }

    [MonoPInvokeCallback(typeof(ReleaseCall))]
    static void Release(IntPtr user, IntPtr memory, UIntPtr size) {
      Block given = BlocksOf(user).Find(block => block.Start == memory);
      BlocksOf(user).Remove(given);
      given?.Dispose();
    }
  }
}
