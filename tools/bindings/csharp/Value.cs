using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Rondel
{
    public enum ValueKind { Null, Flag, Number, Text, Entity, List, Map }

    /// <summary>
    /// What a field or an event's parameter holds. A choice is its name, and a record is a map. Asked for another kind
    /// than its own, it throws <see cref="InvalidCastException"/>; null gives zero, false or empty.
    /// </summary>
    public readonly struct Value : IFormattable
    {
        /// <summary>The text, the items or the entries; or for an entity, its world.</summary>
        private readonly object? content;
        /// <summary>Those of a number, a flag or a handle, as the library has them.</summary>
        private readonly long bits;

        internal Value(ValueKind kind, long bits = 0, object? content = null)
        {
            Kind = kind;
            this.bits = bits;
            this.content = content;
        }

        public ValueKind Kind { get; }
        public bool Flag => BitsAs(ValueKind.Flag) != 0;
        public double Number => BitConverter.Int64BitsToDouble(BitsAs(ValueKind.Number));
        public string Text => (string?)As(ValueKind.Text).content ?? "";
        public Entity Entity => new Entity(content as World, Handle.FromBits(BitsAs(ValueKind.Entity)));
        public IReadOnlyList<Value> Items => (Value[]?)As(ValueKind.List).content ?? Array.Empty<Value>();
        public IReadOnlyDictionary<string, Value> Entries =>
            (Dictionary<string, Value>?)As(ValueKind.Map).content ?? new Dictionary<string, Value>();

        internal object? Content => content;
        internal long Bits => bits;

        public static implicit operator Value(bool flag) => new Value(ValueKind.Flag, flag ? 1 : 0);
        public static implicit operator Value(double number) => new Value(ValueKind.Number, BitConverter.DoubleToInt64Bits(number));
        public static implicit operator Value(string? text) => text == null ? default : new Value(ValueKind.Text, content: text);
        public static implicit operator Value(Entity entity) => new Value(ValueKind.Entity, entity.Handle.Bits, entity.WorldOrNull);

        public static Value List(params Value[] items) => new Value(ValueKind.List, content: items.Clone());
        public static Value Map(IEnumerable<KeyValuePair<string, Value>> entries) =>
            new Value(ValueKind.Map, content: new Dictionary<string, Value>(entries));

        /// <summary>A number takes a format as a double does.</summary>
        public string ToString(string? format, IFormatProvider? formatProvider) =>
            Kind == ValueKind.Number && format != null ? Number.ToString(format, formatProvider) : ToString();

        public override string ToString() => Kind switch
        {
            ValueKind.Flag => Flag ? "true" : "false",
            ValueKind.Number => Number.ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Text => Text,
            ValueKind.Entity => Handle.FromBits(bits).ToString(),
            ValueKind.List => $"[{string.Join(", ", Items)}]",
            ValueKind.Map => $"{{{string.Join(", ", Entries.Select(entry => $"{entry.Key}: {entry.Value}"))}}}",
            _ => "null",
        };

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static Value From(in Native.Value value, World? world) =>
            value.Kind == ValueKind.Number ? new Value(ValueKind.Number, value.Bits) : FromOther(value, world);

        internal unsafe Native.Value ToNative(World? world, ref Scratch scratch)
        {
            Native.Value value;
            ToNative(world, ref scratch, &value);
            return value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal unsafe void ToNative(World? world, ref Scratch scratch, Native.Value* into)
        {
            into->Kind = Kind;
            into->Bits = bits;
            if (content != null && content != world) ContentToNative(world, ref scratch, into);
        }

        private static unsafe Value FromOther(in Native.Value value, World? world)
        {
            var items = (Native.Value*)value.Pointer;
            switch (value.Kind)
            {
                case ValueKind.Flag: return value.Flag != 0;
                case ValueKind.Text: return Calls.Text(value.Pointer);
                case ValueKind.Entity: return new Entity(world, Handle.FromBits(value.Bits));
                case ValueKind.List:
                    var list = new Value[value.Count];
                    for (int index = 0; index < list.Length; index++) list[index] = From(items[index], world);
                    return new Value(ValueKind.List, content: list);
                case ValueKind.Map:
                    var map = new Dictionary<string, Value>();
                    for (uint left = value.Count; left > 0; left--, items += 2) map[Calls.Text(items[0].Pointer)] = From(items[1], world);
                    return new Value(ValueKind.Map, content: map);
                default: return default;
            }
        }

        private unsafe void ContentToNative(World? world, ref Scratch scratch, Native.Value* into)
        {
            if (Kind == ValueKind.Entity)
            {
                Entity.HandleIn(world);
            }
            else if (Kind == ValueKind.Text)
            {
                into->Pointer = scratch.Text(Text);
            }
            else
            {
                IReadOnlyList<Value> all = Kind == ValueKind.List ? Items : KeysAndValues();
                Native.Value* items = scratch.Array<Native.Value>(all.Count);
                for (int index = 0; index < all.Count; index++) all[index].ToNative(world, ref scratch, &items[index]);
                into->Count = (uint)(Kind == ValueKind.List ? all.Count : all.Count / 2);
                into->Pointer = (IntPtr)items;
            }
        }

        private Value[] KeysAndValues() => Entries.SelectMany(entry => new Value[] { entry.Key, entry.Value }).ToArray();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private long BitsAs(ValueKind wanted) => Kind == wanted ? bits : As(wanted).bits;

        private Value As(ValueKind wanted) => Kind == wanted || Kind == ValueKind.Null
            ? this
            : throw new InvalidCastException($"The value {this} is of the kind {Kind}, not {wanted}.");
    }
}
