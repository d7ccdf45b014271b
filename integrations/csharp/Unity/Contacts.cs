// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
using static Rubble.Axes;

namespace Rubble {
  /// <summary>What a collider stands for: a chunk, or else an intact part.</summary>
  sealed class Piece {
    public Destructible Owner;
    public uint Chunk = Bundle.None, Part = Bundle.None;
    public Rigidbody Body;  // null while it stands
    public int Striker;     // the instance id of a Rigidbody that passes through it, or 0
  }

  /// <summary>Sees contacts before Unity solves them, drops what the runtime ignores, and reports the rest.</summary>
  sealed class Contacts : IDisposable {
    struct Side {
      public int Collider, Body;  // instance ids
      public Vector3 Velocity, Spin;
    }

    struct Touch {
      public Side Own, Other;
      public Vector3 Point, Normal;
      public float Gap;
    }

    readonly Dictionary<int, Piece> pieces = new Dictionary<int, Piece>();  // by collider. Workers only read it
    readonly List<Touch> touches = new List<Touch>();
    readonly List<Destructible> struck = new List<Destructible>();
    readonly List<Collider> shapes = new List<Collider>();
    Contact[] contacts = new Contact[0];
    Outcome[] outcomes = new Outcome[0];

    public Contacts() {
      Physics.ContactModifyEvent += Note;
      Physics.ContactModifyEventCCD += Note;
    }

    public void Dispose() {
      Physics.ContactModifyEvent -= Note;
      Physics.ContactModifyEventCCD -= Note;
    }

    public void Watch(Collider shape, Piece piece) {
      shape.hasModifiableContacts = true;
      pieces[shape.GetInstanceID()] = piece;
    }

    public void Forget(Collider shape) => pieces.Remove(shape.GetInstanceID());
    public Piece PieceOf(Collider shape) => PieceOf(shape.GetInstanceID());
    Piece PieceOf(int collider) => pieces.TryGetValue(collider, out Piece piece) ? piece : null;

    // Unity calls this on its worker threads, several at once, where no object of the scene may be used.
    void Note(PhysicsScene scene, NativeArray<ModifiableContactPair> pairs) {
      for (int p = 0; p < pairs.Length; ++p) {
        ModifiableContactPair pair = pairs[p];
        var first = new Side {
          Collider = pair.colliderInstanceID, Body = pair.bodyInstanceID, Velocity = pair.bodyVelocity,
          Spin = pair.bodyAngularVelocity
        };
        var second = new Side {
          Collider = pair.otherColliderInstanceID, Body = pair.otherBodyInstanceID, Velocity = pair.otherBodyVelocity,
          Spin = pair.otherBodyAngularVelocity
        };
        bool isFirst = pieces.ContainsKey(first.Collider);
        var touch = new Touch { Own = isFirst ? first : second, Other = isFirst ? second : first };
        if (!pieces.ContainsKey(touch.Own.Collider)) continue;
        bool isIgnored = IsIgnored(touch);
        for (int i = 0; i < pair.contactCount; ++i) {
          touch.Point = pair.GetPoint(i);
          touch.Normal = isFirst ? pair.GetNormal(i) : -pair.GetNormal(i);
          touch.Gap = pair.GetSeparation(i);
          if (isIgnored) pair.IgnoreContact(i);
          else lock (touches) touches.Add(touch);
        }
      }
    }

    bool IsIgnored(Touch touch) {
      Piece own = PieceOf(touch.Own.Collider), other = PieceOf(touch.Other.Collider);
      if (own.Striker != 0 && own.Striker == touch.Other.Body) return true;
      if (other == null) return false;
      return (other.Striker != 0 && other.Striker == touch.Own.Body) ||
             own.Owner.Instance.IgnoresContact(own.Chunk, other.Owner.Instance, other.Chunk);
    }

