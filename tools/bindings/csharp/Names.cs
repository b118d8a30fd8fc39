using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Rondel
{
    /// <summary>A kind of unit, item or effect. This and the other names come from a <see cref="Library"/>.</summary>
    public readonly struct Prefab
    {
        internal readonly ulong Id;
        internal Prefab(ulong id, string name) => (Id, Name) = (id, name);

        public string Name { get; }
        public override string ToString() => Name;
    }

    public readonly struct Component
    {
        internal readonly ulong Id;
        internal Component(ulong id, string name) => (Id, Name) = (id, name);

        public string Name { get; }
        public override string ToString() => Name;
    }

    /// <summary>A kind of event.</summary>
    public readonly struct Keyword
    {
        internal readonly ulong Id;
        internal Keyword(ulong id, string name) => (Id, Name) = (id, name);

        public string Name { get; }
        public override string ToString() => Name;
    }

    /// <summary>One field of one component, or a key or an item of one.</summary>
    public readonly struct Field
    {
        internal readonly ulong Id;
        internal Field(ulong id, string name) => (Id, Name) = (id, name);

        /// <summary>"Life.health"</summary>
        public string Name { get; }
        public override string ToString() => Name;

        public Setting Is(Value value) => new Setting(this, value);
    }

    /// <summary>One of the values that a keyword's events carry.</summary>
    public readonly struct Parameter
    {
        /// <summary>Its id and its name are one field, so that an <see cref="Argument"/> has only four.</summary>
        internal readonly Tuple<ulong, string>? Both;
        internal Parameter(ulong id, string name) => Both = Tuple.Create(id, name);
        internal Parameter(Tuple<ulong, string>? both) => Both = both;

        /// <summary>"damaged.amount"</summary>
        public string Name => Both?.Item2 ?? "";
        internal ulong Id => Both?.Item1 ?? 0;
        public override string ToString() => Name;

        public Argument Is(Value value) => new Argument(this, value);
    }

    /// <summary>What a field or a parameter has been declared with.</summary>
    public sealed class Declaration
    {
        internal Declaration(Native.Info info)
        {
            (Doc, Default, Min, Max) = (Calls.Text(info.Doc), Value.From(info.Initial, null), info.Min, info.Max);
            Choices = new List<Value>(Value.From(info.Choices, null).Items).ConvertAll(word => word.Text);
        }

        public string Doc { get; }
        /// <summary>Its <see cref="Value.Kind"/> is the field's.</summary>
        public Value Default { get; }
        public double Min { get; }
        public double Max { get; }
        public IReadOnlyList<string> Choices { get; }
    }

    /// <summary>A field with its value, for a spawn or an attach: <c>max.Is(200)</c>.</summary>
    public readonly struct Setting
    {
        internal Setting(Field field, Value value) => (Field, Value) = (field, value);

        public Field Field { get; }
        public Value Value { get; }
    }

    /// <summary>
    /// A parameter with its value, for a dispatch: <c>amount.Is(30)</c>. A bare parameter keeps its default, and so only
    /// asks for the result.
    /// </summary>
    public readonly struct Argument
    {
        // The JIT keeps a struct in registers only if it has up to four plain fields, and a hit is much faster so.
        private readonly Tuple<ulong, string>? parameter;
        private readonly object? content;
        private readonly long bits;
        private readonly ValueKind kind;

        internal Argument(Parameter own, Value value)
        {
            parameter = own.Both;
            content = value.Content;
            bits = value.Bits;
            kind = value.Kind;
        }

        public Parameter Parameter => new Parameter(parameter);
        public Value Value => new Value(kind, bits, content);

        public static implicit operator Argument(Parameter parameter) => new Argument(parameter, default);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal unsafe void ToNative(World world, ref Scratch scratch, Native.Entry* into)
        {
            into->Id = Parameter.Id;
            into->Value.Kind = kind;
            into->Value.Bits = bits;
            if (content != null && content != world) Value.ToNative(world, ref scratch, &into->Value);
        }
    }
}
