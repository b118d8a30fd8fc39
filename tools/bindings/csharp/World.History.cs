using System;
using System.Collections.Generic;
using System.Linq;
using static Rondel.Calls;

namespace Rondel
{
    // What keeps a world's state or shows its history: saves, snapshots, traces, recordings and the inspector.
    public sealed unsafe partial class World
    {
        /// <summary>The world as JSON, which every later release opens, with the game's names for some entities.</summary>
        public string Save(IReadOnlyDictionary<string, Entity>? names = null)
        {
            Value map = names == null ? default : Value.Map(names.Select(name => new KeyValuePair<string, Value>(name.Key, name.Value)));
            var scratch = new Scratch();
            try
            {
                IntPtr text;
                Check(Native.rondelSave(LiveId, map.ToNative(this, ref scratch), &text));
                return Text(text);
            }
            finally { scratch.Free(); }
        }

        /// <summary>
        /// Takes the text that <see cref="Save"/> gave. It gives the save's names, and changes nothing if it throws. With <paramref name="rebase"/>, a value that was still
        /// its prefab's takes the prefab's present one.
        /// </summary>
        public IReadOnlyDictionary<string, Entity> Load(string save, bool rebase = false)
        {
            using var text = new NativeText(save);
            Native.Value names;
            Check(Native.rondelLoad(LiveId, text.Pointer, Flag(rebase), &names));
            return Value.From(names, this).Entries.ToDictionary(name => name.Key, name => name.Value.Entity);
        }

        /// <summary>Makes twins of what <see cref="Rondel.Entity.Save"/> gave. It gives the first, or the default if its prefab is retired.</summary>
        public Entity LoadEntity(string save, bool rebase = false)
        {
            using var text = new NativeText(save);
            Handle twin;
            Check(Native.rondelLoadEntity(LiveId, text.Pointer, Flag(rebase), &twin));
            return new Entity(this, twin);
        }

        /// <summary>
        /// Tells which entities came and went with no event: in a restore, a load, a packet, or the frames of a match. For a new mirror
        /// or match, all that are there have come. It takes the place of any earlier function, and null only ends that.
        /// </summary>
        public void OnTurnover(Action<Turnover>? function)
        {
            ulong world = LiveId;
            IntPtr context = Callbacks.Hold((given, _) => function?.Invoke(new Turnover(this, *(Native.Turnover*)given)));
            Check(Native.rondelOnTurnover(world, function != null ? Callbacks.WithOne : IntPtr.Zero, context, Callbacks.Release));
        }

        /// <summary>Quick enough for every frame. It uses the snapshot's memory again.</summary>
        public void SaveTo(Snapshot snapshot)
        {
            fixed (ulong* into = &snapshot.Id) Check(Native.rondelTakeSnapshot(LiveId, into));
        }

        public void Restore(Snapshot snapshot) => Check(Native.rondelRestore(LiveId, snapshot.Id));

        /// <summary>Writes down each handler and what it changed, and with <paramref name="explain"/>, each number of a rule.</summary>
        public void StartTrace(bool explain = false) => Check(Native.rondelStartTrace(LiveId, Flag(explain)));

        /// <summary>Adds a line to the trace, if there is one.</summary>
        public void Note(string line)
        {
            using var text = new NativeText(line);
            Check(Native.rondelNote(LiveId, text.Pointer));
        }

        public string EndTrace()
        {
            IntPtr text;
            Check(Native.rondelEndTrace(LiveId, &text));
            return Text(text);
        }

        /// <summary>Turns what the game does into a scenario that stands alone. Each call then costs a look at the whole world.</summary>
        public void StartRecording() => Check(Native.rondelStartRecording(LiveId));

        /// <summary>Gives the scenario's JSON. <paramref name="cut"/> is null, or why the recording had to end early.</summary>
        public string EndRecording(out string? cut)
        {
            IntPtr json, reason;
            Check(Native.rondelEndRecording(LiveId, &json, &reason));
            cut = reason == IntPtr.Zero ? null : Text(reason);
            return Text(json);
        }

        /// <summary>Shows it in a browser on this machine, and gives the address, which holds a secret token. With the port 0, it takes any that is free.</summary>
        public string StartInspector(int port = 0, bool allowEdits = false)
        {
            IntPtr address;
            Check(Native.rondelStartInspector(LiveId, port, Flag(allowEdits), &address));
            return Text(address);
        }

        /// <summary>Answers the page. Call it once a frame, and play the frame only if it returns true: the page may pause the game.</summary>
        public bool PollInspector()
        {
            byte plays;
            Check(Native.rondelPollInspector(LiveId, &plays));
            return plays != 0;
        }

        public void EndInspector() => Check(Native.rondelEndInspector(LiveId));
    }

    /// <summary>See to those that went first: a handle that is in both lists has been given to another entity.</summary>
    public sealed unsafe class Turnover
    {
        internal Turnover(World world, Native.Turnover given)
        {
            Went = new ReadOnlySpan<Handle>(given.Went, (int)given.WentCount).ToArray();
            Came = Array.ConvertAll(new ReadOnlySpan<Handle>(given.Came, (int)given.CameCount).ToArray(), world.Entity);
        }

        public IReadOnlyList<Handle> Went { get; }
        /// <summary>Oldest first. They have no listeners yet.</summary>
        public IReadOnlyList<Entity> Came { get; }
    }

    /// <summary>A world's state in memory. It is empty until <see cref="World.SaveTo"/> fills it, and once it is disposed of.</summary>
    public sealed class Snapshot : IDisposable
    {
        internal ulong Id;

        public void Dispose()
        {
            if (Id != 0) Check(Native.rondelFreeSnapshot(Id));
            Id = 0;
        }
    }
}
