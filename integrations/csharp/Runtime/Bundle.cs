// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Rubble {
  /// <summary>
  /// How much of a packed bundle is open. Intact lacks the chunks' faces and the chips. No Bundle is OnDemand.
  /// </summary>
  public enum Tier : uint { Whole, Intact, OnDemand }

  /// <summary>
  /// A checked copy of a .rubble file, which any number of instances and threads may share. Dispose of it at any time:
  /// its instances play on, and its tables and texts stay readable.
  /// </summary>
  public sealed class Bundle : IDisposable {
    /// <summary>An index that does not apply.</summary>
    public const uint None = 0xffffffff;
    /// <summary>Of UVs, and of colours.</summary>
    public const int MaxSets = 8;

    readonly Block block;  // a NativeBundle, and then the file
    readonly TableReader reader;
    readonly NativeBundle tables;
    readonly NativeTable chunkClusters, triangleNeighbours;
    readonly Dictionary<long, string> clips = new Dictionary<long, string>();  // by their address
    readonly int fileStart, fileLength;                                        // in the block
    readonly object opening = new object();
    volatile Bundle whole;

    /// <summary>Throws a RubbleException that says why, if `file` is not a sound bundle.</summary>
    public Bundle(ReadOnlySpan<byte> file, Tier tier = Tier.Whole) {
      Native.CheckVersion();
      int headSize = (Marshal.SizeOf<NativeBundle>() + 7) / 8 * 8;
      block = new Block(checked(headSize + file.Length));
      fileStart = (int)block.IndexOf(block.Start) + headSize;
      file.CopyTo(new Span<byte>(block.Bytes, fileStart, fileLength = file.Length));
      // The collector frees what it was decoded into, so there is nothing left for rubble_close to do.
      using (var allocator = new PinningAllocator()) {
        Result result = Native.rubble_open_tier(block, block.Start + headSize, Native.Size(file.Length), tier,
                                                ref allocator.Callbacks);
        if (result != Result.Ok) block.Dispose();
        result.Check("Cannot open the bundle");
        allocator.Blocks.ForEach(block.Need);
        reader = allocator.Blocks.Count == 0 ? new TableReader(block) : new TableReader(block, allocator.Blocks[0]);
      }
      tables = Marshal.PtrToStructure<NativeBundle>(block.Start);
      Model = Marshal.PtrToStructure<ModelRow>(tables.Model);
      chunkClusters = Native.rubble_get_section(block, Section.ChunkClusters);
      triangleNeighbours = Native.rubble_get_section(block, Section.TriangleNeighbours);
      foreach (SoundRow sound in Sounds.ToArray())
        foreach (uint name in new[] { sound.Impact, sound.Bullet, sound.Breaking })
          clips[(tables.Strings.Rows + (int)name).ToInt64()] = Text(name);
    }

    /// <summary>Also of what OpenWhole gave.</summary>
    public void Dispose() {
      block.Dispose();
      whole?.Dispose();
    }

    /// <summary>
    /// All of the bundle, which is this if it is whole. Otherwise the first call decodes it, on any thread, and others
    /// wait for that. A world calls it when an instance is first harmed, so call it from a task before then.
    /// </summary>
    public Bundle OpenWhole() {
      if (Tier == Tier.Whole) return this;
      lock (opening) {
        if (whole == null || whole.block.IsDisposed)
          whole = new Bundle(new ReadOnlySpan<byte>(block.Bytes, fileStart, fileLength));
        return whole;
      }
    }

    internal TableReader Reader => reader;
    internal IntPtr Pointer => block.Start;
    internal Block Handle => block.IsDisposed ? throw new ObjectDisposedException(nameof(Bundle)) : block;

    public uint FormatVersion => tables.FormatVersion;
    /// <summary>A plain bundle is always whole.</summary>
    public Tier Tier => tables.Tier;
    /// <summary>The rows of Instance.WritePoses: the chunks, then the parts, then the chips.</summary>
    public uint PoseCount => tables.Chunks.Count + tables.Parts.Count + tables.Chips.Count;
    public ModelRow Model { get; }
    public ReadOnlySpan<PartRow> Parts => reader.Rows<PartRow>(tables.Parts);
    public ReadOnlySpan<TagRow> Tags => reader.Rows<TagRow>(tables.Tags);
    public ReadOnlySpan<ChunkRow> Chunks => reader.Rows<ChunkRow>(tables.Chunks);
    public ReadOnlySpan<MeshRow> Meshes => reader.Rows<MeshRow>(tables.Meshes);
    public ReadOnlySpan<RangeRow> Ranges => reader.Rows<RangeRow>(tables.Ranges);
    public ReadOnlySpan<ColliderRow> Colliders => reader.Rows<ColliderRow>(tables.Colliders);
    public ReadOnlySpan<Float3> HullPoints => reader.Rows<Float3>(tables.HullPoints);
    public ReadOnlySpan<HullFaceRow> HullFaces => reader.Rows<HullFaceRow>(tables.HullFaces);
    public ReadOnlySpan<MaterialRow> Materials => reader.Rows<MaterialRow>(tables.Materials);
    public ReadOnlySpan<TextureRow> Textures => reader.Rows<TextureRow>(tables.Textures);
    public ReadOnlySpan<ImageRow> Images => reader.Rows<ImageRow>(tables.Images);
    public ReadOnlySpan<byte> ImageBytes => reader.Rows<byte>(tables.ImageBytes);
    public ReadOnlySpan<SurfaceRow> Surfaces => reader.Rows<SurfaceRow>(tables.Surfaces);
    public ReadOnlySpan<SoundRow> Sounds => reader.Rows<SoundRow>(tables.Sounds);
    public ReadOnlySpan<BondRow> Bonds => reader.Rows<BondRow>(tables.Bonds);
    /// <summary>Rows of Bonds.</summary>
    public ReadOnlySpan<uint> ChunkBonds => reader.Rows<uint>(tables.ChunkBonds);
    public ReadOnlySpan<OverlapRow> Overlaps => reader.Rows<OverlapRow>(tables.Overlaps);
    public ReadOnlySpan<TriangleRow> Triangles => reader.Rows<TriangleRow>(tables.Triangles);
    public ReadOnlySpan<Float3> Positions => reader.Rows<Float3>(tables.Positions);
    public ReadOnlySpan<Float3> Normals => reader.Rows<Float3>(tables.Normals);
    /// <summary>Empty, or as long as Positions.</summary>
    public ReadOnlySpan<Float4> Tangents => reader.Rows<Float4>(tables.Tangents);
    /// <summary>Empty, or as long as Positions. V points down.</summary>
    public ReadOnlySpan<Float2> Uvs(int set) => reader.Rows<Float2>(tables.Uvs[set]);
    /// <summary>Empty, or as long as Positions.</summary>
    public ReadOnlySpan<Float4> Colours(int set) => reader.Rows<Float4>(tables.Colours[set]);
    /// <summary>Empty, or for each chunk its cluster or None.</summary>
    public ReadOnlySpan<uint> ChunkClusters => reader.Rows<uint>(chunkClusters);
    /// <summary>Empty, or for each triangle the chunk whose presence hides it or None.</summary>
    public ReadOnlySpan<uint> TriangleNeighbours => reader.Rows<uint>(triangleNeighbours);
    /// <summary>For each chunk its colliders while it stands, with no gaps if the bundle has such.</summary>
    public ReadOnlySpan<RowSpan> StandingColliders => reader.Rows<RowSpan>(tables.StandingColliders);
    /// <summary>In order of chunk. This and the next three are empty in a bundle with no chips.</summary>
    public ReadOnlySpan<ChipRow> Chips => reader.Rows<ChipRow>(tables.Chips);
    public ReadOnlySpan<RowSpan> ChunkChips => reader.Rows<RowSpan>(tables.ChunkChips);
    /// <summary>Rows of Chips.</summary>
    public ReadOnlySpan<uint> ChipLinks => reader.Rows<uint>(tables.ChipLinks);
    /// <summary>For each triangle the chip whose presence hides it, or None.</summary>
    public ReadOnlySpan<uint> TriangleChips => reader.Rows<uint>(tables.TriangleChips);

    /// <summary>A name or path from a row, as a new string. An offset outside the table gives "".</summary>
    public string Text(uint offset) {
      if (offset >= tables.Strings.Count) return "";
      ReadOnlySpan<byte> rest = reader.Rows<byte>(tables.Strings).Slice((int)offset);
      return Encoding.UTF8.GetString(rest.Slice(0, rest.IndexOf((byte)0)).ToArray());
    }

    /// <summary>What to play for an event of this bundle, or "". It makes no new string.</summary>
    public string Clip(InstanceEvent told) =>
        clips.TryGetValue(told.clip.ToInt64(), out string name) ? name : whole?.Clip(told) ?? "";

    /// <summary>The row of the part with this id, or None.</summary>
    public uint FindPart(uint id) => Native.rubble_find_part(Handle, id);

    /// <summary>The rows of Colliders for a whole part as a rigid body.</summary>
    public RowSpan PartColliders(uint part) {
      if (part >= Parts.Length) return default(RowSpan);
      ReadOnlySpan<RowSpan> spans = reader.Rows<RowSpan>(tables.Sections[(int)Section.PartColliders]);
      if (spans.Length > 0 && spans[(int)part].Count > 0) return spans[(int)part];
      return new RowSpan { First = Parts[(int)part].Collider, Count = 1 };
    }

    /// <summary>What a triangle of a part's intact mesh is made of.</summary>
    public Result PartHit(uint part, uint triangle, out Hit hit) =>
        Native.rubble_part_hit(Handle, part, triangle, out hit);

    public Result ChunkHit(uint chunk, uint triangle, out Hit hit) =>
        Native.rubble_chunk_hit(Handle, chunk, triangle, out hit);

    /// <summary>Each vertex's row in the table of Instance.WritePoses. Needs the length of Positions.</summary>
    public Result WritePoseIndices(Span<uint> poseIndices) =>
        Native.rubble_write_pose_indices(Handle, ref MemoryMarshal.GetReference(poseIndices),
                                         Native.Size(poseIndices.Length));
  }
}
