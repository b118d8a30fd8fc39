using System;
using System.Collections.Generic;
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
    public sealed unsafe partial class World : IDisposable
    {
        /// <summary>Those that have not been disposed of, for the callbacks of components, which get only an id.</summary>
        private static readonly Dictionary<ulong, World> Open = new Dictionary<ulong, World>();

        private readonly IntPtr errorContext;
        private NameCache? names;
        private ulong id;

        /// <summary>
        /// <paramref name="capacity"/> is the most entities alive at once, or 0 for no limit. If there is an
        /// <paramref name="onError"/>, it hears of a rule that fails, and the event goes on; otherwise the call throws.
        /// </summary>
        public World(Library library, ulong seed = 0, uint capacity = 0, Action<string>? onError = null)
        {
            ulong from = library.LiveId;
            errorContext = Callbacks.Hold((message, _) => onError?.Invoke(Text((IntPtr)message)));
            var options = new Native.WorldOptions { Seed = seed, Capacity = capacity, Context = errorContext };
            if (onError != null) options.OnError = Callbacks.WithOne;
            ulong made = 0;
            byte succeeded = Native.rondelCreateWorld(from, &options, &made);
            if (succeeded == 0) Callbacks.Free(errorContext);
            Check(succeeded);
            id = made;
            lock (Open) Open.Add(id, this);
        }

        /// <summary>For a world that the library has made itself, as for a replay, while a callback runs in it.</summary>
        private World(ulong borrowed) => id = borrowed;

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

        /// <summary>A handler that reaches outside the world, as for a sound, should leave that out in a preview.</summary>
        public bool IsPreviewing
        {
            get
            {
                byte isPreviewing;
                Check(Native.rondelIsPreviewing(LiveId, &isPreviewing));
                return isPreviewing != 0;
            }
        }

        internal NameCache Names => names ??= new NameCache(this);
        /// <summary>The last of each list that an <see cref="EntityList"/> had no room for.</summary>
        internal Dictionary<ulong, Handle[]> LongLists { get; } = new Dictionary<ulong, Handle[]>();
        internal bool IsDisposed => id == 0;
        internal ulong LiveId => id != 0 ? id : Disposed();

        public Entity Entity(Handle handle) => new Entity(this, handle);

        /// <summary>This and the next four are as a library's, for a handler, which has none at hand. Asking again makes no garbage.</summary>
        public Prefab Prefab(string name) => Names.Prefab(name);
        public Component Component(string name) => Names.Component(name);
        public Field Field(string name) => Names.Field(name);
        public Keyword Keyword(string name) => Names.Keyword(name);
        public Parameter Parameter(string name) => Names.Parameter(name);

        /// <summary>All but the world entity, oldest first.</summary>
        public EntityList Entities() => new EntityList(this, EntityList.Of.World);

        /// <summary>Fills the list with those that have the component, oldest first. With a list that you keep, it makes no garbage.</summary>
        public void EntitiesWith(Component component, List<Entity> entities) => ReadHolders(component.Id, Required(entities, nameof(entities)), null);

        /// <summary>The same for a field's component, with each one's value.</summary>
        public void ReadAll(Field field, List<Entity> entities, List<Value> values) =>
            ReadHolders(field.Id, Required(entities, nameof(entities)), Required(values, nameof(values)));

        /// <summary>Makes a twin of an entity and its descendants, from this world or another.</summary>
        public Entity Copy(Entity original, Entity parent = default)
        {
            Handle twin;
            Check(Native.rondelCopy(LiveId, original.World.LiveId, original.Handle, parent.HandleIn(this), &twin));
            return new Entity(this, twin);
        }

        /// <summary>
        /// Brings its entities into line with the library's last <see cref="Library.Reload"/>, and keeps their handles and listeners.
        /// It gives a line for each child that was removed.
        /// </summary>
        public string Refresh()
        {
            IntPtr notes;
            Check(Native.rondelRefresh(LiveId, &notes));
            return Text(notes);
        }

        /// <summary>The sum of so many of the world's own dice, which saves, previews and odds know of.</summary>
        public long Roll(int count, int sides)
        {
            long sum;
            Check(Native.rondelRoll(LiveId, count, sides, &sum));
            return sum;
        }

        /// <summary>True with that probability, by the same dice.</summary>
        public bool RollChance(double probability)
        {
            byte happens;
            Check(Native.rondelRollChance(LiveId, probability, &happens));
            return happens != 0;
        }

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
            Required(body, nameof(body));
            IntPtr context = Callbacks.Hold((_, _) => body());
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
            Required(body, nameof(body));
            IntPtr context = Callbacks.Hold((result, _) => *(double*)result = body());
            try { return List<Chance>(1024, (items, capacity, count) => Native.rondelOdds(LiveId, Callbacks.Odds, context, items, capacity, count)); }
            finally { Callbacks.Free(context); }
        }

        /// <summary>Throws in one of its own callbacks.</summary>
        public void Dispose()
        {
            if (IsDisposed) return;
            Check(Native.rondelFreeWorld(id));
            lock (Open) Open.Remove(id);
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

        internal static World WithId(ulong id)
        {
            lock (Open) return Open.TryGetValue(id, out World? world) ? world : new World(id);
        }

        internal bool Is(ulong other) => id == other;

        /// <summary>The id of something that goes with this world.</summary>
        internal ulong Live(ulong dependent, object owner) => dependent != 0 && id != 0 ? dependent : throw new ObjectDisposedException(owner.GetType().Name);

        internal Library OpenLibrary()
        {
            ulong library;
            Check(Native.rondelLibraryOf(LiveId, &library));
            return new Library(library, new LoadOptions());
        }

        internal Native.Entry* ToNative(Setting[] settings, ref Scratch scratch)
        {
            Native.Entry* all = scratch.Array<Native.Entry>(settings.Length);
            for (int index = 0; index < settings.Length; index++)
                all[index] = new Native.Entry { Id = settings[index].Field.Id, Value = settings[index].Value.ToNative(this, ref scratch) };
            return all;
        }

        /// <summary>On its own, so that <see cref="LiveId"/> is inlined.</summary>
        private static ulong Disposed() => throw new ObjectDisposedException(nameof(World));

        /// <summary><paramref name="of"/> is a field if there are <paramref name="values"/>, and else a component.</summary>
        private void ReadHolders(ulong of, List<Entity> entities, List<Value>? values)
        {
            var scratch = new Scratch();
            try
            {
                Handle* handles;
                Native.Value* read;
                nuint room, count = (nuint)entities.Capacity;
                do
                {
                    room = count;
                    handles = scratch.Array<Handle>((int)room);
                    read = scratch.Array<Native.Value>(values != null ? (int)room : 0);
                    Check(values != null ? Native.rondelReadAll(LiveId, of, handles, read, room, &count) : Native.rondelEntitiesWith(LiveId, of, handles, room, &count));
                }
                while (count > room);
                entities.Clear();
                values?.Clear();
                for (int index = 0; index < (int)count; index++)
                {
                    entities.Add(new Entity(this, handles[index]));
                    values?.Add(Value.From(read[index], this));
                }
            }
            finally { scratch.Free(); }
        }
    }
}
