// Stand-ins for as much of Unity's scripting interface as the package's components use. They follow its documentation,
// and are none of its code.
using System;

namespace UnityEngine {
  public struct Vector2 {
    public float x, y;
    public Vector2(float x, float y) { this.x = x; this.y = y; }
  }

  public struct Vector4 {
    public float x, y, z, w;
    public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
  }

  public struct Color {
    public float r, g, b, a;
    public Color(float r, float g, float b, float a) { this.r = r; this.g = g; this.b = b; this.a = a; }
  }

  public static class Mathf {
    public static float Max(float a, float b) => Math.Max(a, b);
  }

  public struct Vector3 {
    public float x, y, z;
    public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

    public static Vector3 zero => default(Vector3);
    public static Vector3 one => new Vector3(1, 1, 1);
    public float this[int axis] => axis == 0 ? x : axis == 1 ? y : z;
    public float magnitude => (float)Math.Sqrt(Dot(this, this));
    public Vector3 normalized => magnitude > 0 ? this / magnitude : zero;

    public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    public static Vector3 operator -(Vector3 a, Vector3 b) => a + -b;
    public static Vector3 operator -(Vector3 a) => a * -1;
    public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
    public static Vector3 operator /(Vector3 a, float k) => a * (1 / k);
    public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;
    public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
    public override bool Equals(object other) => other is Vector3 b && x == b.x && y == b.y && z == b.z;
    public override int GetHashCode() => x.GetHashCode();
    public override string ToString() => $"({x}, {y}, {z})";

    public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
    public static Vector3 Cross(Vector3 a, Vector3 b) =>
        new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
    public static Vector3 Min(Vector3 a, Vector3 b) =>
        new Vector3(Math.Min(a.x, b.x), Math.Min(a.y, b.y), Math.Min(a.z, b.z));
    public static Vector3 Max(Vector3 a, Vector3 b) => -Min(-a, -b);
  }

  public struct Quaternion {
    public float x, y, z, w;
    public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }

    Vector3 Axis => new Vector3(x, y, z);
    public static Quaternion identity => new Quaternion(0, 0, 0, 1);
    public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.x, -q.y, -q.z, q.w);

    public static Quaternion AngleAxis(float degrees, Vector3 axis) {
      Vector3 v = axis * (float)Math.Sin(degrees * Math.PI / 360);
      return new Quaternion(v.x, v.y, v.z, (float)Math.Cos(degrees * Math.PI / 360));
    }

    public static Vector3 operator *(Quaternion q, Vector3 v) =>
        v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2;

    public static Quaternion operator *(Quaternion a, Quaternion b) {
      Vector3 v = b.Axis * a.w + a.Axis * b.w + Vector3.Cross(a.Axis, b.Axis);
      return new Quaternion(v.x, v.y, v.z, a.w * b.w - Vector3.Dot(a.Axis, b.Axis));
    }
  }

  public struct Bounds {
    public Vector3 center, size;
    public Bounds(Vector3 center, Vector3 size) { this.center = center; this.size = size; }

    public Vector3 min => center - size / 2;
    public Vector3 max => center + size / 2;

    internal static Bounds Round(System.Collections.Generic.IEnumerable<Vector3> points) {
      Vector3 low = Vector3.one * 1e9f, high = -low;
      foreach (Vector3 point in points) {
        low = Vector3.Min(low, point);
        high = Vector3.Max(high, point);
      }
      return new Bounds((low + high) / 2, high - low);
    }

    internal Vector3[] Corners() {
      var corners = new Vector3[8];
      for (int k = 0; k < 8; ++k) corners[k] = min + Vector3.Scale(size, new Vector3(k & 1, k >> 1 & 1, k >> 2));
      return corners;
    }
  }
}
