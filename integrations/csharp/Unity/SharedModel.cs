// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using UnityEngine;
using static Rubble.Axes;

namespace Rubble {
  /// <summary>A bundle and its meshes, each made when first needed, for all the destructibles that use it.</summary>
  sealed class SharedModel : IDisposable {
    // Corner k of a box has the bits of k as its sides along X, Y and Z. Clockwise from outside, after mirroring.
    static readonly int[] BoxTriangles = {
      0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6, 0, 2, 4, 2, 6, 4, 1, 5, 3, 3, 5, 7
    };

    public readonly TextAsset File;
    public readonly Bundle Bundle;
    public int Users;
    readonly Mesh[] meshes, hulls;

    public SharedModel(TextAsset file) {
      File = file;
      Bundle = new Bundle(file.bytes);
      meshes = new Mesh[Bundle.Meshes.Length];
      hulls = new Mesh[Bundle.Colliders.Length];
    }

    public void Dispose() {
      foreach (Mesh[] made in new[] { meshes, hulls })
        foreach (Mesh mesh in made)
          if (mesh != null) UnityEngine.Object.Destroy(mesh);
      Bundle.Dispose();
    }

    /// <summary>Without the faces between a chunk's own chips. `chunk` is Bundle.None for an intact mesh.</summary>
    public Mesh MeshOf(uint index, uint chunk) {
      if (meshes[index] != null) return meshes[index];
      bool hides = chunk != Bundle.None && !Bundle.TriangleNeighbours.IsEmpty;
      return meshes[index] =
          Write(new Mesh(), Bundle.Meshes.At(index), row => !hides || Bundle.TriangleNeighbours.At(row) != chunk);
    }

    /// <summary>Fills a mesh with the chips that a chunk has left.</summary>
    public Mesh WriteChipped(Mesh mesh, uint chunk, HashSet<uint> lostChips) {
      RowSpan chips = Bundle.ChunkChips.At(chunk);
      MeshRow source = Bundle.Meshes.At(Bundle.Chunks.At(chunk).Mesh);
      var isLeft = new bool[chips.Count];
      var isVertexLeft = new bool[source.Vertices.Count];
      for (uint i = 0; i < chips.Count; ++i) {
        isLeft[i] = !lostChips.Contains(chips.First + i);
        RowSpan vertices = Bundle.Chips.At(chips.First + i).Vertices;
        isVertexLeft.AsSpan((int)vertices.First, (int)vertices.Count).Fill(isLeft[i]);
      }
      return Write(mesh, source, row => {
        uint across = Bundle.TriangleChips.At(row);
        bool isHidden = chips.Contains(across) ? isLeft[across - chips.First] : IsBuried(Bundle, chunk, row);
        return isVertexLeft[Bundle.Triangles.At(row).A] && !isHidden;
      });
    }

    static bool IsBuried(Bundle bundle, uint chunk, uint triangle) =>
        bundle.TriangleChips.At(triangle) == Bundle.None && !bundle.TriangleNeighbours.IsEmpty &&
        bundle.TriangleNeighbours.At(triangle) == chunk;

    /// <summary>`triangle` is of the mesh of the chip's chunk.</summary>
    public static bool IsFaceOfLooseChip(Bundle bundle, uint chip, uint triangle) =>
        bundle.Chips.At(chip).Vertices.Contains(bundle.Triangles.At(triangle).A) &&
        bundle.TriangleChips.At(triangle) != chip && !IsBuried(bundle, bundle.Chips.At(chip).Chunk, triangle);

    Mesh Write(Mesh mesh, MeshRow source, Predicate<uint> keeps) {
      var data = new MeshData(Bundle, source, (int)source.Ranges.Count);
      data.AddVertices(source.Vertices.First, source.Vertices.Count);
      data.AddTriangles(source, keeps, range => range);
      return data.Write(mesh);
    }

    /// <summary>A box is a hull too, since a BoxCollider can be neither mirrored nor sheared.</summary>
    public Mesh HullOf(uint index, uint chunk) {
      if (hulls[index] != null) return hulls[index];
      RowSpan chips = Bundle.Chips.IsEmpty ? default(RowSpan) : Bundle.ChunkChips.At(chunk);
      for (uint chip = chips.First; chips.Contains(chip); ++chip)
        if (Bundle.Chips.At(chip).Collider == index) return hulls[index] = MakeChipHull(Bundle.Chips.At(chip));
      return hulls[index] = MakeHull(Bundle.Colliders.At(index));
    }

    // A chip's collider has no faces, which a Mesh needs. Unity wraps a convex collider round the chip's own.
    Mesh MakeChipHull(ChipRow chip) {
      MeshRow source = Bundle.Meshes.At(Bundle.Chunks.At(chip.Chunk).Mesh);
      var data = new MeshData(Bundle, default(MeshRow), 1);
      data.AddVertices(source.Vertices.First + chip.Vertices.First, chip.Vertices.Count);
      data.AddTriangles(source, row => chip.Vertices.Contains(Bundle.Triangles.At(row).A), range => 0,
                        -(int)chip.Vertices.First);
      return data.Write(new Mesh());
    }

    Mesh MakeHull(ColliderRow row) {
      if (row.Type == ColliderType.Hull) {
        var corners = new List<int>();
        foreach (HullFaceRow face in row.Faces.Of(Bundle.HullFaces).ToArray())
          corners.AddRange(new int[] { face.A, face.C, face.B });
        return new Mesh { vertices = Array.ConvertAll(row.Points.Of(Bundle.HullPoints).ToArray(), v => ToUnity(v)),
                          triangles = corners.ToArray() };
      }
      var points = new Vector3[8];
      for (int k = 0; k < points.Length; ++k) {
        var side = new Vector3(k % 2 * 2 - 1, k / 2 % 2 * 2 - 1, k / 4 * 2 - 1);
        points[k] = ToUnity(row.Centre) + ToUnity(row.Rotation) * Vector3.Scale(side, ToUnity(row.HalfExtents));
      }
      return new Mesh { vertices = points, triangles = BoxTriangles };
    }
  }

  static class Tables {
    public static T At<T>(this ReadOnlySpan<T> table, uint row) => table[(int)row];
  }
}
