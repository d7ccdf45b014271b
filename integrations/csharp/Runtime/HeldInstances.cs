// SPDX-License-Identifier: MIT
using System;

namespace Rubble {
  /// <summary>A C array of instances, each of which stays pinned until this is disposed of.</summary>
  sealed class HeldInstances : IDisposable {
    // One for each thread, used again and again, so that only a longer list than ever before makes garbage.
    [ThreadStatic] static HeldInstances ofThread;
    Block[] blocks = new Block[64];

    public IntPtr[] List { get; private set; } = new IntPtr[64];
    public uint Count { get; private set; }

    public static HeldInstances Hold(ReadOnlySpan<Instance> instances) {
      HeldInstances held = ofThread ?? (ofThread = new HeldInstances());
      if (held.blocks.Length < instances.Length) {
        held.List = new IntPtr[2 * instances.Length];
        held.blocks = new Block[2 * instances.Length];
      }
      try {
        for (int i = 0; i < instances.Length; ++i)
          held.Add(instances[i] ?? throw new ArgumentNullException(nameof(instances)));
      } catch {
        held.Dispose();
        throw;
      }
      return held;
    }

    void Add(Instance instance) {
      bool isHeld = false;
      instance.Handle.DangerousAddRef(ref isHeld);
      List[Count] = instance.Handle.DangerousGetHandle();
      blocks[Count++] = instance.Handle;
    }

    public void Dispose() {
      for (; Count > 0; --Count) {
        blocks[Count - 1].DangerousRelease();
        blocks[Count - 1] = null;
      }
    }
  }
}
