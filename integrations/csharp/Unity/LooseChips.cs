// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Rubble.Axes;

namespace Rubble {
  /// <summary>
  /// Draws all the loose chips of one destructible as one mesh in world space, with a submesh for each material. They
  /// have no colliders and no bodies: the runtime moves them.
  /// </summary>
  sealed class LooseChips : IDisposable {
    readonly Bundle bundle;
    readonly Vector3 scale;
    readonly GameObject node;
    readonly Mesh mesh = new Mesh();
    readonly Dictionary<uint, int> firstVertices = new Dictionary<uint, int>();  // by chip
    readonly Dictionary<uint, InstanceEvent> latest = new Dictionary<uint, InstanceEvent>();  // of those not gone
    MeshData data;
    bool hasNewChips;

    public LooseChips(Destructible owner, Vector3 ownerScale) {
      bundle = owner.Instance.Bundle;
      scale = ownerScale;
      node = new GameObject(owner.name + " chips") { layer = owner.gameObject.layer };
      SceneManager.MoveGameObjectToScene(node, owner.gameObject.scene);
      node.AddComponent<MeshFilter>().sharedMesh = mesh;
      var materials = new Material[bundle.Materials.Length];
      Array.Copy(owner.materials, materials, Math.Min(materials.Length, owner.materials.Length));
      node.AddComponent<MeshRenderer>().sharedMaterials = materials;
      StartAfresh();
    }

    public void Dispose() {
      if (node != null) UnityEngine.Object.Destroy(node);
      UnityEngine.Object.Destroy(mesh);
    }

    /// <summary>For EventKind.ChipMove.</summary>
    public void Follow(InstanceEvent move) {
      if (move.Size > 0) latest[move.Chip] = move;
      else latest.Remove(move.Chip);
      Pose(move);
    }

    /// <summary>Gives Unity what has changed, once a step's events are in.</summary>
    public void Show() {
      if (mesh == null) return;
      // Chips that have gone are left in the mesh with no size, until they are most of it.
      if (firstVertices.Count > 2 * latest.Count) StartAfresh();
      if (hasNewChips) data.Write(mesh);
      else data.WritePoses(mesh);
      hasNewChips = false;
    }

    void StartAfresh() {
      var every = new MeshRow { HasTangents = bundle.Tangents.IsEmpty ? 0u : 1u,
                                ColourSets = bundle.Colours(0).IsEmpty ? 0u : 1u };
      while (every.UvSets < Bundle.MaxSets && !bundle.Uvs((int)every.UvSets).IsEmpty) ++every.UvSets;
      data = new MeshData(bundle, every, bundle.Materials.Length);
      firstVertices.Clear();
      foreach (InstanceEvent move in latest.Values) Pose(move);
      hasNewChips = true;
    }

    int Add(uint chip, ChipRow row, MeshRow source) {
      int first = firstVertices[chip] = data.Positions.Count;
      data.AddVertices(source.Vertices.First + row.Vertices.First, row.Vertices.Count);
      data.AddTriangles(source, triangle => SharedModel.IsFaceOfLooseChip(bundle, chip, triangle),
                        number => bundle.Ranges.At(source.Ranges.First + number).Material,
                        first - (int)row.Vertices.First, scale.x * scale.y * scale.z < 0);
      hasNewChips = true;
      return first;
    }

    void Pose(InstanceEvent move) {
      uint chip = move.Chip;
      ChipRow row = bundle.Chips.At(chip);
      MeshRow source = bundle.Meshes.At(bundle.Chunks.At(row.Chunk).Mesh);
      if (!firstVertices.TryGetValue(chip, out int first)) {
        if (move.Size == 0) return;
        first = Add(chip, row, source);
      }
      Vector3 origin = ToUnity(move.Motion.Pose.Position);
      var inverse = new Vector3(1 / scale.x, 1 / scale.y, 1 / scale.z);
      Quaternion turn = ToUnity(move.Motion.Pose.Rotation);
      float side = Math.Sign(scale.x * scale.y * scale.z);
      for (int i = 0; i < row.Vertices.Count; ++i) {
        uint vertex = source.Vertices.First + row.Vertices.First + (uint)i;
        data.Positions[first + i] =
            origin + turn * Vector3.Scale(ToUnity(bundle.Positions.At(vertex)), scale * move.Size);
        data.Normals[first + i] = turn * Vector3.Scale(ToUnity(bundle.Normals.At(vertex)), inverse).normalized;
        if (data.Tangents.Count == 0) continue;
        Vector4 t = MeshData.TangentToUnity(bundle.Tangents.At(vertex));
        Vector3 along = turn * Vector3.Scale(new Vector3(t.x, t.y, t.z), scale).normalized;
        data.Tangents[first + i] = new Vector4(along.x, along.y, along.z, side * t.w);
      }
    }
  }
}
