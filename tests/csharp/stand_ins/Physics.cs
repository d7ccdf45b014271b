// A stand-in for Unity's physics. Every collider is its bounds along the world's axes, nothing turns, and only pairs
// with a BoxCollider, which the tests use for the game's own things, meet unasked.
using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Collections;

namespace Unity.Collections {
  public struct NativeArray<T> where T : struct {
    internal T[] Rows;
    public int Length => Rows.Length;
    public T this[int index] => Rows[index];
  }
}

namespace UnityEngine {
  public enum ForceMode { Impulse }
  public enum CollisionDetectionMode { Discrete, Continuous }
  public enum QueryTriggerInteraction { Ignore }
  public struct PhysicsScene {}

  public struct LayerMask {
    int value;
    public static implicit operator int(LayerMask mask) => mask.value;
    public static implicit operator LayerMask(int bits) => new LayerMask { value = bits };
  }

  public struct RaycastHit {
    public Collider collider { get; internal set; }
    public Vector3 point { get; internal set; }
    public Vector3 normal { get; internal set; }
    public float distance { get; internal set; }
  }

  public class Rigidbody : Component {
    Vector3 linear;
    public Vector3 angularVelocity, centerOfMass, inertiaTensor;
    public Quaternion inertiaTensorRotation;
    public float mass = 1;
    public bool isKinematic, useGravity = true;
    public CollisionDetectionMode collisionDetectionMode;

    public Vector3 position { get => transform.position; set => transform.localPosition = value; }
    public Quaternion rotation { get => transform.rotation; set => transform.localRotation = value; }
    public Vector3 worldCenterOfMass => position + rotation * centerOfMass;
    public Vector3 velocity {
      get => isKinematic ? Vector3.zero : linear;
      set => linear = isKinematic ? throw new InvalidOperationException("a kinematic body has no velocity") : value;
    }

    public void AddForce(Vector3 force, ForceMode mode) => velocity += force / mass;
    public void AddTorque(Vector3 torque, ForceMode mode) {}
  }

  public abstract class Collider : Component {
    public bool enabled = true, isTrigger, hasModifiableContacts;
    Tuple<Vector3, Vector3> measuredAt;
    Bounds measured;

    internal abstract Vector3[] LocalPoints { get; }
    public Bounds bounds {
      get {
        var place = Tuple.Create(transform.position, transform.TransformPoint(Vector3.one));
        if (!place.Equals(measuredAt)) measured = Bounds.Round(LocalPoints.Select(transform.TransformPoint));
        measuredAt = place;
        return measured;
      }
    }
    public Rigidbody attachedRigidbody => (transform.parent ?? transform).gameObject.GetComponent<Rigidbody>();
  }

  public class BoxCollider : Collider {
    public Vector3 center, size = Vector3.one;
    internal override Vector3[] LocalPoints => new Bounds(center, size).Corners();
  }

  public class CharacterController : BoxCollider {}

  public class MeshCollider : Collider {
    public bool convex;
    public Mesh sharedMesh;
    internal override Vector3[] LocalPoints => sharedMesh.vertices;
  }

  public struct ModifiableContactPair {
    internal Collider First, Second;
    internal Bounds Shared;
    internal Vector3 Normal;  // from the second to the first
    internal float Depth;
    internal HashSet<int> Ignored;

    public int colliderInstanceID => First.GetInstanceID();
    public int otherColliderInstanceID => Second.GetInstanceID();
    public int bodyInstanceID => First.attachedRigidbody?.GetInstanceID() ?? 0;
    public int otherBodyInstanceID => Second.attachedRigidbody?.GetInstanceID() ?? 0;
    public Vector3 bodyVelocity => First.attachedRigidbody?.velocity ?? Vector3.zero;
    public Vector3 otherBodyVelocity => Second.attachedRigidbody?.velocity ?? Vector3.zero;
    public Vector3 bodyAngularVelocity => Vector3.zero;
    public Vector3 otherBodyAngularVelocity => Vector3.zero;
    public int contactCount => 8;

    public Vector3 GetPoint(int i) => Shared.Corners()[i];
    public Vector3 GetNormal(int i) => Normal;
    public float GetSeparation(int i) => -Depth;
    public void IgnoreContact(int i) => Ignored.Add(i);
  }

  public static class Physics {
    const float ContactOffset = 0.002f;

    public static Vector3 gravity = new Vector3(0, -9.81f, 0);
    public static event Action<PhysicsScene, NativeArray<ModifiableContactPair>> ContactModifyEvent;
    public static event Action<PhysicsScene, NativeArray<ModifiableContactPair>> ContactModifyEventCCD {
      add {}
      remove {}
    }

    public static void SyncTransforms() {}

    static IEnumerable<Collider> On(int layers) => Object.All<Collider>().Where(
        shape => shape.enabled && !shape.isTrigger && (layers >> shape.gameObject.layer & 1) != 0);

