// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using UnityEngine;
using static Rubble.Axes;

namespace Rubble {
  /// <summary>Vertices and triangles of a bundle, gathered in Unity's axes for one Mesh.</summary>
  sealed class MeshData {
    public readonly List<Vector3> Positions = new List<Vector3>(), Normals = new List<Vector3>();
    public readonly List<Vector4> Tangents = new List<Vector4>();
    readonly List<Color> colours = new List<Color>();
    readonly List<Vector2>[] uvs;
    readonly List<int>[] submeshes;
    readonly Bundle bundle;
    readonly bool hasTangents, hasColours;

    /// <summary>It has the attributes that `like` has.</summary>
    public MeshData(Bundle source, MeshRow like, int submeshCount) {
      bundle = source;
      hasTangents = like.HasTangents != 0;
      hasColours = like.ColourSets > 0;
      uvs = Array.ConvertAll(new int[like.UvSets], unused => new List<Vector2>());
      submeshes = Array.ConvertAll(new int[submeshCount], unused => new List<int>());
    }

    public static Vector4 TangentToUnity(Float4 t) => new Vector4(-t.X, t.Y, t.Z, -t.W);

    public void AddVertices(uint first, uint count) {
      for (uint row = first; row < first + count; ++row) {
        Positions.Add(ToUnity(bundle.Positions.At(row)));
        Normals.Add(ToUnity(bundle.Normals.At(row)));
        if (hasTangents) Tangents.Add(TangentToUnity(bundle.Tangents.At(row)));
        for (int set = 0; set < uvs.Length; ++set)
          uvs[set].Add(new Vector2(bundle.Uvs(set).At(row).X, 1 - bundle.Uvs(set).At(row).Y));
        if (!hasColours) continue;
        Float4 c = bundle.Colours(0).At(row);
        colours.Add(new Color(c.X, c.Y, c.Z, c.W));
      }
    }

    /// <summary>
    /// Adds the triangles of a mesh whose rows `keeps` is true of, each to the submesh that `submeshOf` gives for the
    /// number of its range. `shift` leads from its corners to the vertices here.
    /// </summary>
    public void AddTriangles(MeshRow mesh, Predicate<uint> keeps, Func<uint, uint> submeshOf, int shift = 0,
                             bool isMirrored = false) {
      for (uint number = 0; number < mesh.Ranges.Count; ++number) {
        RangeRow range = bundle.Ranges.At(mesh.Ranges.First + number);
        List<int> corners = submeshes[submeshOf(number)];
        for (uint row = mesh.Triangles.First + range.First, end = row + range.Count; row < end; ++row) {
          if (!keeps(row)) continue;
          TriangleRow triangle = bundle.Triangles.At(row);
          corners.Add((int)triangle.A + shift);
          corners.Add((int)(isMirrored ? triangle.B : triangle.C) + shift);
          corners.Add((int)(isMirrored ? triangle.C : triangle.B) + shift);
        }
      }
    }

    /// <summary>For when only the poses of the vertices have changed.</summary>
    public void WritePoses(Mesh mesh) {
      mesh.SetVertices(Positions);
      mesh.SetNormals(Normals);
      if (hasTangents) mesh.SetTangents(Tangents);
      mesh.RecalculateBounds();
    }

    public Mesh Write(Mesh mesh) {
      mesh.Clear();
      mesh.indexFormat = UnityEngine.Rendering.IndexFormat.UInt32;
      WritePoses(mesh);
      for (int set = 0; set < uvs.Length; ++set) mesh.SetUVs(set, uvs[set]);
      if (hasColours) mesh.SetColors(colours);
      mesh.subMeshCount = submeshes.Length;
      for (int i = 0; i < submeshes.Length; ++i) mesh.SetTriangles(submeshes[i], i);
      // The game's material may have a normal map where the model's had none.
      if (!hasTangents && uvs.Length > 0) mesh.RecalculateTangents();
      return mesh;
    }
  }
}
