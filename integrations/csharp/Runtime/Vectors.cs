// SPDX-License-Identifier: MIT
// Units are metres, kilograms and seconds, right-handed, Y up. A struct in C# is laid out in sequence unless it says
// otherwise, so each one in this package is its twin in the C headers, byte for byte.
namespace Rubble {
  public struct Float2 {
    public float X, Y;
  }

  public struct Float3 {
    public float X, Y, Z;

    public Float3(float x, float y, float z) { X = x; Y = y; Z = z; }
  }

  /// <summary>A unit quaternion, a tangent or a linear colour.</summary>
  public struct Float4 {
    public float X, Y, Z, W;

    public Float4(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
  }

  public struct Double3 {
    public double X, Y, Z;
  }

  public struct Float4x4 {
    public Float4 Column0, Column1, Column2, Column3;
  }

  /// <summary>From a mesh's space to the world: each coordinate is the dot product of a row and (x, y, z, 1).</summary>
  public struct PoseMatrix {
    public Float4 Row0, Row1, Row2;
  }

  public struct RigidPose {
    public Float3 Position;
    public Float4 Rotation;  // from the model's axes

    public RigidPose(Float3 position, Float4 rotation) { Position = position; Rotation = rotation; }
  }

  public struct RigidMotion {
    public RigidPose Pose;  // of a body's centre of mass, or of the origin of an instance's model space
    public Float3 Velocity, Spin;
    int isDriven;

    /// <summary>For Instance.Move: a script set this motion, so a change in it is no landing.</summary>
    public bool IsDriven { get => isDriven != 0; set => isDriven = value ? 1 : 0; }
  }

  public struct OrientedBox {
    public RigidPose Pose;  // of its centre
    public Float3 HalfExtents;
  }
}