    /// <summary>Gives the last step's contacts to the world, and undoes the bounce of what smashed through.</summary>
    public void Report(World world) {
      foreach (Destructible owner in struck) owner.Striker = 0;
      struck.Clear();
      if (contacts.Length < touches.Count) {
        contacts = new Contact[2 * touches.Count];
        outcomes = new Outcome[2 * touches.Count];
      }
      int count = 0;
      for (int i = 0; i < touches.Count; ++i)
        if (Describe(touches[i], out contacts[count])) touches[count++] = touches[i];
      Result result = world.Collide(contacts.AsSpan(0, count), outcomes);
      for (int i = 0; result == Result.Ok && i < count; ++i)
        if (outcomes[i].PassesThrough)
          LetThrough(outcomes[i].IsOther ? touches[i].Other : touches[i].Own, outcomes[i], count);
      touches.Clear();
      result.Check("Cannot report contacts");
    }

    static Collider ColliderOf(Side side) => Resources.InstanceIDToObject(side.Collider) as Collider;

    static Vector3 VelocityAt(Vector3 point, Side side, Rigidbody body) =>
        body == null ? Vector3.zero : side.Velocity + Vector3.Cross(side.Spin, point - body.worldCenterOfMass);

    static uint ChunkAt(Piece piece, Float3 point) {
      if (piece.Chunk != Bundle.None) return piece.Chunk;
      return piece.Owner.Instance.FindChunk(piece.Part, point, out Spot spot) == Result.Ok ? spot.Chunk : Bundle.None;
    }

    /// <summary>False if either collider has gone since.</summary>
    bool Describe(Touch touch, out Contact contact) {
      contact = new Contact { Point = ToRubble(touch.Point), Normal = ToRubble(touch.Normal), Depth = -touch.Gap };
      Piece own = PieceOf(touch.Own.Collider), other = PieceOf(touch.Other.Collider);
      Collider shape = ColliderOf(touch.Other);
      if (own == null || shape == null || !shape.enabled) return false;
      Rigidbody body = shape.attachedRigidbody;
      contact.Instance = own.Owner.Instance;
      contact.Chunk = ChunkAt(own, contact.Point);
      Vector3 closing = VelocityAt(touch.Point, touch.Other, body) - VelocityAt(touch.Point, touch.Own, own.Body);
      contact.Speed = Vector3.Dot(closing, touch.Normal);
      if (other != null) {
        contact.OtherInstance = other.Owner.Instance;
        contact.OtherChunk = ChunkAt(other, contact.Point);
        return true;
      }
      contact.Other = DestructibleWorld.NumberOf(shape);
      if (body == null || (body.isKinematic && touch.Other.Velocity == Vector3.zero)) return true;
      contact.OtherMass = body.isKinematic ? float.PositiveInfinity : body.mass;
      if (contact.Speed > 0) contact.OtherBox = BoundsOf(body);
      return true;
    }

    /// <summary>Along its own axes, so that a car at an angle needs no wider hole.</summary>
    OrientedBox BoundsOf(Rigidbody body) {
      var box = new BoxFitter(body.rotation);
      body.GetComponentsInChildren(shapes);
      foreach (Collider shape in shapes) {
        if (shape.isTrigger || !shape.enabled) continue;
        if (shape is BoxCollider cuboid) box.Add(new Bounds(cuboid.center, cuboid.size), shape.transform);
        else if (shape is MeshCollider hull && hull.sharedMesh != null)
          box.Add(hull.sharedMesh.bounds, shape.transform);
        else box.Add(shape.bounds, null);
      }
      return new OrientedBox { Pose = ToRubble(box.Centre, body.rotation),
                               HalfExtents = SizeToRubble(box.HalfExtents) };
    }

    void LetThrough(Side striker, Outcome outcome, int count) {
      Rigidbody body = ColliderOf(striker).attachedRigidbody;
      if (!body.isKinematic) {
        body.SetVelocity(striker.Velocity + ToUnity(outcome.VelocityChange));
        body.angularVelocity = striker.Spin;
      }
      for (int i = 0; i < count; ++i) {  // The hole may span several destructibles.
        if (touches[i].Own.Body != striker.Body && touches[i].Other.Body != striker.Body) continue;
        Piece piece = PieceOf((touches[i].Own.Body == striker.Body ? touches[i].Other : touches[i].Own).Collider);
        if (piece == null) continue;
        piece.Owner.Striker = striker.Body;
        struck.Add(piece.Owner);
      }
    }
  }
}
