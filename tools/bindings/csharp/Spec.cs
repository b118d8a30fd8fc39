using System;
using System.Collections.Generic;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>A component of your own: a struct of numbers, flags and <see cref="Handle"/>s, with one description.</summary>
    public interface IComponent<T> where T : unmanaged, IComponent<T>
    {
        void Describe(Spec<T> spec);
    }

    /// <summary><paramref name="self"/> is the component in the world. Write to it only until the handler returns.</summary>
    public delegate void Handler<T>(ref T self, Event running);
    public delegate void PeriodHandler<T>(ref T self, Entity holder);
    public delegate void StatModifier<T>(in T self, Modifying stat);

    /// <summary>The type of a field that Rondel keeps beside the struct. A map's values are numbers.</summary>
    public enum FieldType { Text = 6, Prefab, Numbers, Texts, Entities, Map }

    /// <summary>They mean what they do in a rules file.</summary>
    public sealed class FieldOptions
    {
        public double? Min { get; set; }
        public double? Max { get; set; }
        /// <summary>It names an earlier field, as <see cref="Follows"/> does.</summary>
        public string? AtMost { get; set; }
        public string? Follows { get; set; }
        public IReadOnlyList<string>? Choices { get; set; }
        public IReadOnlyList<string>? Was { get; set; }
        public bool Required { get; set; }
        public bool PlayOwns { get; set; }
        public string? Doc { get; set; }
    }

    /// <summary>What a component says of itself. Only its fields are state: keep nothing in any other member.</summary>
    public sealed unsafe class Spec<T> where T : unmanaged, IComponent<T>
    {
        private readonly ComponentDescription description = new ComponentDescription(typeof(T).Name, sizeof(T));
        /// <summary>The struct that is describing itself, from whose start its members are measured.</summary>
        private byte* sample;

        private Spec() { }

        /// <summary>Without this, it has its struct's name.</summary>
        public void Name(string name, string? doc = null) => (description.Name, description.Doc) = (name, doc);
        /// <summary>A name under which older saves hold it.</summary>
        public void Was(string name) => description.Was.Add(name);
        /// <summary>Makes it only for showing, and no part of the state.</summary>
        public void Local() => description.IsLocal = true;

        /// <summary>With no <paramref name="initial"/>, its default is what the member is now.</summary>
        public void Field(string name, ref double member, double? initial = null, FieldOptions? options = null) =>
            Member(name, Native.Type.Number, ref member, initial ?? (member != 0 ? member : default(Value)), options);
        public void Field(string name, ref float member, float? initial = null, FieldOptions? options = null) =>
            Member(name, Native.Type.Float, ref member, initial ?? (member != 0 ? member : default(Value)), options);
        public void Field(string name, ref int member, int? initial = null, FieldOptions? options = null) =>
            Member(name, Native.Type.Int32, ref member, initial ?? (member != 0 ? member : default(Value)), options);
        public void Field(string name, ref bool member, bool? initial = null, FieldOptions? options = null) =>
            Member(name, Native.Type.Flag, ref member, initial ?? member, options);
        public void Field(string name, ref Handle member, FieldOptions? options = null) => Member(name, Native.Type.Entity, ref member, default, options);

        /// <summary>Text, a list or a map, which a handler reaches by name: <c>hit.Self["Ward.element"]</c>.</summary>
        public void Field(string name, FieldType type, Value initial = default, FieldOptions? options = null) =>
            description.AddField(name, (Native.Type)type, 0, initial, options);

        /// <summary>Its options are those of <see cref="Entity.Listen"/>, but it runs before the listeners of its priority, and in previews too.</summary>
        public void On(string keyword, Handler<T> handler, int priority = 0, Scope of = Scope.Self, string? @as = null, bool always = false) =>
            description.AddHandler(new HandlerCallback(Required(keyword, nameof(keyword)), Required(handler, nameof(handler))), keyword,
                new Native.HandlerSpec { Priority = priority, Of = of, Always = Flag(always) }, @as);

        /// <summary>Runs once for each full period since the component was attached.</summary>
        public void Every(double seconds, PeriodHandler<T> handler, int priority = 0) =>
            description.AddHandler(CallbackOf(handler), null, new Native.HandlerSpec { Priority = priority, Every = seconds });
        /// <summary>The same, with the name of an own field that holds the seconds.</summary>
        public void Every(string field, PeriodHandler<T> handler, int priority = 0) =>
            description.AddHandler(CallbackOf(handler), null, new Native.HandlerSpec { Priority = priority }, null, field);

        /// <summary>It changes nothing, and runs again whenever its struct, or anything that it has read through Rondel, changes.</summary>
        public void Modifier(string stat, StatModifier<T> modifier, Scope of = Scope.Self) =>
            description.AddModifier(new ModifierCallback(Required(modifier, nameof(modifier))), stat, of);

        internal static ComponentDescription Describe()
        {
            var described = new T();
            var spec = new Spec<T> { sample = (byte*)&described };
            described.Describe(spec);
            spec.sample = null;
            return spec.description;
        }

        private static HandlerCallback CallbackOf(PeriodHandler<T> handler)
        {
            Required(handler, nameof(handler));
            return new HandlerCallback("update", (ref T self, Event running) => handler(ref self, running.Self));
        }

        private void Member<TMember>(string name, Native.Type type, ref TMember member, Value initial, FieldOptions? options) where TMember : unmanaged
        {
            fixed (TMember* address = &member)
            {
                long offset = (byte*)address - sample;
                if (sample == null || offset < 0 || offset >= sizeof(T))
                    throw new ArgumentException($"The field {name} must be a member of the {typeof(T).Name} that is describing itself.", nameof(member));
                description.AddField(name, type, (int)offset, initial, options);
            }
        }

        private sealed class HandlerCallback : Callback
        {
            private readonly string keyword;
            private readonly Handler<T> handler;
            /// <summary>Those of the world that it last ran in, on any thread.</summary>
            private ParameterCache? recent;

            internal HandlerCallback(string keyword, Handler<T> handler) => (this.keyword, this.handler) = (keyword, handler);

            internal override void Call(void* first, void* second)
            {
                var running = (Native.Event*)second;
                ParameterCache? names = recent;
                if (names == null || !names.World.Is(running->World)) recent = names = World.WithId(running->World).Names.ParametersOf(keyword);
                handler(ref *(T*)first, new Event(names, *running));
            }
        }

        private sealed class ModifierCallback : Callback
        {
            private readonly StatModifier<T> modifier;

            internal ModifierCallback(StatModifier<T> modifier) => this.modifier = modifier;

            internal override void Call(void* first, void* second) => modifier(in *(T*)first, new Modifying(*(Native.Modifying*)second));
        }
    }

    /// <summary>What a modifier gives its stat. It is good only until the modifier returns.</summary>
    public readonly struct Modifying
    {
        private readonly World world;

        internal Modifying(Native.Modifying call)
        {
            world = World.WithId(call.World);
            (Holder, Subject) = (new Entity(world, call.Holder), new Entity(world, call.Subject));
        }

        /// <summary>The entity that has the modifier.</summary>
        public Entity Holder { get; }
        /// <summary>The entity that has the stat.</summary>
        public Entity Subject { get; }

        public void Add(double amount) => Term("add", amount);
        public void Increase(double fraction) => Term("increase", fraction);
        public void Multiply(double factor) => Term("multiply", factor);
        public void Set(double value) => Term("set", value);

        /// <summary>One of those four, or a term that the stat declares.</summary>
        public void Term(string term, double amount)
        {
            using var name = new NativeText(term);
            Check(Native.rondelAddTerm(world.LiveId, name.Pointer, amount));
        }

        /// <summary>Of those modifiers of a stat that have one key, only the greatest counts.</summary>
        public void Key(Value key)
        {
            var scratch = new Scratch();
            try { Check(Native.rondelSetModifierKey(world.LiveId, key.ToNative(world, ref scratch))); }
            finally { scratch.Free(); }
        }
    }

    /// <summary>The name that a struct gives itself.</summary>
    internal static class ComponentName<T> where T : unmanaged, IComponent<T>
    {
        internal static readonly string Value = Spec<T>.Describe().Name;
    }
}
