// SPDX-License-Identifier: MIT
// The rows of a bundle's tables, as in rubble/bundle.h. A name, path or clip is an offset for Bundle.Text.
using System;

namespace Rubble {
  /// <summary>Rows [First, First + Count) of another table.</summary>
  public struct RowSpan {
    public uint First, Count;

    public ReadOnlySpan<T> Of<T>(ReadOnlySpan<T> table) => table.Slice((int)First, (int)Count);
    public bool Contains(uint row) => unchecked(row - First) < Count;
  }

  public struct ModelRow {
    public Double3 Origin;    // of model space. Zero unless the model lies far from its own origin
    public ulong LayoutHash;  // identifies the bundle to saves and peers
    public Float3 BoundsMin, BoundsMax;
    public uint Name, Flags;
  }

  public struct MassProperties {
    public float Volume, Mass;
    public Float3 Centre;           // in model space
    public Float3 Inertia;          // principal moments, kg m^2
    public Float4 InertiaRotation;  // from the principal axes to the model's
  }

  public struct Hints {
    public float Margin, SleepSpeed, SleepSpin;
    public float LinearDrag, AngularDrag;  // share of velocity lost in a second
    public float Lifetime;                 // seconds as debris; 0 is for ever
  }

  /// <summary>Of parts and chunks.</summary>
  [Flags]
  public enum Traits : uint {
    Bullet = 0x01, Anchored = 0x02, Cosmetic = 0x04, Movable = 0x08, Unbreakable = 0x10, Continuous = 0x20,
    NoShadow = 0x40
  }

  public struct PartRow {
    public uint Id, Name, Path;
    public uint Parent;  // an earlier part, or Bundle.None
    public Traits Flags;
    public uint Group;  // or Bundle.None
    public float TagMass;
    public RowSpan Tags, Chunks;
    public uint Mesh;      // the intact mesh
    public uint Collider;  // one hull of the whole part. Bundle.PartColliders keeps its openings
    public uint Surface, Sound;
    public MassProperties Body;
    public Float4x4 Transform;  // the pivot in model space. Meshes do not need it applied
  }

  public struct TagRow {
    public uint Letter, Value;
  }

  public struct ChunkRow {
    public uint Part;
    public Traits Flags;
    public uint Group;  // or Bundle.None
    public uint Mesh, Surface, Sound;
    public RowSpan Colliders;
    public RowSpan Bonds;  // of Bundle.ChunkBonds
    public float Health;   // joules
    public MassProperties Body;
    public Hints Hints;
  }

  /// <summary>A small closed piece of a chunk. Its faces are in that chunk's mesh, and measured alike.</summary>
  public struct ChipRow {
    public uint Chunk;
    public uint Collider;     // as a hull it has points and no faces
    public RowSpan Vertices;  // of its chunk's mesh, counting from the mesh's first
    public RowSpan Links;     // of Bundle.ChipLinks
    public float Volume;
    public Float3 Centre;
  }

  /// <summary>Measured from its body's centre of mass, as a collider is.</summary>
  public struct MeshRow {
    public RowSpan Vertices;
    public RowSpan Triangles;  // their corners count from Vertices.First
    public RowSpan Ranges;
    public uint UvSets, ColourSets, HasTangents;  // which vertex tables mean something for this mesh
    public Float3 BoundsMin, BoundsMax;
  }

  /// <summary>Triangles [First, First + Count) of one mesh.</summary>
  public struct RangeRow {
    public uint First, Count, Material;
  }

  public struct TriangleRow {
    public uint A, B, C;
  }

  public enum ColliderType : uint { Box, Hull }

  public struct ColliderRow {
    public ColliderType Type;
    public Float3 Centre, HalfExtents;  // a box
    public Float4 Rotation;
    public RowSpan Points, Faces;  // a hull: of Bundle.HullPoints and Bundle.HullFaces
  }

  /// <summary>Anticlockwise from outside, counting from the collider's first point.</summary>
  public struct HullFaceRow {
    public byte A, B, C;
  }

  [Flags]
  public enum MaterialTraits : uint { Interior = 0x1, Cracked = 0x2 }

  public struct MaterialRow {
    public uint Name;
    public MaterialTraits Flags;
    public uint Surface, Sound;
    public uint Cracked;  // the material to show once the part has cracked
    public uint Gltf;     // text: a glTF material object. Each texture `index` is a row of Bundle.Textures
  }

  /// <summary>The numbers are glTF's.</summary>
  public struct TextureRow {
    public uint Image, MagFilter, MinFilter, WrapS, WrapT;
  }

  public struct ImageRow {
    public uint Name, MimeType;
    public uint Path;      // from the bundle's folder, where the image is not embedded
    public RowSpan Bytes;  // of Bundle.ImageBytes
  }

  [Flags]
  public enum SurfaceTraits : uint { Fragile = 0x1 }

  public struct SurfaceRow {
    public uint Name;
    public SurfaceTraits Flags;
    public uint Sound;
    public float Density, Friction, Restitution;
    public float CrackImpulse, BreakImpulse;  // N s
    public float BlastForce;                  // N
    public float Toughness;                   // J/m^2
  }

  public struct SoundRow {
    public uint Id, Name;
    public uint Impact, Bullet, Breaking;  // the game's own clip names
    public float QuietForce, LoudForce;    // N, for volumes 0 and 1
  }

  public struct BondRow {
    public uint First, Second;  // chunks, the lower first
    public float Area;
    public Float3 Centre;  // in model space
    public Float3 Normal;  // from the first chunk to the second
  }

  /// <summary>Two chunks whose colliders overlap at rest.</summary>
  public struct OverlapRow {
    public uint First, Second;
  }
}
