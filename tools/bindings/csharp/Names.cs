namespace Rondel
{
    /// <summary>A kind of unit, item or effect. This and the other names come from a <see cref="Library"/>.</summary>
    public readonly struct Prefab
    {
        internal readonly ulong Id;
        internal Prefab(ulong id) => Id = id;
    }

    public readonly struct Component
    {
        internal readonly ulong Id;
        internal Component(ulong id) => Id = id;
    }

    /// <summary>A kind of event.</summary>
    public readonly struct Keyword
    {
        internal readonly ulong Id;
        internal Keyword(ulong id) => Id = id;
    }

    /// <summary>One field of one component.</summary>
    public readonly struct Field
    {
        internal readonly ulong Id;
        internal Field(ulong id) => Id = id;

        public Setting Is(Value value) => new Setting(this, value);
    }

    /// <summary>One of the values that a keyword's events carry.</summary>
    public readonly struct Parameter
    {
        internal readonly ulong Id;
        internal Parameter(ulong id) => Id = id;

        public Argument Is(Value value) => new Argument(this, value);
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
    public struct Argument
    {
        /// <summary>What the last dispatch left. It is apart from the value, so that the same arguments can be sent again.</summary>
        internal Value Result;

        internal Argument(Parameter parameter, Value value) => (Parameter, Value, Result) = (parameter, value, default);

        public Parameter Parameter { get; }
        public Value Value { get; }

        public static implicit operator Argument(Parameter parameter) => new Argument(parameter, default);
    }
}
