// SPDX-License-Identifier: MIT
using UnityEngine;

namespace Rubble {
  /// <summary>Rubble is right-handed and Unity left-handed, so X is mirrored both ways.</summary>
  public static class Axes {
    public static Vector3 ToUnity(Float3 v) => new Vector3(-v.X, v.Y, v.Z);
    public static Float3 ToRubble(Vector3 v) => new Float3(-v.x, v.y, v.z);
    public static Quaternion ToUnity(Float4 q) => new Quaternion(q.X, -q.Y, -q.Z, q.W);
    public static RigidPose ToRubble(Vector3 at, Quaternion q) =>
        new RigidPose(ToRubble(at), new Float4(q.x, -q.y, -q.z, q.w));
    /// <summary>Also for an angular impulse.</summary>
    public static Vector3 SpinToUnity(Float3 v) => -ToUnity(v);
    public static Float3 SpinToRubble(Vector3 v) => ToRubble(-v);
    /// <summary>For a scale, extents or moments of inertia, which have no direction.</summary>
    public static Vector3 SizeToUnity(Float3 v) => new Vector3(v.X, v.Y, v.Z);
    public static Float3 SizeToRubble(Vector3 v) => new Float3(v.x, v.y, v.z);

    // Unity 6 renamed it.
#if UNITY_6000_0_OR_NEWER
    internal static Vector3 Velocity(this Rigidbody body) => body.linearVelocity;
    internal static void SetVelocity(this Rigidbody body, Vector3 velocity) => body.linearVelocity = velocity;
#else
    internal static Vector3 Velocity(this Rigidbody body) => body.velocity;
    internal static void SetVelocity(this Rigidbody body, Vector3 velocity) => body.velocity = velocity;
#endif
  }
}
