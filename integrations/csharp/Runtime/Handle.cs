// SPDX-License-Identifier: MIT
using System;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>
  /// Memory that is lent to the runtime: a pinned array. Being an array, it lasts as long as any span over it. Being a
  /// SafeHandle, it stays pinned during a call and while another block points into it, whoever disposes of it.
  /// </summary>
  sealed class Block : SafeHandle {
    const int Alignment = 8;

    public readonly byte[] Bytes;
    /// <summary>The first aligned byte.</summary>
    public readonly IntPtr Start;
    GCHandle pin;
    readonly long address;
    readonly Block parent;

    /// <summary>`pointsInto` may be null.</summary>
    public Block(ulong size, Block pointsInto) : base(IntPtr.Zero, true) {
      if (size > int.MaxValue - Alignment) throw new OutOfMemoryException("Rubble needs an array of over 2 GB");
      Bytes = new byte[(int)size + Alignment];
      bool isHeld = false;
      pointsInto?.DangerousAddRef(ref isHeld);
      parent = pointsInto;
      pin = GCHandle.Alloc(Bytes, GCHandleType.Pinned);
      address = pin.AddrOfPinnedObject().ToInt64();
      Start = handle = pin.AddrOfPinnedObject() + (int)(-address & (Alignment - 1));
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>Where a pointer leads in Bytes. A 32-bit address above 2 GB may widen to a negative one.</summary>
    public long IndexOf(IntPtr pointer) =>
        IntPtr.Size == 4 ? unchecked((uint)(pointer.ToInt64() - address)) : pointer.ToInt64() - address;

    /// <summary>Makes the handle what the runtime has created here. After an error, disposes and throws.</summary>
    public void Adopt(Result result, IntPtr created, string doing) {
      if (result == Result.Ok) handle = created;
      else Dispose();
      result.Check(doing);
    }

    protected override bool ReleaseHandle() {
      pin.Free();
      parent?.DangerousRelease();
      return true;
    }
  }
}
