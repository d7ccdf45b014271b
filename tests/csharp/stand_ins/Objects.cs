// Stand-ins for Unity's scene: objects that compare equal to null once destroyed, and messages sent by name.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine.Rendering {
  public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine.SceneManagement {
  public struct Scene {}

  public static class SceneManager {
    public static void MoveGameObjectToScene(GameObject root, Scene scene) {}
  }
}

namespace UnityEngine {
  public class TooltipAttribute : Attribute {
    public TooltipAttribute(string text) {}
  }

  public class DefaultExecutionOrder : Attribute {
    public DefaultExecutionOrder(int order) {}
  }

  public static class Time {
    public static float fixedDeltaTime => 0.02f;
  }

  public static class Debug {
    internal static readonly List<Exception> Logged = new List<Exception>();
    public static void LogException(Exception exception, Object context) => Logged.Add(exception);
  }

  public static class Resources {
    public static Object InstanceIDToObject(int id) => Object.Living.TryGetValue(id, out Object found) ? found : null;
  }

  public class Object {
    internal static readonly SortedDictionary<int, Object> Living = new SortedDictionary<int, Object>();
    static readonly Queue<Object> doomed = new Queue<Object>();
    static int lastId;
    readonly int id = ++lastId;
    public string name = "";

    public Object() { Living[id] = this; }

    internal static T[] All<T>() => Living.Values.OfType<T>().ToArray();
    static bool IsNull(Object thing) => ReferenceEquals(thing, null) || !Living.ContainsKey(thing.id);
    public static bool operator ==(Object a, Object b) => ReferenceEquals(a, b) || (IsNull(a) && IsNull(b));
    public static bool operator !=(Object a, Object b) => !(a == b);
    public override bool Equals(object other) => ReferenceEquals(this, other);
    public override int GetHashCode() => id;
    public int GetInstanceID() => id;

    public static void DontDestroyOnLoad(Object thing) {}
    public static void Destroy(Object thing) => doomed.Enqueue(thing);

    internal static void EndFrame() {
      while (doomed.Count > 0) doomed.Dequeue().Die();
    }

    internal virtual void Die() => Living.Remove(id);
  }

  public class GameObject : Object {
    readonly List<Component> components = new List<Component>();
    public int layer;
    public bool isStatic;

    public GameObject(string title) {
      name = title;
      transform = AddComponent<Transform>();
    }

    public Transform transform { get; }
    public SceneManagement.Scene scene => default(SceneManagement.Scene);

    public T AddComponent<T>() where T : Component, new() {
      var added = new T { name = name, Host = this };
      components.Add(added);
      added.Send("Awake");
      added.Send("OnEnable");
      return added;
    }

    public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
    public T[] GetComponentsInChildren<T>(bool includeInactive = false) =>
        components.Where(component => component != null).OfType<T>()
            .Concat(transform.Children.SelectMany(child => child.Host.GetComponentsInChildren<T>()))
            .ToArray();

    internal override void Die() {
      if (this == null) return;
      foreach (Component component in components) component.Send("OnDisable");
      foreach (Transform child in transform.Children.ToArray()) child.Host.Die();
      transform.SetParent(null, false);
      foreach (Component component in components) component.Die();
      base.Die();
    }
  }

  public class Component : Object {
    internal GameObject Host;

    public GameObject gameObject => this != null ? Host : throw new InvalidOperationException(name + " is destroyed");
    public Transform transform => gameObject.transform;

    public void GetComponentsInChildren<T>(List<T> results) {
      results.Clear();
      results.AddRange(gameObject.GetComponentsInChildren<T>());
    }

    internal void Send(string message) =>
        GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);

    internal override void Die() {
      Send("OnDestroy");
      base.Die();
    }
  }

  public class MonoBehaviour : Component {}

  public class Transform : Component {
    internal readonly List<Transform> Children = new List<Transform>();
    public Vector3 localPosition, localScale = Vector3.one;
    public Quaternion localRotation = Quaternion.identity;

    public Transform parent { get; private set; }
    public Vector3 position => TransformPoint(Vector3.zero);
    public Quaternion rotation => parent == null ? localRotation : parent.rotation * localRotation;
    public Vector3 lossyScale => parent == null ? localScale : Vector3.Scale(parent.lossyScale, localScale);

    public Vector3 TransformPoint(Vector3 point) {
      Vector3 inParent = localPosition + localRotation * Vector3.Scale(point, localScale);
      return parent == null ? inParent : parent.TransformPoint(inParent);
    }

    public void SetParent(Transform newParent, bool worldPositionStays) {
      if (worldPositionStays) throw new NotSupportedException();
      parent?.Children.Remove(this);
      parent = newParent;
      parent?.Children.Add(this);
    }

    public void SetPositionAndRotation(Vector3 at, Quaternion turn) {
      if (parent != null) throw new NotSupportedException();
      localPosition = at;
      localRotation = turn;
    }
  }

  public class TextAsset : Object {
    public byte[] bytes { get; internal set; }
  }

  public class Material : Object {}

  public class Mesh : Object {
    internal readonly Dictionary<int, Vector2[]> Uvs = new Dictionary<int, Vector2[]>();
    readonly SortedDictionary<int, int[]> submeshes = new SortedDictionary<int, int[]>();
    public Rendering.IndexFormat indexFormat;
    public Vector3[] vertices, normals;
    public Vector4[] tangents;
    public Color[] colors;
    public int subMeshCount = 1;

    public Bounds bounds => Bounds.Round(vertices);
    public int[] triangles {
      get => submeshes.Values.SelectMany(corners => corners).ToArray();
      set => SetTriangles(value.ToList(), 0);
    }

    public void Clear() => submeshes.Clear();
    public void SetVertices(List<Vector3> values) => vertices = values.ToArray();
    public void SetNormals(List<Vector3> values) => normals = values.ToArray();
    public void SetTangents(List<Vector4> values) => tangents = values.ToArray();
    public void SetColors(List<Color> values) => colors = values.ToArray();
    public void SetUVs(int channel, List<Vector2> uvs) => Uvs[channel] = uvs.ToArray();
    public void RecalculateBounds() {}
    public void RecalculateTangents() => tangents = new Vector4[vertices.Length];

    public void SetTriangles(List<int> corners, int submesh) {
      if (submesh >= subMeshCount || corners.Any(corner => corner >= vertices.Length)) throw new ArgumentException();
      submeshes[submesh] = corners.ToArray();
    }
  }

  public class MeshFilter : Component {
    public Mesh sharedMesh;
  }

  public class MeshRenderer : Component {
    public Material[] sharedMaterials;
  }
}
