using System;
using System.Collections.Generic;
using System.Linq;
using static Rondel.Calls;

namespace Rondel
{
    /// <summary>Makes a part of a load's options. It adds the context of each callback to <paramref name="held"/>.</summary>
    internal delegate T Describer<T>(ref Scratch scratch, List<IntPtr> held);

    /// <summary>All that a <see cref="Spec{T}"/> was told, whatever its struct.</summary>
    internal sealed unsafe class ComponentDescription
    {
        private readonly int size;
        private readonly List<Describer<Native.FieldSpec>> fields = new List<Describer<Native.FieldSpec>>();
        private readonly List<Describer<Native.HandlerSpec>> handlers = new List<Describer<Native.HandlerSpec>>();
        private readonly List<Describer<Native.ModifierSpec>> modifiers = new List<Describer<Native.ModifierSpec>>();

        internal ComponentDescription(string name, int size) => (Name, this.size) = (name, size);

        internal string Name { get; set; }
        internal string? Doc { get; set; }
        internal List<string> Was { get; } = new List<string>();
        internal bool IsLocal { get; set; }

        internal static T* ArrayOf<T>(List<Describer<T>> parts, ref Scratch scratch, List<IntPtr> held) where T : unmanaged
        {
            T* all = scratch.Array<T>(parts.Count);
            for (int index = 0; index < parts.Count; index++) all[index] = parts[index](ref scratch, held);
            return all;
        }

        internal static IntPtr Hold(Callback callback, List<IntPtr> held)
        {
            held.Add(Callbacks.Hold(callback));
            return held[^1];
        }

        internal void AddField(string name, Native.Type type, int offset, Value initial, FieldOptions? given)
        {
            FieldOptions options = given ?? new FieldOptions();
            fields.Add((ref Scratch scratch, List<IntPtr> held) => new Native.FieldSpec
            {
                Name = scratch.Text(name),
                Type = type,
                Offset = (nuint)offset,
                Initial = initial.ToNative(null, ref scratch),
                Min = (options.Min ?? default(Value)).ToNative(null, ref scratch),
                Max = (options.Max ?? default(Value)).ToNative(null, ref scratch),
                AtMost = scratch.Text(options.AtMost),
                Follows = scratch.Text(options.Follows),
                Choices = Words(options.Choices, ref scratch),
                Was = Words(options.Was, ref scratch),
                Required = Flag(options.Required),
                PlayOwns = Flag(options.PlayOwns),
                Doc = scratch.Text(options.Doc),
            });
        }

        internal void AddHandler(Callback callback, string? keyword, Native.HandlerSpec spec, string? @as = null, string? everyField = null) =>
            handlers.Add((ref Scratch scratch, List<IntPtr> held) =>
            {
                Native.HandlerSpec whole = spec;
                (whole.Keyword, whole.As, whole.EveryField) = (scratch.Text(keyword), scratch.Text(@as), scratch.Text(everyField));
                (whole.Run, whole.Context) = (Callbacks.WithTwo, Hold(callback, held));
                return whole;
            });

        internal void AddModifier(Callback callback, string stat, Scope of) =>
            modifiers.Add((ref Scratch scratch, List<IntPtr> held) =>
                new Native.ModifierSpec { Stat = scratch.Text(stat), Run = Callbacks.WithTwo, Context = Hold(callback, held), Of = of });

        internal Native.ComponentSpec ToNative(ref Scratch scratch, List<IntPtr> held) => new Native.ComponentSpec
        {
            Name = scratch.Text(Name),
            Size = (nuint)size,
            Fields = ArrayOf(fields, ref scratch, held),
            FieldCount = (nuint)fields.Count,
            Handlers = ArrayOf(handlers, ref scratch, held),
            HandlerCount = (nuint)handlers.Count,
            Modifiers = ArrayOf(modifiers, ref scratch, held),
            ModifierCount = (nuint)modifiers.Count,
            Was = Words(Was, ref scratch),
            Local = Flag(IsLocal),
            Doc = scratch.Text(Doc),
        };

        private static Native.Value Words(IReadOnlyList<string>? words, ref Scratch scratch) =>
            Value.List((words ?? Array.Empty<string>()).Select(word => (Value)word).ToArray()).ToNative(null, ref scratch);
    }

    /// <summary>A function that rules may call.</summary>
    internal sealed unsafe class FunctionDescription : Callback
    {
        private readonly string name;
        private readonly string? doc;
        private readonly bool pure;
        private readonly Native.Type result;
        private readonly Native.Type[] parameters;
        private readonly Func<Value[], object?> body;

        internal FunctionDescription(string name, bool pure, string? doc, Type result, Type[] parameters, Func<Value[], object?> body) =>
            (this.name, this.pure, this.doc, this.result, this.parameters, this.body) = (name, pure, doc, TypeOf(result), Array.ConvertAll(parameters, TypeOf), body);

        internal static T Take<T>(Value value) => (T)(TypeOf(typeof(T)) switch
        {
            Native.Type.Number => value.Number,
            Native.Type.Float => (float)value.Number,
            Native.Type.Int32 => (int)value.Number,
            Native.Type.Flag => value.Flag,
            Native.Type.Entity => value.Entity,
            Native.Type.Text => value.Text,
            Native.Type.Numbers => value.Items.Select(item => item.Number).ToArray(),
            Native.Type.Texts => value.Items.Select(item => item.Text).ToArray(),
            _ => (object)value.Items.Select(item => item.Entity).ToArray(),
        });

        internal Native.FunctionSpec ToNative(ref Scratch scratch, List<IntPtr> held)
        {
            Native.Type* types = scratch.Array<Native.Type>(parameters.Length);
            for (int index = 0; index < parameters.Length; index++) types[index] = parameters[index];
            return new Native.FunctionSpec
            {
                Name = scratch.Text(name),
                Run = Callbacks.WithOne,
                Context = ComponentDescription.Hold(this, held),
                Parameters = types,
                ParameterCount = (nuint)parameters.Length,
                Result = result,
                Pure = Flag(pure),
                Doc = scratch.Text(doc),
            };
        }

        internal override void Call(void* first, void* second)
        {
            var call = (Native.Call*)first;
            World world = World.WithId(call->World);
            var arguments = new Value[parameters.Length];
            for (int index = 0; index < arguments.Length; index++) arguments[index] = Value.From(call->Arguments[index], world);
            Value given = Give(body(arguments));
            var scratch = new Scratch();
            try { Check(Native.rondelReturn(call->World, given.ToNative(world, ref scratch))); }
            finally { scratch.Free(); }
        }

        private static Value Give(object? result) => result switch
        {
            double number => number,
            float number => number,
            int number => number,
            bool flag => flag,
            Entity entity => entity,
            string text => text,
            Array items => Value.List(items.Cast<object>().Select(Give).ToArray()),
            _ => default(Value),
        };

        private static Native.Type TypeOf(Type type)
        {
            // In the order of their constants. A prefab's name is text here.
            Type?[] known = { typeof(void), typeof(double), typeof(float), typeof(int), typeof(bool), typeof(Entity), typeof(string), null, typeof(double[]), typeof(string[]), typeof(Entity[]) };
            int index = Array.IndexOf(known, type);
            return index >= 0 ? (Native.Type)index : throw new ArgumentException(
                $"A rule cannot pass a {type.Name}: use double, float, int, bool, string, Entity, or an array of double, string or Entity.");
        }
    }
}
