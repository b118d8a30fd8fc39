using System.Collections.Generic;

// As much of Unity as its sample uses, with the two names that clash with Rondel's.
namespace UnityEngine
{
    public class Component { public string name = "knight"; }
    public class MonoBehaviour : Component { }
#pragma warning disable CA1716
    public sealed class Event { }
#pragma warning restore CA1716
    public sealed class TextAsset { public byte[] bytes; }
    public static class Time { public const float fixedDeltaTime = 0.5f; }

    public static class Debug
    {
        internal static readonly List<string> Lines = new List<string>();

        public static void Log(string line) => Lines.Add(line);
    }
}
