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
    /// <summary>Whether anything static lies on the line that a loose chip takes, and the first such.</summary>
    bool Stops(Float3 from, Float3 to, out RayHit hit);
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
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate int StopsCall(IntPtr user, Float3 from, Float3 to, ref RayHit hit);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate IntPtr OpenWholeCall(IntPtr user, IntPtr instance);
    static readonly TouchesCall touches = Touches;
    static readonly ShieldsCall shields = Shields;
    static readonly StopsCall stops = Stops;
    static readonly OpenWholeCall openWhole = OpenWhole;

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
      var callbacks = new NativeLevel { OpenWhole = Marshal.GetFunctionPointerForDelegate(openWhole), User = user };
      if (level != null) {
        callbacks.Touches = Marshal.GetFunctionPointerForDelegate(touches);
        callbacks.Shields = Marshal.GetFunctionPointerForDelegate(shields);
        callbacks.Stops = Marshal.GetFunctionPointerForDelegate(stops);
      }
      Callbacks = callbacks;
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

    static LevelQuestions Asked(IntPtr user) {
      var self = (LevelQuestions)GCHandle.FromIntPtr(user).Target;
      self.isAnswering = true;
      return self;
    }

    int Answer(bool yes) {
      isAnswering = false;
      return yes ? 1 : 0;
    }

    int Fail(Exception failure) {
      thrown = thrown ?? ExceptionDispatchInfo.Capture(failure);
      return Answer(false);
    }

    [MonoPInvokeCallback(typeof(TouchesCall))]
    static int Touches(IntPtr user, IntPtr instance, IntPtr points, uint count) {
      LevelQuestions self = Asked(user);
      try {
        if (self.coordinates.Length < 3 * count) self.coordinates = new float[3 * count];
        Marshal.Copy(points, self.coordinates, 0, 3 * (int)count);
        ReadOnlySpan<Float3> corners = MemoryMarshal.Cast<float, Float3>(self.coordinates.AsSpan(0, 3 * (int)count));
        return self.Answer(self.level.Touches(self.world[new InstanceRef(instance)], corners));
      } catch (Exception failure) {
        return self.Fail(failure);
      }
    }

    [MonoPInvokeCallback(typeof(ShieldsCall))]
    static int Shields(IntPtr user, Float3 from, Float3 to) {
      LevelQuestions self = Asked(user);
      try {
        return self.Answer(self.level.Shields(from, to));
      } catch (Exception failure) {
        return self.Fail(failure);
      }
    }

    [MonoPInvokeCallback(typeof(StopsCall))]
    static int Stops(IntPtr user, Float3 from, Float3 to, ref RayHit hit) {
      LevelQuestions self = Asked(user);
      try {
        return self.Answer(self.level.Stops(from, to, out hit));
      } catch (Exception failure) {
        return self.Fail(failure);
      }
    }

    [MonoPInvokeCallback(typeof(OpenWholeCall))]
    static IntPtr OpenWhole(IntPtr user, IntPtr instance) {
      LevelQuestions self = Asked(user);
      try {
        Instance harmed = self.world[new InstanceRef(instance)];
        harmed.Adopt(harmed.Bundle.OpenWhole());
        self.Answer(true);
        return harmed.Bundle.Pointer;
      } catch (Exception failure) {
        self.Fail(failure);
        return IntPtr.Zero;
      }
    }
  }
}
