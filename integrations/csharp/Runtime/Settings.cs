// SPDX-License-Identifier: MIT
using System;

#pragma warning disable 414  // The native library reads the private fields.

namespace Rubble {
  /// <summary>Start from Default.</summary>
  public struct Settings {
    public ulong Id;              // tells this copy from the others, and is the same on every peer
    public ulong Seed;            // of the angles that impulses are turned by
    public uint Peer, PeerCount;  // this player's number, and how many numbers there are: 1 to 256
    public RigidPose Pose;        // of the origin of model space
    public Float3 Up;
    public float LeastBreakSpeed, MostBreakSpeed;  // m/s that a hit gives a chunk as it breaks off
    public float KeptSpeed;                        // share that a body keeps through something fragile
    public float SlideSpeed;                       // m/s: debris that slides faster has not landed yet
    public float SoundInterval;                    // seconds between the contact sounds of one body
    public float ArrivalDistance;                  // metres from a remote collision at which a body has reached it

    public static Settings Default => Native.rubble_default_settings();
  }

  [Flags]
  public enum Features : uint { Holes = 0x1, Loads = 0x2, Landings = 0x4 }

  /// <summary>Start from Default.</summary>
  public struct Options {
    uint size;
    public Features Features;  // Loads and Landings need an instance made from a Structure
    IntPtr structure;
    public float Scale;          // the game scales meshes and colliders. Masses in events are scaled already
    public float Sturdiness;     // multiplies what bonds bear beyond the whole model's loads
    public float Gravity;        // m/s^2 in the game's engine
    public float LifetimeScale;  // 0 keeps debris for ever
    public uint BreakSounds;     // the most breaks that sound within one SoundInterval
    public uint Owner;           // the peer that decides loads and landings, and where cover lies
    public float CoverVolume;    // m^3: debris this large rests in the same place for all peers

    public static Options Default {
      get {
        var options = new Options { size = SizeOf<Options>.Bytes };
        Native.rubble_default_options(ref options);
        return options;
      }
    }

    internal Options With(IntPtr instanceStructure) {
      Options options = this;
      options.size = SizeOf<Options>.Bytes;
      options.structure = instanceStructure;
      return options;
    }
  }
}
