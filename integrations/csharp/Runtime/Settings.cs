// SPDX-License-Identifier: MIT
using System;

#pragma warning disable 169  // Only the native library reads some fields.

namespace Rubble {
  /// <summary>Start from Default.</summary>
  public struct WorldSettings {
    internal NativeAllocator allocator;
    internal NativeLevel level;
    public Float3 Gravity;        // m/s^2, as in the game's engine
    public ulong Seed;            // of the angles that debris scatters by
    public uint Peer, PeerCount;  // this player's number, and how many numbers there are: 1 to 256
    public uint Owner;            // the peer that decides loads, joins and landings, and where cover lies
    public uint MostDebris;       // bodies in the whole world
    public uint MostChips;        // loose chips in the whole world
    public uint BreakSounds;      // the most breaks that sound within one SoundInterval
    public float CoverVolume;     // m^3: debris this large never expires, and lies alike for all peers
    public float FadeSeconds;     // from EventKind.Fade to the body's removal
    public float LeastBreakSpeed, MostBreakSpeed;  // m/s that a hit gives a chunk as it breaks off
    public float LeastImpactSpeed;                 // m/s: a slower contact is resting or sliding
    public float SlideSpeed;                       // m/s: debris that slides faster has not landed yet
    public float SoundInterval;                    // seconds between the contact sounds of one body
    public float ArrivalDistance;                  // metres from a remote collision at which a body has reached it

    public static WorldSettings Default => Native.rubble_default_world_settings();
  }

  /// <summary>Start from Default.</summary>
  public struct Settings {
    /// <summary>As an Id: the next that is free.</summary>
    public const ulong NextId = ulong.MaxValue;

    public ulong Id;  // unique in the world, and the same on every peer
    IntPtr user;
    public RigidPose Pose;       // of the origin of model space
    public Float3 Scale;         // along the model's axes. A negative one mirrors
    public float Toughness;      // multiplies what it takes to damage it
    public float Sturdiness;     // multiplies what bonds bear beyond the loads that they had as placed
    public float LifetimeScale;  // 0 keeps small debris for ever
    int joins;

    /// <summary>It is held by the instances and the level that it touches, and not by its baked anchors.</summary>
    public bool Joins { get => joins != 0; set => joins = value ? 1 : 0; }

    public static Settings Default => Native.rubble_default_settings();
  }
}
