// SPDX-License-Identifier: MIT
// What the game tells a world. Vectors are in world space.
namespace Rubble {
  public struct Bullet {
    public uint Chunk;             // or Bundle.None for the one at Point
    public Float3 Point, Impulse;  // N s
    public float Energy;           // joules. It harms only a chunk with Traits.Bullet
  }

  public struct Blast {
    public Float3 Centre;
    public float Force, Radius;   // N at the centre, fading as (1 - distance / radius)^2
    public InstanceRef Instance;  // the only one that feels it, or none for all
  }

  public struct RayHit {
    public Float3 Point, Normal;
    public ulong Other;  // your own number for the thing, which World.Wake takes
  }

  /// <summary>A point where a chunk touches another, or a thing of the game's.</summary>
  public struct Contact {
    public InstanceRef Instance, OtherInstance;  // the other is none for a thing of the game's
    public uint Chunk, OtherChunk;               // Bundle.None is looked up at Point
    public Float3 Point, Normal;                 // the normal points from the other at Chunk
    public float Depth;                          // of penetration; negative for a gap
    public float Speed;                          // at which the two were closing, before the engine solved it
    int isRemote;
    public ulong Other;           // your own number for a thing of the game's, which World.Wake takes
    public float OtherMass;       // its kg: 0 if it stays still, and infinite if nothing can slow it
    public OrientedBox OtherBox;  // its bounds, which are the hole that it needs

    /// <summary>Another peer reports this collision, so here it does no damage.</summary>
    public bool IsRemote { get => isRemote != 0; set => isRemote = value ? 1 : 0; }
  }
}
