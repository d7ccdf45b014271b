// SPDX-License-Identifier: MIT
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>The game's own static geometry, of which destructibles are no part. It must not call the world.</summary>
  public interface ILevel {
    /// <summary>Whether anything static meets the convex hull of these points round some of `instance`.</summary>
    bool Touches(Instance instance, ReadOnlySpan<Float3> points);
    /// <summary>Whether anything static lies on the line from a blast to a chunk.</summary>
    bool Shields(Float3 from, Float3 to);
  }

  /// <summary>Unity's IL2CPP lets C call only static methods with an attribute of this name.</summary>
  sealed class MonoPInvokeCallbackAttribute : Attribute {
    public MonoPInvokeCallbackAttribute(Type signature) {}
  }

  /// <summary>Passes the runtime's questions to an ILevel. An exception waits here, and never unwinds C.</summary>
  sealed class LevelQuestions {
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate int TouchesCall(IntPtr user, IntPtr instance, IntPtr points, uint count);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate int ShieldsCall(IntPtr user, Float3 from, Float3 to);
    static readonly TouchesCall touches = Touches;
    static readonly ShieldsCall shields = Shields;

    readonly World world;
    readonly ILevel level;
    float[] coordinates = new float[3 * 256];
    bool isAnswering;
    ExceptionDispatchInfo thrown;

    public LevelQuestions(World asking, ILevel answering) {
      world = asking;
      level = answering;
    }

    public NativeLevel Callbacks { get; private set; }

    /// <summary>The callbacks work for as long as the result lasts.</summary>
    public Handle Register() {
      IntPtr user = GCHandle.ToIntPtr(GCHandle.Alloc(this, GCHandleType.Weak));
      if (level != null)
        Callbacks = new NativeLevel {
          Touches = Marshal.GetFunctionPointerForDelegate(touches),
          Shields = Marshal.GetFunctionPointerForDelegate(shields), User = user
        };
      return new Handle(user, pointer => GCHandle.FromIntPtr(pointer).Free());
    }

    /// <summary>The handle, if a call may be made with it now.</summary>
    public Handle Usable(Handle handle, string name) {
      if (isAnswering) throw new InvalidOperationException("An ILevel must not call its world");
      return handle.IsDisposed ? throw new ObjectDisposedException(name) : handle;
    }

    public void Rethrow() {
      ExceptionDispatchInfo first = thrown;
      thrown = null;
      first?.Throw();
    }

    [MonoPInvokeCallback(typeof(TouchesCall))]
    static int Touches(IntPtr user, IntPtr instance, IntPtr points, uint count) {
      var self = (LevelQuestions)GCHandle.FromIntPtr(user).Target;
      if (self.coordinates.Length < 3 * count) self.coordinates = new float[3 * count];
      Marshal.Copy(points, self.coordinates, 0, 3 * (int)count);
      return self.Ask(self.world[new InstanceRef(instance)], (int)count, default(Float3), default(Float3));
    }

    [MonoPInvokeCallback(typeof(ShieldsCall))]
    static int Shields(IntPtr user, Float3 from, Float3 to) =>
        ((LevelQuestions)GCHandle.FromIntPtr(user).Target).Ask(null, 0, from, to);

    int Ask(Instance touching, int points, Float3 from, Float3 to) {
      isAnswering = true;
      try {
        if (touching == null) return level.Shields(from, to) ? 1 : 0;
        return level.Touches(touching, MemoryMarshal.Cast<float, Float3>(coordinates.AsSpan(0, 3 * points))) ? 1 : 0;
      } catch (Exception failure) {
        thrown = thrown ?? ExceptionDispatchInfo.Capture(failure);
        return 0;
      } finally {
        isAnswering = false;
      }
    }
  }
}
