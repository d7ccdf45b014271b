// SPDX-License-Identifier: MIT
using UnityEngine;

namespace Rubble {
  /// <summary>The least box along given axes that holds some points of the world.</summary>
  struct BoxFitter {
    readonly Quaternion axes;
    Vector3 low, high;
    bool hasPoints;

    public BoxFitter(Quaternion rotation) : this() { axes = rotation; }

    public Vector3 Centre => axes * ((low + high) / 2);
    public Vector3 HalfExtents => (high - low) / 2;

    public void Add(Vector3 point) {
      Vector3 local = Quaternion.Inverse(axes) * point;
      low = hasPoints ? Vector3.Min(low, local) : local;
      high = hasPoints ? Vector3.Max(high, local) : local;
      hasPoints = true;
    }

    /// <summary>The corners of bounds in the space of a transform or, if that is null, of the world.</summary>
    public void Add(Bounds bounds, Transform space) {
      for (int k = 0; k < 8; ++k) {
        Vector3 corner = bounds.min + Vector3.Scale(bounds.size, new Vector3(k % 2, k / 2 % 2, k / 4));
        Add(space == null ? corner : space.TransformPoint(corner));
      }
    }
  }
}
