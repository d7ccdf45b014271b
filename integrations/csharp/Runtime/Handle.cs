// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>
  /// A pointer that the runtime uses. Being a SafeHandle, it lasts through a call and while another handle needs it,
  /// whoever disposes of it.
  /// </summary>
  class Handle : SafeHandle {
    readonly Action<IntPtr> free;
    readonly List<Handle> needed = new List<Handle>();

    /// <summary>Whatever the runtime may call back, which the collector must leave while this is in use.</summary>
    public object Owner;

    public Handle(IntPtr pointer, Action<IntPtr> freeing, params Handle[] needs) : base(IntPtr.Zero, true) {
      handle = pointer;
      free = freeing;
      foreach (Handle other in needs)
        if (other != null) Need(other);
    }

    public void Need(Handle other) {
      bool isHeld = false;
      other.DangerousAddRef(ref isHeld);
      needed.Add(other);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;
    /// <summary>Also while another handle still needs it, which IsClosed is not.</summary>
    public bool IsDisposed { get; private set; }

    protected override void Dispose(bool disposing) {
      IsDisposed = true;
      base.Dispose(disposing);
    }

    protected override bool ReleaseHandle() {
      free(handle);
      foreach (Handle other in needed) other.DangerousRelease();
      return true;
    }
  }

  /// <summary>Memory that is lent to the runtime: a pinned array, which lasts as long as any span over it.</summary>
  sealed class Block : Handle {
    const int Alignment = 8;

    public readonly byte[] Bytes;
    readonly long address;

    public Block(int size) : this(GCHandle.Alloc(new byte[checked(size + Alignment)], GCHandleType.Pinned)) {}

    Block(GCHandle pin) : base(pin.AddrOfPinnedObject(), unused => pin.Free()) {
      Bytes = (byte[])pin.Target;
      address = handle.ToInt64();
      handle += (int)(-address & (Alignment - 1));
    }

    /// <summary>The first aligned byte.</summary>
    public IntPtr Start => handle;

    public bool Holds(IntPtr pointer) => IndexOf(pointer) >= 0 && IndexOf(pointer) < Bytes.Length;

    /// <summary>Where a pointer leads in Bytes. A 32-bit address above 2 GB may widen to a negative one.</summary>
    public long IndexOf(IntPtr pointer) =>
        IntPtr.Size == 4 ? unchecked((uint)(pointer.ToInt64() - address)) : pointer.ToInt64() - address;
  }
}
