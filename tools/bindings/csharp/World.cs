using System;
using System.Collections.Generic;
using System.Linq;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>One result that <see cref="World.Odds"/> has found.</summary>
    public readonly struct Chance
    {
        public double Value { get; }
        public double Probability { get; }
    }

    /// <summary>
    /// Owns entities, their components, the time and the dice. Use it from one thread at a time. Only
    /// <see cref="Dispose"/> frees it, and its listeners with it.
    /// </summary>
    public sealed unsafe class World : IDisposable
    {
        private readonly IntPtr errorContext;
        private ulong id;

        /// <summary>
        /// <paramref name="capacity"/> is the most entities alive at once, or 0 for no limit. If there is an
        /// <paramref name="onError"/>, it hears of a rule that fails, and the event goes on; otherwise the call throws.
        /// </summary>
        public World(Library library, ulong seed = 0, uint capacity = 0, Action<string>? onError = null)
        {
            ulong from = library.LiveId;
            errorContext = Callbacks.Hold(onError ?? (_ => { }));
            var options = new Native.WorldOptions { Seed = seed, Capacity = capacity, Context = errorContext };
            if (onError != null) options.OnError = Callbacks.Error;
            ulong made = 0;
            byte succeeded = Native.rondelCreateWorld(from, &options, &made);
            if (succeeded == 0) Callbacks.Free(errorContext);
            Check(succeeded);
            id = made;
        }

        public double Time
        {
            get
            {
                double seconds;
                Check(Native.rondelTime(LiveId, &seconds));
                return seconds;
            }
        }

        /// <summary>The entity that stands for the world. A listener on it with <see cref="Scope.Any"/> hears everyone.</summary>
        public Entity WorldEntity
        {
            get
            {
                Handle entity;
                Check(Native.rondelWorldEntity(LiveId, &entity));
                return new Entity(this, entity);
            }
        }

        internal bool IsDisposed => id == 0;
        internal ulong LiveId => id != 0 ? id : throw new ObjectDisposedException(nameof(World));

        public Entity Entity(Handle handle) => new Entity(this, handle);

        /// <summary>All but the world entity, oldest first.</summary>
        public IReadOnlyList<Entity> Entities() => Listed((items, capacity, count) => Native.rondelEntities(LiveId, items, capacity, count));

        /// <summary>The settings take the place of the prefab's values, and add any component that it lacks.</summary>
        public Entity Spawn(Prefab prefab, params Setting[] settings) => Spawn(prefab, settings, default);

        /// <summary>One frame.</summary>
        public void Update(double dt) => Check(Native.rondelUpdate(LiveId, dt));

        /// <summary>As many updates as it takes for each period and expiry to fall at its exact time.</summary>
        public void Advance(double seconds) => Check(Native.rondelAdvance(LiveId, seconds));

        /// <summary>Equal for equal states, within one release. It is the hash that <c>rondel run --json</c> prints.</summary>
        public ulong Hash()
        {
            ulong hash;
            Check(Native.rondelHash(LiveId, &hash));
            return hash;
        }

        /// <summary>Runs the body and undoes all that it did. It has dice of its own, and listeners from outside hear nothing of it.</summary>
        public void Preview(Action body)
        {
            IntPtr context = Callbacks.Hold(body);
            try { Check(Native.rondelPreview(LiveId, Callbacks.Preview, context)); }
            finally { Callbacks.Free(context); }
        }

        /// <summary>Previews the body, and gives its result for one fall of the dice. <see cref="Odds"/> gives them all.</summary>
        public T Preview<T>(Func<T> body)
        {
            T result = default!;
            Preview(() => { result = body(); });
            return result;
        }

        /// <summary>Previews the body for every way in which the dice can fall, and gives its distinct results in ascending order.</summary>
        public IReadOnlyList<Chance> Odds(Func<double> body)
        {
            IntPtr context = Callbacks.Hold(body);
            try { return List<Chance>(1024, (items, capacity, count) => Native.rondelOdds(LiveId, Callbacks.Odds, context, items, capacity, count)); }
            finally { Callbacks.Free(context); }
        }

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

        /// <summary>Quick enough for every frame. It uses the snapshot's memory again.</summary>
        public void SaveTo(Snapshot snapshot)
        {
            fixed (ulong* into = &snapshot.Id) Check(Native.rondelTakeSnapshot(LiveId, into));
        }

        public void Restore(Snapshot snapshot) => Check(Native.rondelRestore(LiveId, snapshot.Id));

        /// <summary>Writes down each handler and what it changed, and with <paramref name="explain"/>, each number of a rule.</summary>
        public void StartTrace(bool explain = false) => Check(Native.rondelStartTrace(LiveId, Flag(explain)));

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

        /// <summary>Throws in one of its own callbacks.</summary>
        public void Dispose()
        {
            if (IsDisposed) return;
            Check(Native.rondelFreeWorld(id));
            id = 0;
            Callbacks.Free(errorContext);
        }

        internal Entity Spawn(Prefab prefab, Setting[] settings, Handle parent)
        {
            var scratch = new Scratch();
            try
            {
                var options = new Native.SpawnOptions { Parent = parent, Settings = ToNative(settings, ref scratch), SettingCount = (nuint)settings.Length };
                Handle entity;
                Check(Native.rondelSpawn(LiveId, prefab.Id, &options, &entity));
                return new Entity(this, entity);
            }
            finally { scratch.Free(); }
        }

        internal Entity[] Listed(ListCall<Handle> call) => Array.ConvertAll(List(16, call), Entity);

        internal Native.Entry* ToNative(Setting[] settings, ref Scratch scratch)
        {
            Native.Entry* all = scratch.Array<Native.Entry>(settings.Length);
            for (int index = 0; index < settings.Length; index++)
                all[index] = new Native.Entry { Id = settings[index].Field.Id, Value = settings[index].Value.ToNative(this, ref scratch) };
            return all;
        }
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