    static Bounds Shared(Bounds a, Bounds b) {
      Vector3 low = Vector3.Max(a.min, b.min), high = Vector3.Min(a.max, b.max);
      return new Bounds((low + high) / 2, high - low);
    }

    static int Thinnest(Bounds box) => Enumerable.Range(0, 3).OrderBy(axis => box.size[axis]).First();
    static bool Meet(Bounds a, Bounds b) => Shared(a, b).size[Thinnest(Shared(a, b))] > -ContactOffset;

    static int Fill<T>(T[] results, IEnumerable<T> found) {
      T[] first = found.Take(results.Length).ToArray();
      first.CopyTo(results, 0);
      return first.Length;
    }

    public static int OverlapBoxNonAlloc(Vector3 center, Vector3 halfExtents, Collider[] results,
                                         Quaternion orientation, int mask, QueryTriggerInteraction triggers) {
      Bounds box =
          Bounds.Round(new Bounds(Vector3.zero, halfExtents * 2).Corners().Select(p => center + orientation * p));
      return Fill(results, On(mask).Where(shape => Meet(shape.bounds, box)));
    }

    public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance,
                                      int mask, QueryTriggerInteraction triggers) {
      var hits = new List<RaycastHit>();
      foreach (Collider shape in On(mask)) {
        Bounds box = shape.bounds;
        float enter = 0, leave = maxDistance;
        int side = 0;
        for (int axis = 0; axis < 3; ++axis) {
          float a = (box.min[axis] - origin[axis]) / direction[axis],
                b = (box.max[axis] - origin[axis]) / direction[axis];
          if (Math.Min(a, b) > enter) side = axis;
          enter = Math.Max(enter, Math.Min(a, b));
          leave = Math.Min(leave, Math.Max(a, b));
        }
        Vector3 normal = new Vector3(side == 0 ? 1 : 0, side == 1 ? 1 : 0, side == 2 ? 1 : 0);
        if (enter > 0 && enter <= leave)
          hits.Add(new RaycastHit { collider = shape, point = origin + direction * enter, distance = enter,
                                    normal = direction[side] > 0 ? -normal : normal });
      }
      return Fill(results, hits);
    }

    /// Offers a contact between two colliders to the scripts, and tells whether they let it stand.
    internal static bool Offer(Collider first, Collider second, out ModifiableContactPair pair) {
      Bounds shared = Shared(first.bounds, second.bounds);
      int axis = Thinnest(shared);
      var along = new Vector3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
      pair = new ModifiableContactPair {
        First = first, Second = second, Shared = shared, Depth = shared.size[axis], Ignored = new HashSet<int>(),
        Normal = first.bounds.center[axis] > second.bounds.center[axis] ? along : -along
      };
      if (first.hasModifiableContacts || second.hasModifiableContacts)
        ContactModifyEvent?.Invoke(default(PhysicsScene),
                                   new NativeArray<ModifiableContactPair> { Rows = new[] { pair } });
      return pair.Ignored.Count < pair.contactCount;
    }

    static bool IsDynamic(Collider shape) => shape.attachedRigidbody != null && !shape.attachedRigidbody.isKinematic;

    /// One physics step, and the end of a frame. What hits anything stops dead.
    internal static void Step() {
      foreach (MonoBehaviour script in Object.All<MonoBehaviour>()) script.Send("FixedUpdate");
      Rigidbody[] bodies = Object.All<Rigidbody>().Where(body => !body.isKinematic).ToArray();
      foreach (Rigidbody body in bodies.Where(body => body.useGravity)) body.velocity += gravity * Time.fixedDeltaTime;
      var kept = new List<ModifiableContactPair>();
      Collider[] shapes = On(-1).ToArray();
      foreach (Collider box in shapes.OfType<BoxCollider>())
        foreach (Collider mesh in shapes.OfType<MeshCollider>()) {
          if (mesh is MeshCollider hull && IsDynamic(hull) && !hull.convex)
            throw new InvalidOperationException("not convex");
          if ((IsDynamic(box) || IsDynamic(mesh)) && Meet(box.bounds, mesh.bounds) &&
              Offer(IsDynamic(box) ? box : mesh, IsDynamic(box) ? mesh : box, out ModifiableContactPair pair))
            kept.Add(pair);
        }
      foreach (var pair in kept.GroupBy(each => each.bodyInstanceID)
                   .Select(all => all.OrderBy(each => -each.Depth).First())) {
        Rigidbody body = pair.First.attachedRigidbody;
        if (Vector3.Dot(body.velocity, pair.Normal) < 0) body.velocity = body.angularVelocity = Vector3.zero;
        body.position += pair.Normal * pair.Depth;
      }
      foreach (Rigidbody body in bodies) body.position += body.velocity * Time.fixedDeltaTime;
      Object.EndFrame();
    }
  }
}
