// SPDX-License-Identifier: MIT
// What a world tells the game. Vectors are in world space unless called local.
using System;

#pragma warning disable 169, 649  // The native library sets the private fields.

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
    Fall,     // the same for an island: chunks that lost their support, or what is left of a prop
    Freeze,   // make Body static, at Motion.Pose
    Wake,     // make Body dynamic again
    Push,     // apply the impulses to Body
    Sound,    // Chunk was hit at Motion.Pose.Position
    Escape,   // Body leaves its hole through what stands, as Instance.IgnoresContact says too
    Escaped,  // make Body collide with them again
    Damage,   // Chunk lost health and has not broken
    Move,     // give Body this Motion, which it has on the peer that owns it
    Fade,     // Body will be removed in Seconds, so shrink or sink it
    Parted,   // Body has come clear of a chunk that it overlapped
    Chip,     // Chunk lost chips, which are drawn from now on
    Shatter,  // Chunk has burst into chips, and is no body. Remove its static collider if it has one
    Reshape,  // replace the colliders of the standing Chunk with those of Instance.WriteStandingShape
    ChipMove  // Chip is out of its chunk, and has a new Motion.Pose and Size
  }

  /// <summary>A body that is neither is small debris.</summary>
  [Flags]
  public enum BodyTraits : uint { Prop = 0x1, Cover = 0x2 }

  /// <summary>An index that does not apply is Bundle.None. Bundle.Clip gives the name of what to play.</summary>
  public struct InstanceEvent {
    public EventKind Type;
    public InstanceRef Instance;
    IntPtr user;
    public uint Part, Chunk, Body, Chip;
    public BodyTraits BodyFlags;
    public RigidMotion Motion;              // before the impulses
    public MassProperties Mass;             // Spawn, Break, Fall, Wake. Chip, Shatter: of what came away
    public Float3 Impulse, AngularImpulse;  // Spawn, Break, Fall, Push: at and about the centre of mass
    public uint Material;                   // Sound: a row of Bundle.Materials, if a bullet hit it
    public uint Sound;                      // Sound, Break, Shatter: a row of Bundle.Sounds
    internal IntPtr clip;
    public float Loudness;  // Sound, Break, Shatter: 0 to 1
    public float Lost;      // Damage: the share of its health that is gone
    public float Seconds;   // Fade
    public float Size;      // ChipMove: 1, and down to 0 as it shrinks away
    int rests;

    /// <summary>ChipMove: it lies still.</summary>
    public bool Rests => rests != 0;
    /// <summary>Whether to call Instance.WriteIndices again.</summary>
    public bool ChangesIndices => Native.rubble_changes_indices(ref this) != 0;
  }

  public struct Outcome {
    int passesThrough, isOther;
    public Float3 VelocityChange;  // to add to the velocity that the striker had before the contact

    /// <summary>What it struck gave way. Undo the bounce, and have it ignore the shards.</summary>
    public bool PassesThrough => passesThrough != 0;
    /// <summary>It is the contact's other thing that struck, and not the prop that its chunk is in.</summary>
    public bool IsOther => isOther != 0;
  }

  public struct ChunkState {
    public uint Body;  // Instance.Standing, a loose body, or Bundle.None once discarded or shattered
    public uint Next;  // the next chunk of a loose body, or Bundle.None. The first is the body's name
    int broken, isAnchor;
    public float Health;    // joules left
    public float Chipped;   // the share of its volume that it has lost as chips
    public RigidPose Pose;  // of the chunk's mesh and colliders

    public bool Broken => broken != 0;
    public bool IsAnchor => isAnchor != 0;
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
    public uint Instances, Standing;  // standing chunks
    public uint Bodies, Debris;       // loose bodies, frozen or not; and those that count against MostDebris
    public uint Chips;                // that are loose
    int isSettling, isIdle;
    public UIntPtr Bytes;
    IntPtr bundle;  // Instance.Bundle has the same tables

    /// <summary>Joins or loads are still being worked out, and more may fall.</summary>
    public bool IsSettling => isSettling != 0;
    /// <summary>Advance has nothing to do for it, and all its debris is frozen.</summary>
    public bool IsIdle => isIdle != 0;
  }

  public struct BondState {
    int holds;
    public float Strain;          // its load over its strength: it fails above 1
    public Float3 Force, Moment;  // that its second chunk puts on its first
    public float Strength;        // Pa, in tension

    public bool Holds => holds != 0;
  }

  /// <summary>A bond between chunks of two instances.</summary>
  public struct Join {
    public InstanceRef OtherInstance;
    public uint Chunk, OtherChunk;
    public Float3 Centre;
    public float Area;
    int holds;

    public bool Holds => holds != 0;
  }

  /// <summary>Two chunks that overlapped as placed. OtherChunk is in Body of Instance.</summary>
  public struct Overlapped {
    public InstanceRef Instance;
    public uint Body, Chunk, OtherChunk;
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

  /// <summary>What a message would change that a world has not heard of.</summary>
  public struct Claim {
    public InstanceRef Instance;
    int resets;
    public uint Damaged, Discarded, Released;  // chunks
    public uint FailedBonds, Chips;
    public float Energy;                 // joules of health lost
    public Float3 BoundsMin, BoundsMax;  // of the centres of the damaged chunks

    public bool Resets => resets != 0;
  }
}
