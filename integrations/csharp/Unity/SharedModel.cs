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

    public Mesh MeshOf(uint index) => meshes[index] ?? (meshes[index] = MakeMesh(Bundle.Meshes.At(index)));

    /// <summary>A box is a hull too, since a BoxCollider can be neither mirrored nor sheared.</summary>
    public Mesh HullOf(uint index) => hulls[index] ?? (hulls[index] = MakeHull(Bundle.Colliders.At(index)));

    static TOut[] Convert<T, TOut>(RowSpan rows, ReadOnlySpan<T> table, Converter<T, TOut> convert) =>
        Array.ConvertAll(rows.Of(table).ToArray(), convert);

    Mesh MakeMesh(MeshRow row) {
      RowSpan vertices = row.Vertices;
      var mesh = new Mesh { indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 };
      mesh.vertices = Convert(vertices, Bundle.Positions, v => ToUnity(v));
      mesh.normals = Convert(vertices, Bundle.Normals, v => ToUnity(v));
      for (int set = 0; set < row.UvSets; ++set)
        mesh.SetUVs(set, Convert(vertices, Bundle.Uvs(set), uv => new Vector2(uv.X, 1 - uv.Y)));
      if (row.ColourSets > 0) mesh.colors = Convert(vertices, Bundle.Colours(0), c => new Color(c.X, c.Y, c.Z, c.W));
      mesh.subMeshCount = (int)row.Ranges.Count;
      for (uint i = 0; i < row.Ranges.Count; ++i) {
        RangeRow range = Bundle.Ranges.At(row.Ranges.First + i);
        var corners = new List<int>(3 * (int)range.Count);
        for (uint k = 0; k < range.Count; ++k) {
          TriangleRow triangle = Bundle.Triangles.At(row.Triangles.First + range.First + k);
          corners.Add((int)triangle.A);
          corners.Add((int)triangle.C);
          corners.Add((int)triangle.B);
        }
        mesh.SetTriangles(corners, (int)i);
      }
      if (row.HasTangents != 0)
        mesh.tangents = Convert(vertices, Bundle.Tangents, t => new Vector4(-t.X, t.Y, t.Z, -t.W));
      else if (row.UvSets > 0)
        mesh.RecalculateTangents();  // The game's material may have a normal map where the model's had none.
      return mesh;
    }

    Mesh MakeHull(ColliderRow row) {
      if (row.Type == ColliderType.Hull) {
        var corners = new List<int>();
        foreach (HullFaceRow face in row.Faces.Of(Bundle.HullFaces).ToArray())
          corners.AddRange(new int[] { face.A, face.C, face.B });
        return new Mesh { vertices = Convert(row.Points, Bundle.HullPoints, v => ToUnity(v)),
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
