using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>
    /// A handle together with its world. The default stands for nobody. On that, or on one that has been destroyed,
    /// <see cref="IsAlive"/> is false and the other members throw.
    /// </summary>
    public readonly unsafe struct Entity : IEquatable<Entity>
    {
        internal Entity(World? world, Handle handle)
        {
            WorldOrNull = handle == default ? null : world;
            Handle = handle;
        }

        public Handle Handle { get; }
        public World World => WorldOrNull ?? throw new RondelException("the entity is null");
        /// <summary>Whether it has not been destroyed, whatever its health.</summary>
        public bool IsAlive => WorldOrNull is { IsDisposed: false } && Native.rondelIsAlive(World.LiveId, Handle) != 0;

        /// <summary>Empty if it was spawned from none.</summary>
        public string PrefabName
        {
            get
            {
                IntPtr name;
                Check(Native.rondelPrefabName(World.LiveId, Handle, &name));
                return Text(name);
            }
        }

        /// <summary>What is left of its lifetime, or null if it has none.</summary>
        public double? TimeLeft
        {
            get
            {
                double seconds;
                Check(Native.rondelTimeLeft(World.LiveId, Handle, &seconds));
                return double.IsPositiveInfinity(seconds) ? null : seconds;
            }
        }

        /// <summary>The default if it has none. Setting it makes this the last child.</summary>
        public Entity Parent
        {
            get
            {
                Handle parent;
                Check(Native.rondelParent(World.LiveId, Handle, &parent));
                return new Entity(World, parent);
            }
            set => Check(Native.rondelSetParent(World.LiveId, Handle, value.HandleIn(World)));
        }

        internal World? WorldOrNull { get; }

        /// <summary>A field that has modifiers reads as their result, and a write sets its base. It must have the component, and a value must be in range.</summary>
        public Value this[Field field]
        {
            get
            {
                Native.Value value;
                Check(Native.rondelRead(World.LiveId, Handle, field.Id, &value));
                return Value.From(value, World);
            }
            set
            {
                var scratch = new Scratch();
                try { Check(Native.rondelWrite(World.LiveId, Handle, field.Id, value.ToNative(World, ref scratch))); }
                finally { scratch.Free(); }
            }
        }

        /// <summary>The same by name, for a handler, which has no library at hand: <c>hit.Self["Life.health"]</c>.</summary>
        public Value this[string field]
        {
            get => this[World.Names.Field(field)];
            set => this[World.Names.Field(field)] = value;
        }

        public static bool operator ==(Entity left, Entity right) => left.Equals(right);
        public static bool operator !=(Entity left, Entity right) => !left.Equals(right);

        /// <summary>Its children go with it.</summary>
        public void Destroy() => Check(Native.rondelDestroy(World.LiveId, Handle));
        public void DestroyAfter(double seconds) => Check(Native.rondelDestroyAfter(World.LiveId, Handle, seconds));

        public bool Has(Component component)
        {
            byte has;
            Check(Native.rondelHas(World.LiveId, Handle, component.Id, &has));
            return has != 0;
        }

        public bool Has<T>() where T : unmanaged, IComponent<T> => Has(World.Names.Component(ComponentName<T>.Value));

        /// <summary>A copy of its component of your own. To change that, write to a field.</summary>
        public T Read<T>() where T : unmanaged, IComponent<T>
        {
            T copy = default;
            Check(Native.rondelReadComponent(World.LiveId, Handle, World.Names.Component(ComponentName<T>.Value).Id, &copy, (nuint)sizeof(T)));
            return copy;
        }

        /// <summary>All that it has, by name.</summary>
        public IReadOnlyList<Component> Components()
        {
            (ulong world, Handle self) = (World.LiveId, Handle);
            using Library library = World.OpenLibrary();
            return library.ComponentsIn((ids, capacity, count) => Native.rondelComponentsOf(world, self, ids, capacity, count));
        }

        /// <summary>It and its descendants as JSON, which <see cref="World.LoadEntity"/> opens in every later release.</summary>
        public string Save()
        {
            IntPtr text;
            Check(Native.rondelSaveEntity(World.LiveId, Handle, &text));
            return Text(text);
        }

        /// <summary>Attaches it, with its defaults and these settings, in place of any that the entity has.</summary>
        public void Attach(Component component, params Setting[] settings) => AttachFor(double.PositiveInfinity, component, settings);

        /// <summary>Attaches it as <see cref="Attach"/> does, for so many seconds of the world's time.</summary>
        public void AttachFor(double seconds, Component component, params Setting[] settings)
        {
            var scratch = new Scratch();
            try
            {
                Native.Entry* all = World.ToNative(settings, ref scratch);
                Check(Native.rondelAttach(World.LiveId, Handle, component.Id, all, (nuint)settings.Length, seconds));
            }
            finally { scratch.Free(); }
        }

        /// <summary>Does nothing if it has none.</summary>
        public void Remove(Component component) => Check(Native.rondelRemove(World.LiveId, Handle, component.Id));

        /// <summary>Spawns an entity that is its last child from the start, as a new item is.</summary>
        public Entity SpawnChild(Prefab prefab, params Setting[] settings) => World.Spawn(prefab, settings, Handle);

        public EntityList Children() => new EntityList(World, EntityList.Of.Children, Handle);

        /// <summary>The first child that has this role in its parent's prefab, or the default.</summary>
        public Entity Child(string role)
        {
            using var text = new NativeText(role);
            Handle child;
            Check(Native.rondelChild(World.LiveId, Handle, text.Pointer, &child));
            return new Entity(World, child);
        }

        /// <summary>A number field's base, and each modifier of it.</summary>
        public Sheet Explain(Field field)
        {
            (World world, Handle self, double @base) = (World, Handle, 0);
            Native.Modifier[] lines = List<Native.Modifier>(16, (items, capacity, count) =>
            {
                double found = 0;
                byte succeeded = Native.rondelExplain(world.LiveId, self, field.Id, &found, items, capacity, count);
                @base = found;
                return succeeded;
            });
            return new Sheet(@base, this[field].Number, Array.ConvertAll(lines, line => new Modifier(world, line)));
        }

        /// <summary>Applies a prefab that has Effect. It gives the entity that was spawned or joined, or the default if this one refused.</summary>
        public Entity Apply(Prefab effect, Entity source = default)
        {
            Handle applied;
            Check(Native.rondelApply(World.LiveId, Handle, effect.Id, source.HandleIn(World), &applied));
            return new Entity(World, applied);
        }

        /// <summary>All its effects, or those that have the tag.</summary>
        public EntityList Effects(string? tag = null)
        {
            using var text = new NativeText(tag);
            return new EntityList(World, EntityList.Of.Effects, Handle, text.Pointer);
        }

        /// <summary>
        /// Runs its handlers in order. A hit of up to four arguments makes no garbage.
        /// </summary>
        public Outcome Dispatch(Keyword keyword, params Argument[] arguments) => Send(keyword, queues: false, arguments);
        public Outcome Dispatch(Keyword keyword, in Argument first) => Send(keyword, queues: false, 1, first, first, first, first);
        public Outcome Dispatch(Keyword keyword, in Argument first, in Argument second) => Send(keyword, queues: false, 2, first, second, first, first);
        public Outcome Dispatch(Keyword keyword, in Argument first, in Argument second, in Argument third) => Send(keyword, queues: false, 3, first, second, third, first);
        public Outcome Dispatch(Keyword keyword, in Argument first, in Argument second, in Argument third, in Argument fourth) => Send(keyword, queues: false, 4, first, second, third, fourth);

        /// <summary>Dispatches when the outermost dispatch has ended, or at once if none is running.</summary>
        public void Queue(Keyword keyword, params Argument[] arguments) => Send(keyword, queues: true, arguments);
        public void Queue(Keyword keyword, in Argument first) => Send(keyword, queues: true, 1, first, first, first, first);
        public void Queue(Keyword keyword, in Argument first, in Argument second) => Send(keyword, queues: true, 2, first, second, first, first);
        public void Queue(Keyword keyword, in Argument first, in Argument second, in Argument third) => Send(keyword, queues: true, 3, first, second, third, first);
        public void Queue(Keyword keyword, in Argument first, in Argument second, in Argument third, in Argument fourth) => Send(keyword, queues: true, 4, first, second, third, fourth);

        /// <summary>
        /// A higher <paramref name="priority"/> runs first; Life is at 0, and a listener runs after the components of its
        /// priority. <paramref name="as"/> names an entity among the event's values that stands in for the subject. With
        /// <paramref name="always"/> it runs even after a stop. What it throws comes out of the call that dispatched.
        /// </summary>
        public Listener Listen(Keyword keyword, Action<Event> listener, int priority = 0, Scope of = Scope.Self, string? @as = null, bool always = false)
        {
            Required(listener, nameof(listener));
            World world = World;
            ulong id = world.LiveId;
            using var standIn = new NativeText(@as);
            var options = new Native.ListenerOptions { Priority = priority, Of = of, As = standIn.Pointer, Always = Flag(always), Release = Callbacks.Release };
            ParameterCache names = world.Names.ParametersOf(keyword.Name ?? "");
            IntPtr context = Callbacks.Hold((running, _) => listener(new Event(names, *(Native.Event*)running)));
            Native.Listener token;
            Check(Native.rondelListenByPointer(id, Handle, keyword.Id, Callbacks.WithOne, context, &options, &token));
            return new Listener(world, token);
        }

        public bool Equals(Entity other) => WorldOrNull == other.WorldOrNull && Handle == other.Handle;
        public override bool Equals(object? obj) => obj is Entity other && Equals(other);
        public override int GetHashCode() => Handle.GetHashCode();
        public override string ToString() => IsAlive ? $"{PrefabName}#{Handle.Slot}" : Handle.ToString();

        internal Handle HandleIn(World? world) =>
            WorldOrNull == null || WorldOrNull == world ? Handle : throw new ArgumentException("The entity is of another world.");

        /// <summary>It sends so many of the four, and does not look at the rest.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Outcome Send(Keyword keyword, bool queues, int count, in Argument first, in Argument second, in Argument third, in Argument fourth)
        {
            var outcome = new Outcome(World);
            outcome.SendFew(Handle, keyword.Id, queues, count, first, second, third, fourth);
            return outcome;
        }

        private Outcome Send(Keyword keyword, bool queues, Argument[] arguments)
        {
            int last = arguments.Length - 1;
            if (last >= 0 && last < Outcome.Few)
                return Send(keyword, queues, last + 1, arguments[0], arguments[Math.Min(1, last)], arguments[Math.Min(2, last)], arguments[last]);
            var outcome = new Outcome(World);
            outcome.SendMany(Handle, keyword.Id, queues, arguments);
            return outcome;
        }
    }
}
