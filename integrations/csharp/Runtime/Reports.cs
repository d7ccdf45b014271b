// SPDX-License-Identifier: MIT
// What the game tells an instance. Vectors are in world space.
namespace Rubble {
  public struct Bullet {
    public uint Chunk;
    public Float3 Point, Impulse;  // N s
    public float Energy;           // joules, taken from the health of a chunk with Traits.Bullet
  }

  public struct Blast {
    public Float3 Centre;
    public float Force, Radius;  // N at the centre, fading as (1 - distance / radius)^2
  }

  public enum Cause {
    Struck,   // another body flew into the chunk
    Thrown,   // the chunk's own body flew into something
    Harmless  // only a sound
  }

  public struct Impact {
    public uint Chunk;
    public Cause Cause;
    public Float3 Point, Impulse;  // N s, on the chunk
    public float Radius;           // of the hole
    public Float3 Velocity, Spin;  // of the other body, before the contact
  }

  /// <summary>A point where a body touches something static.</summary>
  public struct Contact {
    public Float3 Point, Normal;  // the normal points at the body
    public float Depth;           // of penetration; negative for a gap
    public uint Chunk;            // the chunk of this instance that is touched, or Bundle.None
    public ulong Other;           // failing that, your own number for the thing, for Instance.Wake
  }
}
