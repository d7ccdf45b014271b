// SPDX-License-Identifier: MIT
using System;

namespace Rubble {
  /// <summary>
  /// What each bond of a bundle can bear, which loads and landings need. All instances and threads share one. Dispose
  /// of it at any time: its instances play on.
  /// </summary>
  public sealed class Structure : IDisposable {
    readonly Block block;
    bool isDisposed;

    /// <summary>Works out the loads in the whole model, so make it while a level loads.</summary>
    public Structure(Bundle bundle) {
      Bundle = bundle ?? throw new ArgumentNullException(nameof(bundle));
      UIntPtr size = Native.rubble_structure_size(bundle.Handle);
      block = new Block(size.ToUInt64(), bundle.Handle);
      Result result = Native.rubble_create_structure(out IntPtr created, bundle.Handle, block.Start, size);
      block.Adopt(result, created, "Cannot create the structure");
    }

    public Bundle Bundle { get; }

    public void Dispose() {
      isDisposed = true;
      block.Dispose();
    }

    internal Block Handle => isDisposed ? throw new ObjectDisposedException(nameof(Structure)) : block;
  }
}
