using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Rondel
{
    public enum ValueKind { Null, Flag, Number, Text, Entity, List, Map }

    /// <summary>
    /// What a field or an event's parameter holds. A choice is its name, and a record is a map. Asked for another kind
    /// than its own, it throws <see cref="InvalidCastException"/>; null gives zero, false or empty.
    /// </summary>
    public readonly struct Value : IFormattable
    {
        private readonly double number;
        private readonly Handle handle;
        /// <summary>The text, the items or the entries; or for an entity, its world.</summary>
        private readonly object? content;

        private Value(ValueKind kind, double number = 0, Handle handle = default, object? content = null)
        {
            Kind = kind;
            this.number = number;
            this.handle = handle;
            this.content = content;
        }

        public ValueKind Kind { get; }
        public bool Flag => As(ValueKind.Flag).number != 0;
        public double Number => As(ValueKind.Number).number;
        public string Text => (string?)As(ValueKind.Text).content ?? "";
        public Entity Entity => new Entity((World?)As(ValueKind.Entity).content, handle);
        public IReadOnlyList<Value> Items => (Value[]?)As(ValueKind.List).content ?? Array.Empty<Value>();
        public IReadOnlyDictionary<string, Value> Entries =>
            (Dictionary<string, Value>?)As(ValueKind.Map).content ?? new Dictionary<string, Value>();

        public static implicit operator Value(bool flag) => new Value(ValueKind.Flag, flag ? 1 : 0);
        public static implicit operator Value(double number) => new Value(ValueKind.Number, number);
        public static implicit operator Value(string? text) => text == null ? default : new Value(ValueKind.Text, content: text);
        public static implicit operator Value(Entity entity) => new Value(ValueKind.Entity, 0, entity.Handle, entity.WorldOrNull);

        public static Value List(params Value[] items) => new Value(ValueKind.List, content: items.Clone());
        public static Value Map(IEnumerable<KeyValuePair<string, Value>> entries) =>
            new Value(ValueKind.Map, content: new Dictionary<string, Value>(entries));

        /// <summary>A number takes a format as a double does.</summary>
        public string ToString(string? format, IFormatProvider? formatProvider) =>
            Kind == ValueKind.Number && format != null ? number.ToString(format, formatProvider) : ToString();

        public override string ToString() => Kind switch
        {
            ValueKind.Flag => Flag ? "true" : "false",
            ValueKind.Number => number.ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Text => Text,
            ValueKind.Entity => handle.ToString(),
            ValueKind.List => $"[{string.Join(", ", Items)}]",
            ValueKind.Map => $"{{{string.Join(", ", Entries.Select(entry => $"{entry.Key}: {entry.Value}"))}}}",
            _ => "null",
        };

        internal static unsafe Value From(in Native.Value value, World world)
        {
            var items = (Native.Value*)value.Pointer;
            switch (value.Kind)
            {
                case ValueKind.Flag: return value.Flag != 0;
                case ValueKind.Number: return value.Number;
                case ValueKind.Text: return Calls.Text(value.Pointer);
                case ValueKind.Entity: return new Entity(world, value.Entity);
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

        internal unsafe Native.Value ToNative(World world, ref Scratch scratch)
        {
            var value = new Native.Value { Kind = Kind };
            switch (Kind)
            {
                case ValueKind.Flag: value.Flag = Calls.Flag(Flag); break;
                case ValueKind.Number: value.Number = number; break;
                case ValueKind.Text: value.Pointer = scratch.Text(Text); break;
                case ValueKind.Entity: value.Entity = Entity.HandleIn(world); break;
                case ValueKind.List or ValueKind.Map:
                    IReadOnlyList<Value> all = Kind == ValueKind.List ? Items : KeysAndValues();
                    Native.Value* items = scratch.Array<Native.Value>(all.Count);
                    for (int index = 0; index < all.Count; index++) items[index] = all[index].ToNative(world, ref scratch);
                    value.Count = (uint)(Kind == ValueKind.List ? all.Count : all.Count / 2);
                    value.Pointer = (IntPtr)items;
                    break;
            }
            return value;
        }

        private Value[] KeysAndValues() => Entries.SelectMany(entry => new Value[] { entry.Key, entry.Value }).ToArray();

        private Value As(ValueKind wanted) => Kind == wanted || Kind == ValueKind.Null
            ? this
            : throw new InvalidCastException($"The value {this} is of the kind {Kind}, not {wanted}.");
    }
}
