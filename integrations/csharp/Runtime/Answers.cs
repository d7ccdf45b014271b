// SPDX-License-Identifier: MIT
// What an instance tells the game. Vectors are in world space unless called local.
using System;

#pragma warning disable 649  // The native library sets the private fields.

namespace Rubble {
  /// <summary>Ignore kinds that you do not know.</summary>
  public enum EventKind {
    Clear,    // remove everything of this instance
    Stand,    // Part stands intact and static, at Motion.Pose
    Crack,    // show the cracked materials of Part
    Swap,     // remove the intact Part, and add those of its chunks that stand, as static
    Remove,   // remove Body. The bodies that it split into follow
    Spawn,    // add Body: a whole prop or movable part, still intact
    Break,    // add Body: one chunk that broke off. Remove its static collider if it has one
    Fall,     // the same for an island of chunks that lost their support
    Freeze,   // make Body static, at Motion.Pose
    Wake,     // make Body dynamic again
    Push,     // apply the impulses to Body
    Sound,    // Chunk was hit at Motion.Pose.Position
    Escape,   // let Body pass through this instance's static things and islands, to leave its hole
    Escaped,  // make Body collide with them again
    Damage,   // Chunk lost health and has not broken. Volume is the share lost so far
    Move      // give Body this Motion, which it has on the peer that owns it
  }

  /// <summary>An index that does not apply is Bundle.None. Bundle.Clip gives the name of what to play.</summary>
  public struct InstanceEvent {
    public EventKind Type;
    public uint Part, Chunk, Body;
    public RigidMotion Motion;              // before the impulses
    public MassProperties Mass;             // Spawn, Break, Fall, Wake
    public Float3 Impulse, AngularImpulse;  // Spawn, Break, Fall, Push: at and about the centre of mass
    public uint Sound;                      // Sound, Break: a row of Bundle.Sounds
    internal IntPtr clip;
    public float Volume;  // 0 to 1

    /// <summary>Whether to call Instance.WriteIndices again.</summary>
    public bool ChangesIndices => Native.rubble_changes_indices(ref this) != 0;
  }

  public struct Outcome {
    int passesThrough;
    public Float3 Velocity, Spin;

    /// <summary>If so, undo the bounce by giving the other body Velocity and Spin.</summary>
    public bool PassesThrough => passesThrough != 0;
  }

  public struct ChunkState {
    public uint Body;  // Instance.Standing, a loose body, or Bundle.None once discarded
    public uint Next;  // the next chunk of a loose body, or Bundle.None. The first is the body's name
    int broken;
    public float Health;    // joules left
    public RigidPose Pose;  // of the chunk's mesh and colliders

    public bool Broken => broken != 0;
  }

  public struct Spot {
    public uint Chunk;
    public Float3 Position, Normal;
    public Float3 Local;    // from the chunk's pose
    public float Distance;  // from the point asked about; negative inside a collider
  }

  public struct Hit {
    public uint Submesh, Material, Sound;
  }

  public struct Status {
    internal uint size;
    public uint Standing;  // chunks
    public uint Bodies;    // loose ones, frozen or not
    int isSettling, isIdle;

    /// <summary>Loads are still being worked out, and more may fall.</summary>
    public bool IsSettling => isSettling != 0;
    /// <summary>Advance may be skipped until the next call that changes the instance.</summary>
    public bool IsIdle => isIdle != 0;
  }

  public struct BondState {
    internal uint size;
    int holds;
    public float Strain;          // its load over its strength: it fails above 1
    public Float3 Force, Moment;  // that its second chunk puts on its first

    public bool Holds => holds != 0;
  }

  /// <summary>A collider of a chunk, whose origin lies at Offset in model space.</summary>
  public struct ChildShape {
    public uint Chunk, Collider;
    public Float3 Offset;
  }

  public enum MessageKind { Damage, Correction, Snapshot }

  public struct MessageHeader {
    public MessageKind Type;
    public uint Sender;
    public ulong Instance;  // Settings.Id
  }

  /// <summary>What a message would change that an instance has not heard of.</summary>
  public struct Claim {
    internal uint size;
    int resets;
    public uint Damaged, Discarded;  // chunks
    public uint FailedBonds;
    public float Energy;                 // joules of health lost
    public Float3 BoundsMin, BoundsMax;  // of the centres of the damaged chunks

    public bool Resets => resets != 0;
  }
}
